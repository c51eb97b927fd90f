//! Progress on stderr: a bar on a terminal, plain lines in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressStyle};

use crate::cli::status::note;

const LOG_INTERVAL: Duration = Duration::from_secs(2);

/// A number such as `4.2 G`, for rates.
fn short(mut value: f64) -> String {
    let mut prefixes = ["", "k", "M", "G", "T", "P"].into_iter().peekable();
    while value >= 1000.0 && prefixes.next_if(|&prefix| prefix != "P").is_some() {
        value /= 1000.0;
    }
    format!("{value:.1} {}", prefixes.next().unwrap_or_default())
}

/// One phase of work. It leaves nothing on a terminal, and logs nothing if it is over quickly.
pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    started: Instant,
    state: Mutex<Tempo>,
}

struct Tempo {
    done: u64,
    /// The work of earlier runs, which says nothing about the rate.
    resumed: u64,
    next_log: Duration,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("the template is valid");
        let state = Mutex::new(Tempo { done: 0, resumed: 0, next_log: LOG_INTERVAL });
        Self { bar: ProgressBar::new(total).with_style(style), unit, started: Instant::now(), state }
    }

    pub fn add(&self, work: u64, doing: &str) {
        let mut state = self.state.lock().unwrap();
        state.done += work;
        let done = state.done;
        let total = self.bar.length().unwrap_or(0);
        let elapsed = self.started.elapsed();
        // The first moments say nothing about the rate.
        let own = done - state.resumed;
        let is_early = own <= total / 100 && elapsed < LOG_INTERVAL;
        if own == 0 || is_early || (self.bar.is_hidden() && elapsed < state.next_log) {
            return;
        }
        let rate = own as f64 / elapsed.as_secs_f64();
        let left = Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate).unwrap_or_default();
        let percent = 100.0 * done as f64 / total as f64;
        let line = format!(
            "{doing}: {percent:.1}%, {}{}/s, {} left",
            short(rate),
            self.unit,
            FormattedDuration(left)
        );
        if self.bar.is_hidden() {
            // A run of days logs once a minute.
            state.next_log = elapsed + (elapsed / 10).clamp(LOG_INTERVAL, Duration::from_secs(60));
            note(line);
        } else {
            self.bar.set_position(done);
            self.bar.set_message(line);
        }
    }
}

/// Phases of work that come one after another, each of which tells how far it is.
#[derive(Default)]
pub struct Phases(Mutex<Option<(String, u64, Progress)>>);

impl Phases {
    /// Threads may tell their news out of order. Earlier runs did the first `resumed` of the work.
    pub fn show(&self, doing: &str, unit: &'static str, [resumed, done, total]: [u64; 3]) {
        let mut phase = self.0.lock().unwrap();
        phase.take_if(|(current, _, progress)| {
            current != doing || progress.bar.length() != Some(total) || done == 0
        });
        let (_, told, progress) = phase.get_or_insert_with(|| {
            let progress = Progress::new(total, unit);
            *progress.state.lock().unwrap() = Tempo { done: resumed, resumed, next_log: LOG_INTERVAL };
            (doing.to_owned(), resumed, progress)
        });
        progress.add(done.saturating_sub(*told), doing);
        *told = done.max(*told);
    }
}
