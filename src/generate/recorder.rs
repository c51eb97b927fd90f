//! Takes what the kernel finds: it adds all of it up, and stores what the table lacks.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::options::{Event, GenerateOptions};
use crate::error::Result;
use crate::kernel::{Cut, Output, Sink, StripBits, Task};
use crate::rank::Index;
use crate::table::{Coverage, Form, PartWriter, RecordEncoder, Tally, TaskTally};

/// A strip costs as much as this many more columns, and a total's last strip as this many more cores.
const STRIP_COLUMNS: u64 = 100;
const NARROW_CORES: u64 = 128;

/// The time that some cores of a total take, in that of one pair of a wide strip.
fn cost(index: &Index, bland: u32, cores: Range<u64>) -> u64 {
    let narrow = if cores.end == index.bland.count(bland) && !cores.is_empty() { NARROW_CORES } else { 0 };
    (cores.end - cores.start + narrow)
        .saturating_mul(index.columns_to(bland, index.max_total) + STRIP_COLUMNS)
}

/// The time that the cores of a cut take.
pub(super) fn cost_of(index: &Index, cut: &Cut) -> u64 {
    (0..).zip(&cut.0).map(|(bland, &cores)| cost(index, bland, 0..cores)).fold(0, u64::saturating_add)
}

pub(super) struct Recorder<'a> {
    index: &'a Index,
    form: Form,
    stored: &'a Coverage,
    options: &'a GenerateOptions,
    pub writer: PartWriter<'a>,
    pub tally: Mutex<Tally>,
    /// Costs: of earlier runs, of those and this one so far, and of all.
    resumed: u64,
    done: AtomicU64,
    total: u64,
    pairs: u64,
    /// The pairs that this rank has computed in this run.
    pub own_pairs: AtomicU64,
}

impl<'a> Recorder<'a> {
    /// `tally` is that of the cores in `solved`.
    pub fn new(
        index: &'a Index,
        (solved, tally): (&Cut, Tally),
        stored: &'a Coverage,
        writer: PartWriter<'a>,
        options: &'a GenerateOptions,
    ) -> Self {
        let (resumed, total) = (cost_of(index, solved), cost_of(index, &Cut::everything(&index.bland)));
        let (form, pairs) = (writer.form(), index.stored_pairs(index.max_total));
        Self {
            index,
            form,
            stored,
            options,
            writer,
            tally: Mutex::new(tally),
            resumed,
            done: resumed.into(),
            total,
            pairs,
            own_pairs: 0.into(),
        }
    }

    pub fn share_done(&self) -> f64 {
        self.done.load(Ordering::Relaxed) as f64 / self.total as f64
    }

    fn report(&self, cost: u64) {
        let Self { index, options, done, resumed, total, pairs, .. } = self;
        let as_pairs = |cost: u64| (u128::from(cost) * u128::from(*pairs) / u128::from(*total)) as u64;
        let (done, resumed) = (as_pairs(done.fetch_add(cost, Ordering::Relaxed) + cost), as_pairs(*resumed));
        (options.listener)(Event::Computed { done, total: *pairs, resumed, max_total: index.max_total });
    }

    fn missing(&self, task: &Task) -> (u64, Vec<Range<u64>>) {
        self.stored.missing(
            task.bland,
            task.cores.clone(),
            self.index.columns_to(task.bland, self.index.max_total),
        )
    }
}

impl Output for Recorder<'_> {
    fn first_task(&self, cores: Task) -> Task {
        let strips = RecordEncoder::strips_a_task(self.index.columns_to(cores.bland, self.index.max_total));
        let end = self.missing(&cores).0.min(cores.cores.start + strips * cores.strip);
        Task { cores: cores.cores.start..end, ..cores }
    }

    fn solved_elsewhere(&self, bland: u32, cores: Range<u64>) {
        self.report(cost(self.index, bland, cores));
    }

    fn sink(&self) -> Box<dyn Sink + '_> {
        Box::new(TaskRecorder {
            recorder: self,
            encoders: Vec::new(),
            in_use: 0,
            tally: TaskTally::default(),
            cost: 0,
        })
    }
}

struct TaskRecorder<'a> {
    recorder: &'a Recorder<'a>,
    /// The first `in_use` each take one range of columns that the task's cores lack.
    encoders: Vec<RecordEncoder<'a>>,
    in_use: usize,
    tally: TaskTally,
    cost: u64,
}

impl Sink for TaskRecorder<'_> {
    fn begin(&mut self, task: &Task) {
        let Recorder { index, form, options, .. } = *self.recorder;
        let (_, missing) = self.recorder.missing(task);
        (self.in_use, self.cost) = (missing.len(), cost(index, task.bland, task.cores.clone()));
        let pairs = (task.cores.end - task.cores.start) * index.columns_to(task.bland, index.max_total);
        self.recorder.own_pairs.fetch_add(pairs, Ordering::Relaxed);
        self.encoders.resize_with(self.in_use.max(self.encoders.len()), || {
            RecordEncoder::new(index, form, options.isa)
        });
        self.encoders.iter_mut().zip(missing).for_each(|(encoder, columns)| encoder.begin(task, columns));
    }

    fn put(&mut self, solved: StripBits) -> Result<()> {
        self.tally.put(self.recorder.options.isa, solved);
        if self.tally.is_full() {
            self.recorder.tally.lock().unwrap().add(&mut self.tally);
        }
        let write = |record: crate::table::Record| self.recorder.writer.add(record);
        self.encoders[..self.in_use].iter_mut().try_for_each(|encoder| encoder.put(solved, &write))
    }

    fn end(&mut self) -> Result<()> {
        self.recorder.tally.lock().unwrap().add(&mut self.tally);
        self.recorder.report(self.cost);
        Ok(())
    }
}
