//! Long calls: without the GIL, and stopped by Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use numpy::{Element, PyArray1};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use super::position::{items, position_of};
use crate::error::{Error, Result};
use crate::game::Position;
use crate::interrupt::Interrupt;

const POLL: Duration = Duration::from_millis(50);
/// Positions are read this many at a time. A table answers as many within a second, and cannot be interrupted.
const BATCH: usize = 1 << 18;

/// How many threads serve the parallel loops of a call.
#[derive(Clone, Copy)]
pub(super) enum Threads {
    One,
    EveryCore,
}

/// Runs `work` elsewhere while this thread runs Python's signal handlers. If one raises an exception, that is
/// the result, once `interrupt` has stopped the work.
///
/// Each call has a pool of its own: rayon's global one would hang in a child that `multiprocessing` forked.
pub(super) fn watch<T: Send>(
    py: Python<'_>,
    threads: Threads,
    interrupt: &Interrupt,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    watch_with(py, threads, interrupt, |_| Ok(()), work)
}

/// As `watch`, and runs `poll` with the signal handlers.
pub(super) fn watch_with<T: Send>(
    py: Python<'_>,
    threads: Threads,
    interrupt: &Interrupt,
    poll: impl Fn(Python<'_>) -> PyResult<()> + Sync,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    py.check_signals()?;
    py.detach(|| {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(matches!(threads, Threads::One).into()).build();
        let pool = pool.map_err(|cause| PyOSError::new_err(format!("cannot start a thread: {cause}")))?;
        let (sender, receiver) = channel();
        let result = pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Timeout) => {}
                    result => return Ok(result.ok()),
                }
                // A daemon thread may outlive the interpreter.
                if let Some(Err(signal)) = Python::try_attach(|py| py.check_signals().and_then(|()| poll(py)))
                {
                    interrupt.raise();
                    return Err(signal);
                }
            }
        });
        result.map(|result| result.expect("the scope passes on a panic of the work"))
    })
}

/// The array of the answers that `ask` gives for the positions of an iterable.
pub(super) fn answer_all<'py, T: Element>(
    positions: &Bound<'py, PyAny>,
    ask: impl Fn(&[Position]) -> PyResult<Vec<T>>,
) -> PyResult<Bound<'py, PyArray1<T>>> {
    let mut items = items(positions, "positions")?;
    let mut answers = Vec::new();
    loop {
        let batch =
            items.by_ref().take(BATCH).map(|item| position_of(&item?)).collect::<PyResult<Vec<_>>>()?;
        answers.extend(ask(&batch)?);
        if batch.len() < BATCH {
            return Ok(PyArray1::from_vec(positions.py(), answers));
        }
    }
}

/// All the answers, or the first failure with the position that it is about.
pub(super) fn all_or_failure<T>(
    positions: &[Position],
    answers: impl IntoIterator<Item = Result<T>>,
) -> Result<Vec<T>> {
    let about = |position, error: Error| error.about(position);
    positions
        .iter()
        .zip(answers)
        .map(|(position, answer)| answer.map_err(|error| about(position, error)))
        .collect()
}
