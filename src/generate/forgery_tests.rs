//! The audit finds what a faulty machine would store under good checksums.

use std::ops::Range;
use std::sync::Arc;

use itertools::iproduct;

use super::audit::Audit;
use super::in_memory::MemoryOnly;
use super::options::GenerateOptions;
use super::plan::Stage;
use super::recorder::{Recorder, TaskRecorder, tally_of};
use super::request::Request;
use crate::engine::{Cells, Engine, Sink, Task};
use crate::error::{ErrorKind, Result};
use crate::game::Heat;
use crate::rank::{Key, Layout, Sides, Space};
use crate::remedy::Remedy;
use crate::table::{CensusFile, Coverage, Form, Memory, PartWriter, Table, Tally};

/// Flips the bit of one stored pair before it is counted and checksummed.
struct Forger<'a> {
    sink: TaskRecorder<'a>,
    layout: &'a Layout,
    /// How many stored pairs come before it, and which of its bits.
    victim: Option<(u64, Heat)>,
    pairs_seen: u64,
    /// Of the present task, and of each core of the present strip.
    weight: u32,
    balances: Vec<i32>,
}

impl Sink for Forger<'_> {
    fn begin_task(&mut self, task: &Task) {
        self.weight = task.weight;
        self.sink.begin_task(task);
    }

    fn begin_strip(&mut self, cores: Range<u64>, keys: &[Key]) {
        let groups = self.layout.groups(self.weight, cores.clone());
        self.balances = groups.flat_map(|group| group.cores.map(move |_| group.class.balance())).collect();
        self.sink.begin_strip(cores, keys);
    }

    fn put(&mut self, cells: Cells) -> Result<()> {
        let mut cold = cells.cold.to_vec();
        let mut hot = cells.hot.to_vec();
        for (column, (lane, balance)) in iproduct!(0..cold.len(), self.balances.iter().enumerate()) {
            let bit = 1 << (lane % 64);
            let is_kept = cells.kept.is_none_or(|kept| kept[column][lane / 64] & bit != 0);
            if is_kept && balance + cells.run.class.balance() >= 0 {
                for (rows, heat) in [(&mut cold, Heat::Cold), (&mut hot, Heat::Hot)] {
                    if self.victim == Some((self.pairs_seen, heat)) {
                        rows[column][lane / 64] ^= bit;
                    }
                }
                self.pairs_seen += 1;
            }
        }
        self.sink.put(Cells { cold: &cold, hot: &hot, ..cells })
    }

    fn end_task(&mut self) -> Result<()> {
        self.sink.end_task()
    }
}

/// Gives the table, and how many pairs it stores.
fn forged(
    (space, form): (Space, Form),
    max_total: u32,
    victim: Option<(u64, Heat)>,
    forge_census: fn(&mut CensusFile),
) -> (Table, u64) {
    let options = GenerateOptions::new(max_total).space(space).threads(1);
    let Stage { schedule, .. } =
        Stage::new(Request::new(&options).unwrap(), None, &options.interrupt).unwrap();
    let layout = Layout::new(space, max_total).unwrap();
    let memory = Arc::new(Memory::default());
    let nothing = Coverage::default();
    let writer = PartWriter::new(&*memory, space, form, 0);
    let recorder = Recorder::new(&layout, &schedule.cuts[0], &nothing, &writer, &options);
    let sink = recorder.sinks(1).remove(0);
    let mut forgers =
        [Forger { sink, layout: &layout, victim, pairs_seen: 0, weight: 0, balances: Vec::new() }];
    let mut engine = Engine::new(&layout, &schedule, options.means(&MemoryOnly), Vec::new()).unwrap();
    while !engine.is_done() {
        engine.advance(&recorder, &mut forgers).unwrap();
    }
    let [Forger { sink, pairs_seen, .. }] = forgers;
    let mut census = tally_of(Tally::new(max_total), &[sink]).census(space, form);
    forge_census(&mut census);
    census.commit(&*memory, &writer.flush().unwrap()).unwrap();
    (Table::read(Arc::clone(&memory) as _).unwrap().unwrap(), pairs_seen)
}

fn kinds() -> impl Iterator<Item = (Space, Form)> {
    let all = Space::default();
    let spaces = [
        all,
        all.longest_bland(5).longest_spicy(3),
        all.longest_spicy(2),
        all.spicy_rows(0),
        all.misere(),
        all.bland_rows(3),
        all.misere().spicy_rows(2),
    ];
    iproduct!(spaces, [Form::Full, Form::Compact])
}

#[test]
fn a_wrong_bit_under_good_checksums_is_found() {
    let mut random = fastrand::Rng::with_seed(4);
    let audit = Audit::new();
    // A sample covers the whole of the smaller table. The larger one has cores of several rows.
    for (kind, (max_total, sample)) in iproduct!(kinds(), [(9, Some(20_000)), (22, None)]) {
        let (honest, pairs) = forged(kind, max_total, None, |_| ());
        audit.deep(&honest, max_total).and(audit.sample(&honest, 2000)).unwrap();
        for _ in 0..6 {
            let heat = if kind.1 == Form::Full && random.bool() { Heat::Hot } else { Heat::Cold };
            let (forged, _) = forged(kind, max_total, Some((random.u64(..pairs), heat)), |_| ());
            assert!(audit.faults(&forged).unwrap().is_empty());
            assert_eq!(audit.deep(&forged, max_total).unwrap_err().kind(), ErrorKind::Damaged, "{kind:?}");
            assert_eq!(audit.has_digest(&forged, honest.digest()).is_ok(), heat == Heat::Hot, "{kind:?}");
            if let Some(count) = sample {
                assert_eq!(audit.sample(&forged, count).unwrap_err().kind(), ErrorKind::Damaged, "{kind:?}");
            }
        }
    }
}

#[test]
fn a_wrong_count_or_fingerprint_under_good_checksums_is_found() {
    let forgeries: [(fn(&mut CensusFile), _); 3] = [
        (|census| census.nulls.add(Sides { bland: 9, spicy: 0 }, [1, 0]), "its census"),
        (|census| census.nulls.add(Sides { bland: 9, spicy: 0 }, [0, 1]), "its census"),
        (|census| census.fingerprints[9] ^= 1, "a fingerprint"),
    ];
    let audit = Audit::new();
    for (kind, (forgery, named)) in iproduct!(kinds(), forgeries) {
        let (forged, _) = forged(kind, 10, None, forgery);
        assert!(audit.faults(&forged).unwrap().is_empty());
        audit.deep(&forged, 8).unwrap();
        assert!(audit.deep(&forged, 9).unwrap_err().to_string().contains(named), "{kind:?}");
        assert_eq!(audit.has_digest(&forged, forged.digest()).is_ok(), named == "its census");
    }
}

#[test]
fn rederiving_is_refused_where_memory_is_short() {
    for kind in kinds() {
        let (table, _) = forged(kind, 16, None, |_| ());
        table.check_room_to_rederive(16, 8 << 20).unwrap();
        let refusal = table.check_room_to_rederive(16, 100).unwrap_err();
        assert_eq!((refusal.kind(), refusal.remedy()), (ErrorKind::OutOfReach, Some(&Remedy::LowerTotal)));
    }
}
