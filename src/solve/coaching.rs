//! What a learner is told: why a position has its outcome, and the move to make.

use itertools::Itertools;

use crate::error::Result;
use crate::game::theorems::{self, Theorem};
use crate::game::{Move, Position, nim, sticks};
use crate::solve::oracle::Oracle;
use crate::solve::steps;
#[cfg(any(feature = "cli", target_family = "wasm"))]
use crate::{
    game::Outcome,
    solve::answer::{Answer, Source},
};

impl Oracle {
    /// Why the position has its outcome, in words, where a theorem says.
    pub fn reason(&self, position: &Position) -> Option<String> {
        self.reason_by(self.theorem(position), position)
    }

    /// The theorem that decides what is left of the position when equal rows are cancelled.
    pub(crate) fn theorem(&self, position: &Position) -> Option<Theorem> {
        steps::theorem(&self.context, position)
    }

    /// The name of the theorem that decides a position, if one does without a long search.
    #[cfg(feature = "cli")]
    pub(crate) fn theorem_name(&self, position: &Position) -> Option<&'static str> {
        let cancels = || theorems::reduce(position, self.rules()).total() < position.total();
        steps::quick_theorem(&self.context, position)?.name().or_else(|| cancels().then_some("cancellation"))
    }

    /// The theorem, or else where the answer came from.
    #[cfg(any(feature = "cli", target_family = "wasm"))]
    pub(crate) fn why(&self, position: &Position, answer: Answer) -> String {
        let found = match answer.outcome {
            Outcome::Null => "every move leads to a non-null position",
            Outcome::NonNull => "some move leads to a null position",
        };
        let theorem = match answer.source {
            Source::Theorem => self.theorem(position),
            _ => steps::quick_theorem(&self.context, position),
        };
        let is_whole = theorem.is_some() || position.components().len() > 1;
        match (self.reason_by(theorem, position), answer.source) {
            (Some(reason), source) if is_whole || source == Source::Theorem => reason,
            (Some(reason), source) => format!("{reason}; the {source} finds that {found}"),
            (None, Source::Theorem) => found.into(),
            (None, source) => format!("no formula applies, but the {source} finds that {found}"),
        }
    }

    fn reason_by(&self, theorem: Option<Theorem>, position: &Position) -> Option<String> {
        let reason = match theorem {
            Some(theorem) => Some(theorem.to_string()),
            None if position.is_bland() => {
                steps::with_row_values(&self.context, position, |rows| rows.reason(position, self.rules()))
                    .ok()
                    .flatten()
            }
            None => self.reason_for_sum(position),
        };
        let reduced = theorems::reduce(position, self.rules());
        if reduced.total() == position.total() {
            return reason;
        }
        let rule = match self.rules().is_misere() {
            true => "most sticks are single bland ones, so single bland and spicy sticks cancel",
            false => "equal bland and spicy rows cancel",
        };
        Some(std::iter::once(format!("{rule}, which leaves {reduced}")).chain(reason).join("; "))
    }

    fn reason_for_sum(&self, position: &Position) -> Option<String> {
        if position.components().len() == 1 {
            return None;
        }
        let values: Vec<u64> = position.terms().map(|term| self.grundy(&term)).try_collect().ok()?;
        Some(format!(
            "a sum is null when the XOR of its components' Grundy values is 0; they are {}, with XOR {}",
            values.iter().format(", "),
            values.iter().fold(0, |xor, value| xor ^ value)
        ))
    }

    /// The fastest win or the slowest loss, if the [remoteness is quick](Self::quick_remoteness) to find. If not,
    /// some winning move, or the smallest take from the longest row. `None` when the game is over.
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>> {
        if nim::applies(position, self.rules()) {
            return Ok(nim::best_move(position, self.rules()));
        }
        let Some(remoteness) = self.quick_remoteness(position)? else { return self.sound_move(position) };
        let moves = self.rules().moves(position).collect_vec();
        let results = moves.iter().map(|&played| position.after(played)).collect_vec();
        for (played, left) in moves.into_iter().zip(self.remotenesses(&results)) {
            // The parity of a remoteness gives the outcome, so such a move wins if any does.
            if left? + 1 == remoteness {
                return Ok(Some(played));
            }
        }
        Ok(None)
    }

    /// The game in which both sides play [`best_move`](Self::best_move), found a move at a time. An error ends it.
    pub fn best_play(&self, position: &Position) -> impl Iterator<Item = Result<Move>> + use<'_> {
        let mut next = Some(position.clone());
        std::iter::from_fn(move || {
            let now = next.take()?;
            let played = self.best_move(&now).transpose()?;
            next = played.as_ref().ok().map(|&played| now.after(played));
            Some(played)
        })
    }

    /// A move that throws nothing away. In a null position it leaves the opponent the most chances to go wrong.
    fn sound_move(&self, position: &Position) -> Result<Option<Move>> {
        let rules = self.rules();
        let least =
            position.playable_rows().filter_map(|row| Some(row.take(rules.amounts(row.length).next()?)));
        let (spicy, bland): (Vec<Move>, Vec<Move>) = least.partition(|played| played.spice().is_some());
        // Where eating the spice is the reason given, the line should show it.
        let spice = sticks(position.spicy());
        if rules.is_standard() && position.is_simple() && 2 * spice > position.total() && !spicy.is_empty() {
            return Ok(Some(spicy[0]));
        }
        let win = self.winning_move(position)?.map(|reply| reply.played);
        Ok(win.or(spicy.into_iter().chain(bland).max_by_key(Move::row)))
    }
}
