//! Progress of long calls, told to a Python function on the thread that made the call.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;

use super::calls::{Threads, watch_with};
use super::errors::exception;
use crate::error::Result;
use crate::interrupt::Interrupt;

/// Hears what is being done, how much of it is done, and of how much.
pub(super) type Tell = Arc<dyn Fn(String, u64, u64) + Send + Sync>;

/// Runs `work`, and calls `progress` with its latest news a few times a second and at the end. An exception from
/// `progress` stops the work, as Ctrl-C does.
pub(super) fn with_progress<T: Send>(
    py: Python<'_>,
    threads: Threads,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(Interrupt, Tell) -> Result<T> + Send,
) -> PyResult<T> {
    let interrupt = Interrupt::new();
    let news = Arc::new(Mutex::new((None::<(String, u64, u64)>, false)));
    let told = Arc::clone(&news);
    let tell: Tell = Arc::new(move |doing, done, total| {
        let (latest, is_new) = &mut *told.lock().unwrap();
        // Threads tell their news out of order.
        if !latest.as_ref().is_some_and(|latest| (&latest.0, latest.2) == (&doing, total) && latest.1 > done)
        {
            (*latest, *is_new) = (Some((doing, done, total)), true);
        }
    });
    let report = |py: Python<'_>| {
        let latest = {
            let (latest, is_new) = &mut *news.lock().unwrap();
            latest.clone().filter(|_| std::mem::take(is_new))
        };
        progress
            .as_ref()
            .zip(latest)
            .map_or(Ok(()), |(progress, latest)| progress.call1(py, latest).map(drop))
    };
    let result = watch_with(py, threads, &interrupt, report, || work(interrupt.clone(), tell))?;
    report(py)?;
    result.map_err(exception)
}
