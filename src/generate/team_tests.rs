//! Several ranks, as threads of one process, make the table that one makes.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::options::{Event, GenerateOptions};
use super::run::fill;
use super::{Audit, forecast, table_in_memory};
use crate::error::{ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::rank::Space;
use crate::table::{CHECKPOINT, Table, lines_name, read_exact_at, write_all_at};
use crate::team::{Seat, on_ranks};

fn on(ranks: usize, dir: &Path, options: &GenerateOptions) -> Result<()> {
    on_ranks(ranks, |team| fill(dir, &options.clone().team(team))).into_iter().collect()
}

#[track_caller]
fn assert_is_the_plain_table(dir: &Path, options: &GenerateOptions) {
    let plain =
        table_in_memory(&GenerateOptions::new(options.max_total).space(options.space.unwrap())).unwrap();
    let table = Table::open(dir).unwrap();
    let audit = Audit::new();
    assert_eq!((table.digest(), table.census().unwrap()), (plain.digest(), plain.census().unwrap()));
    // This reads the stored bits, hot and cold.
    audit.deep(&table, table.max_total()).unwrap();
}

fn spaces() -> [GenerateOptions; 6] {
    let all = Space::default();
    let spaces = [
        (all, 46),
        (all.misere(), 32),
        (all.bland_rows(3).spicy_rows(2), 70),
        (all.longest_bland(5).longest_spicy(3), 60),
        (all.spicy_rows(0), 45),
        (all, 1),
    ];
    spaces.map(|(space, max_total)| GenerateOptions::new(max_total).space(space))
}

#[test]
fn any_ranks_and_threads_make_the_table_of_a_plain_run() {
    for (options, (ranks, threads)) in itertools::iproduct!(spaces(), [(2, 1), (3, 2), (8, 1)]) {
        let dir = tempfile::tempdir().unwrap();
        on(ranks, dir.path(), &options.clone().threads(threads)).unwrap();
        assert_is_the_plain_table(dir.path(), &options);
    }
}

#[test]
fn a_stopped_job_goes_on_from_its_checkpoint_on_any_ranks() {
    for options in &spaces()[..5] {
        let dir = tempfile::tempdir().unwrap();
        let mut reached = 0;
        for (nth, ranks) in (1..).zip([3, 3, 4, 1, 2]) {
            let interrupt = Interrupt::new();
            let resumed_at = Arc::new(Mutex::new(0));
            let stop = interrupt.clone();
            let seen = Arc::clone(&resumed_at);
            let listener = move |event| match event {
                Event::Computed { done, total, resumed, .. } => {
                    *seen.lock().unwrap() = resumed;
                    if nth < 5 && done > total / 6 * nth {
                        stop.raise();
                    }
                }
                Event::Discarded(why) => panic!("{why}"),
                _ => {}
            };
            let options = options.clone().threads(1).checkpoint_every(Duration::ZERO).interrupt(interrupt);
            match on(ranks, dir.path(), &options.listener(listener)) {
                Ok(()) => assert_eq!(nth, 5),
                Err(error) => assert!(error.kind() == ErrorKind::Interrupted && nth < 5, "{error}"),
            }
            let resumed = *resumed_at.lock().unwrap();
            assert!(resumed >= std::mem::replace(&mut reached, resumed) && (resumed > 0) == (nth > 1));
        }
        assert_is_the_plain_table(dir.path(), options);
        let names =
            std::fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        assert_eq!(names.filter(|name| name.ends_with(".lines") || name == CHECKPOINT).count(), 0);
    }
}

#[test]
fn ranks_with_little_memory_put_lines_away() {
    // The system's temporary files may be in memory.
    let on_disk = std::env::current_exe().unwrap();
    let dir = tempfile::tempdir_in(on_disk.parent().unwrap()).unwrap();
    let options = GenerateOptions::new(56).space(Space::default()).threads(1);
    let fits = |megabytes: &u64| forecast(dir.path(), &options.clone().memory(megabytes << 20), 2).is_ok();
    let tight = options.clone().memory(((0..).find(fits).unwrap() + 8) << 20);
    let plan = forecast(dir.path(), &tight, 2).unwrap();
    assert!(plan.passes > 1 && plan.temporary_bytes > 0);
    let lines = dir.path().join(lines_name(Seat { rank: 0, ranks: 2 }));
    let is_used = Arc::new(OnceLock::new());
    let seen = Arc::clone(&is_used);
    let listener = move |_| {
        if lines.metadata().is_ok_and(|file| file.len() > 0) {
            seen.get_or_init(|| ());
        }
    };
    on(2, dir.path(), &tight.listener(listener)).unwrap();
    assert!(is_used.get().is_some());
    assert_eq!(Table::open(&dir).unwrap().digest(), table_in_memory(&options).unwrap().digest());
}

#[test]
fn lines_that_are_damaged_during_a_run_end_it_and_the_next_run_is_right() {
    let on_disk = std::env::current_exe().unwrap();
    for ranks in [1, 2] {
        let dir = tempfile::tempdir_in(on_disk.parent().unwrap()).unwrap();
        let options = GenerateOptions::new(56).space(Space::default()).threads(2);
        let fits =
            |megabytes: &u64| forecast(dir.path(), &options.clone().memory(megabytes << 20), ranks).is_ok();
        let tight = options.clone().memory(((0..).find(fits).unwrap() + 6) << 20);
        let lines = dir.path().join(lines_name(Seat { rank: 0, ranks }));
        let is_spoiled = Mutex::new(false);
        // One bit of every block. Some of those are free, but the file is as long as its chunks ever were.
        let spoil = move |_| {
            let mut is_spoiled = is_spoiled.lock().unwrap();
            let length = lines.metadata().map_or(0, |file| file.len());
            if length > 1 << 16 && !std::mem::replace(&mut *is_spoiled, true) {
                let file = File::options().read(true).write(true).open(&lines).unwrap();
                for offset in (0..length).step_by(4096) {
                    let mut byte = [0];
                    read_exact_at(&file, offset, &mut byte).unwrap();
                    write_all_at(&file, offset, &[byte[0] ^ 1]).unwrap();
                }
            }
        };
        let spoiling = tight.clone().listener(spoil);
        let failures = on_ranks(ranks, |team| fill(dir.path(), &spoiling.clone().team(team)));
        let failure = failures[0].as_ref().unwrap_err();
        assert_eq!(failure.kind(), ErrorKind::Damaged, "{failure}");
        assert!(failure.to_string().contains("some lines fail their checksum"), "{failure}");

        on(ranks, dir.path(), &tight).unwrap();
        assert_eq!(Table::open(&dir).unwrap().digest(), table_in_memory(&options).unwrap().digest());
    }
}

#[test]
fn ranks_share_the_testing_of_parts_and_repair_what_any_finds() {
    let dir = tempfile::tempdir().unwrap();
    let options = GenerateOptions::new(40).space(Space::default()).threads(1);
    on(4, dir.path(), &options).unwrap();
    for number in [1, 2] {
        let path = dir.path().join(crate::table::Part::name_of(number));
        let mut bytes = std::fs::read(&path).unwrap();
        bytes[10] ^= 1;
        std::fs::write(path, bytes).unwrap();
    }
    on(3, dir.path(), &options).unwrap();
    assert_is_the_plain_table(dir.path(), &options);
}

#[test]
fn a_dry_run_tells_what_the_ranks_do() {
    for options in &spaces()[..3] {
        let dir = tempfile::tempdir().unwrap();
        let told = Arc::new(Mutex::new(None));
        let options = options.clone().threads(1).memory(1 << 30);
        let heard = Arc::clone(&told);
        let plan = forecast(dir.path(), &options, 4).unwrap();
        let listener = move |event| {
            if let Event::Shared { busiest, pairs, traffic } = event {
                *heard.lock().unwrap() = Some((busiest, pairs, traffic));
            }
        };
        on(4, dir.path(), &options.listener(listener)).unwrap();
        let (busiest, pairs, traffic) = told.lock().unwrap().unwrap();
        assert_eq!((busiest, pairs), (plan.busiest_pairs, plan.pairs));
        assert!((busiest..pairs).contains(&plan.critical_pairs));
        assert!(traffic.abs_diff(plan.traffic_bytes) < traffic / 4, "{traffic} {}", plan.traffic_bytes);
    }
}

#[test]
fn the_leader_gets_the_value_of_each_rank_once() {
    for ranks in 1..=9 {
        let join = |own: Vec<_>, other| [own, other].concat();
        let merged =
            on_ranks(ranks, |team| team.merge(vec![team.seat.rank], join, &Interrupt::new()).unwrap());
        assert_eq!(merged[0], Vec::from_iter(0..ranks));
    }
}
