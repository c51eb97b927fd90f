//! Remoteness: how long a game lasts when the winner hurries and the loser stalls.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::{Position, nim};
use crate::solve::oracle::{Oracle, needs_solver};
use crate::solve::searches::{QUICK_STEPS, found};
use crate::solve::states::{self, States};
use crate::solve::valuation::Remoteness;

impl Oracle {
    /// The moves that are left when the winner hurries and the loser stalls. With no move it is 0.
    ///
    /// Cancelling rows changes it, so it comes from the general solver, except in plain nim.
    ///
    /// ```
    /// let oracle = spicy_nim::Oracle::new(spicy_nim::Rules::default());
    /// assert_eq!(oracle.remoteness(&"(2,2;5)".parse()?)?, 5);
    /// # Ok::<(), spicy_nim::Error>(())
    /// ```
    pub fn remoteness(&self, position: &Position) -> Result<u64> {
        self.remotenesses(std::slice::from_ref(position)).remove(0)
    }

    /// The remoteness of each position, in order. Much faster than asking one by one.
    pub fn remotenesses(&self, positions: &[Position]) -> Vec<Result<u64>> {
        self.remotenesses_within(u64::MAX, positions)
    }

    /// The remoteness if it takes about 0.1 s at most. Then so it does for every position that follows.
    pub fn quick_remoteness(&self, position: &Position) -> Result<Option<u64>> {
        let is_slow = || states::least_steps(&states::extent_of(position), &self.rules) > QUICK_STEPS;
        if !nim::applies(position, &self.rules) && is_slow() {
            return Ok(None);
        }
        found(self.remotenesses_within(QUICK_STEPS, std::slice::from_ref(position)).remove(0))
    }

    fn remotenesses_within(&self, most_steps: u64, positions: &[Position]) -> Vec<Result<u64>> {
        let rules = &self.rules;
        let needs_solving = |position: &Position| self.may_solve && !nim::applies(position, rules);
        let open = positions.iter().filter(|position| needs_solving(position)).collect_vec();
        let extents = open.iter().map(|position| states::extent_of(position)).collect_vec();
        let read = |states: &States<Remoteness>, i: usize| Remoteness::decode(states.value(open[i])).into();
        let mut solved =
            self.remote.answer_within(most_steps, &extents, rules, &self.interrupt, read).into_iter();
        let answer = |position| match position {
            _ if needs_solving(position) => solved.next().expect("each open position has an answer"),
            _ if nim::applies(position, rules) => u64::try_from(nim::remoteness(position, rules))
                .map_err(|_| Error::out_of_reach("the game lasts 2^64 moves or more")),
            _ if rules.moves(position).next().is_none() => Ok(0),
            _ => Err(needs_solver()),
        };
        positions.iter().map(answer).collect()
    }
}
