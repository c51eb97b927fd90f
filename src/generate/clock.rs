//! When to make a checkpoint: as seldom as keeps the promise of how little a stop can cost.

use std::time::{Duration, Instant};

/// A stop costs at most this, or a tenth of the run.
const MOST_LOST: Duration = Duration::from_secs(120);
/// A guess at how fast the first checkpoint reaches the disk. Later ones go by the one before.
const BYTES_A_SECOND: f64 = 500e6;

pub(super) struct Clock {
    /// An interval that the user has chosen instead.
    every: Option<Duration>,
    started: Instant,
    /// The share of the work that earlier runs did.
    resumed: f64,
    /// When the last checkpoint was safe, and how long the next is expected to take.
    saved: Instant,
    saving: Duration,
}

impl Clock {
    pub fn start(every: Option<Duration>, resumed: f64, line_bytes: u64) -> Self {
        let saving = Duration::from_secs_f64(line_bytes as f64 / BYTES_A_SECOND);
        Self { every, started: Instant::now(), resumed, saved: Instant::now(), saving }
    }

    /// `done` is the share of the work that is done. Between passes there are fewer lines to save, so a
    /// checkpoint that is nearly due is made there.
    pub fn is_due(&self, done: f64, is_between_passes: bool) -> bool {
        let unsaved = self.saved.elapsed();
        if let Some(every) = self.every {
            return unsaved >= every;
        }
        let Ok(whole) =
            Duration::try_from_secs_f64(self.started.elapsed().as_secs_f64() / (done - self.resumed))
        else {
            return false;
        };
        let most_lost = MOST_LOST.max(whole / 10);
        let left = whole.mul_f64((1.0 - done).max(0.0));
        // On a slow disk, compute for about as long as a save takes, up to the most that may be lost.
        let interval = most_lost.mul_f64(0.9).saturating_sub(self.saving).max(self.saving.min(most_lost));
        unsaved >= interval.mul_f64(if is_between_passes { 0.8 } else { 1.0 })
            && unsaved + left > most_lost.mul_f64(0.9)
    }

    pub fn time<T>(&mut self, save: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let result = save();
        (self.saved, self.saving) = (Instant::now(), began.elapsed());
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(seconds: u64) -> Clock {
        let started = Instant::now() - Duration::from_secs(seconds);
        Clock { every: None, started, resumed: 0.0, saved: started, saving: Duration::from_secs(20) }
    }

    #[test]
    fn a_checkpoint_is_safe_before_two_minutes_or_a_tenth_of_the_run_are_at_stake() {
        assert!(!after(60).is_due(0.2, true) && after(90).is_due(0.3, false));
        assert!(after(75).is_due(0.25, true) && !after(75).is_due(0.25, false));
        assert!(!after(90).is_due(0.9, true), "the run ends sooner");
        assert!(!after(100).is_due(0.02, false) && after(100).is_due(0.1, false), "a long run may lose more");
    }
}
