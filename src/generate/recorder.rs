//! Takes what the engine finds: it adds all of it up, and stores what the table lacks.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::options::{Event, GenerateOptions};
use crate::engine::{Cells, Cut, Output, Sink, Task, cost, cost_of};
use crate::error::Result;
use crate::rank::{Key, Layout};
use crate::table::{Counter, Coverage, PartWriter, RecordEncoder, Tally};

/// What the threads of a rank share.
pub(super) struct Recorder<'a> {
    layout: &'a Layout,
    stored: &'a Coverage,
    options: &'a GenerateOptions,
    writer: &'a PartWriter<'a>,
    /// Costs: of earlier runs, of those and this one so far, and of all.
    resumed: u64,
    done: AtomicU64,
    total: u64,
    /// Of the whole table. Progress is told in these.
    pairs: u64,
}

impl<'a> Recorder<'a> {
    pub fn new(
        layout: &'a Layout,
        solved: &Cut,
        stored: &'a Coverage,
        writer: &'a PartWriter<'a>,
        options: &'a GenerateOptions,
    ) -> Self {
        let resumed = cost_of(layout, solved);
        let total = cost_of(layout, &Cut::everything(layout));
        Self {
            layout,
            stored,
            options,
            writer,
            resumed,
            done: resumed.into(),
            total,
            pairs: layout.pairs(layout.max_total),
        }
    }

    /// One for each thread.
    pub fn sinks(&'a self, threads: usize) -> Vec<TaskRecorder<'a>> {
        let sink = |_| TaskRecorder {
            recorder: self,
            counter: Counter::new(self.layout, self.options.isa),
            encoders: Vec::new(),
            in_use: 0,
            weight: 0,
            cost: 0,
            pairs: 0,
        };
        (0..threads).map(sink).collect()
    }

    pub fn share_done(&self) -> f64 {
        self.done.load(Ordering::Relaxed) as f64 / self.total as f64
    }

    fn report(&self, cost: u64) {
        let as_pairs =
            |cost: u64| (u128::from(cost) * u128::from(self.pairs) / u128::from(self.total)) as u64;
        (self.options.listener)(Event::Computed {
            done: as_pairs(self.done.fetch_add(cost, Ordering::Relaxed) + cost),
            total: self.pairs,
            resumed: as_pairs(self.resumed),
            max_total: self.layout.max_total,
        });
    }

    fn missing(&self, weight: u32, cores: Range<u64>) -> (u64, Vec<Range<u64>>) {
        self.stored.missing(weight, cores, self.layout.columns_of(weight))
    }
}

impl Output for Recorder<'_> {
    /// The cores of a task must all lack the same columns.
    fn task_end(&self, weight: u32, cores: Range<u64>) -> u64 {
        self.missing(weight, cores).0
    }

    fn solved_elsewhere(&self, weight: u32, cores: Range<u64>) {
        self.report(cost(self.layout, weight, cores));
    }
}

pub(super) struct TaskRecorder<'a> {
    recorder: &'a Recorder<'a>,
    counter: Counter<'a>,
    /// The first `in_use` each take one range of columns that the task's cores lack.
    encoders: Vec<RecordEncoder<'a>>,
    in_use: usize,
    /// Of the present task.
    weight: u32,
    cost: u64,
    /// Those that the thread has computed in this run.
    pub pairs: u64,
}

/// That of some earlier cores, with those that these threads have solved.
pub(super) fn tally_of(mut earlier: Tally, sinks: &[TaskRecorder]) -> Tally {
    sinks.iter().for_each(|sink| earlier.add(&sink.counter.tally));
    earlier
}

impl Sink for TaskRecorder<'_> {
    fn begin_task(&mut self, task: &Task) {
        let Recorder { layout, writer, options, pairs, .. } = *self.recorder;
        let (_, missing) = self.recorder.missing(task.weight, task.cores.clone());
        self.in_use = missing.len();
        self.weight = task.weight;
        self.cost = cost(layout, task.weight, task.cores.clone());
        self.pairs += layout.pairs_to(task.weight, task.cores.clone(), layout.max_total);
        let encoders = self.in_use.max(self.encoders.len());
        self.encoders.resize_with(encoders, || RecordEncoder::new(layout, pairs, writer.form(), options.isa));
        self.encoders.iter_mut().zip(missing).for_each(|(encoder, columns)| encoder.begin(task, columns));
    }

    fn begin_strip(&mut self, cores: Range<u64>, keys: &[Key]) {
        self.counter.begin_strip(self.weight, cores, keys);
    }

    fn put(&mut self, cells: Cells) -> Result<()> {
        self.counter.put(cells);
        let writer = self.recorder.writer;
        self.encoders[..self.in_use]
            .iter_mut()
            .try_for_each(|encoder| encoder.put(cells, &|record| writer.add(record)))
    }

    fn end_task(&mut self) -> Result<()> {
        self.recorder.report(self.cost);
        Ok(())
    }
}
