//! The `moves` command.

use clap::Args;

use crate::cli::args::Global;
use crate::cli::output::{Field, Records, TextOut};
use crate::cli::positions::open::open_oracle;
use crate::cli::positions::proofs::ProofArgs;
use crate::cli::positions::rules::RulesArgs;
use crate::cli::status::{Status, report};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Outcome, Position};
use crate::solve::{JudgedMove, Oracle, Source};

/// The results of a longer position are not lined up.
const WIDEST_COLUMN: usize = 200;

/// List the winning moves of a position, or all its moves
#[derive(Args)]
#[command(after_help = "Examples:
  spicy-nim moves '(2,8;6,4)'
  spicy-nim moves '(2,2;5)' --all --remoteness
  spicy-nim moves 20 --take 1-3 --misere
  spicy-nim moves --game marienbad --all")]
pub struct Moves {
    /// Bland rows; spicy rows, then H if hot [default: the start of --game]
    position: Option<String>,
    /// List the losing moves too
    #[arg(long)]
    all: bool,
    /// Also give the moves that are left after each, when the winner hurries and the loser stalls
    #[arg(long)]
    remoteness: bool,
    #[command(flatten)]
    proofs: ProofArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Moves {
    pub fn run(self, global: &Global) -> Result<Status> {
        let position = self.rules.position_or_start(self.position.as_deref())?;
        let oracle = self.proofs.give_to(open_oracle(global, self.rules.rules()?)?)?;
        let asked =
            oracle.answer(&position).map_err(|error| error.about(format_args!("{position} is unknown")));
        let answer = asked.as_ref().ok().copied();
        let (replies, unlisted) = self.replies(&oracle, &position)?;
        let left = if self.remoteness { remotenesses(&oracle, &position, &replies) } else { Vec::new() };
        let names = ["position", "outcome", "move", "remoteness"];
        match Records::start(global.format, &names[..3 + usize::from(self.remoteness)])? {
            Some(records) => write_records(records, &position, &replies, &left)?,
            None => {
                let stuck = oracle.rules().moves(&position).next().is_none();
                let by_theorem = answer.filter(|answer| answer.source == Source::Theorem);
                let theorem = by_theorem.and_then(|_| oracle.theorem(&position)?.name());
                let results = replies.iter().map(|reply| reply.outcome.as_ref().ok().copied());
                // Without --all, the moves are listed only where the outcome is known.
                let outcome = answer.map(|answer| answer.outcome).or_else(|| Outcome::from_moves(results));
                let verdict = verdict(outcome, stuck, theorem);
                write_lines(&position, &verdict, &replies, &left)?;
            }
        }
        let unknown = replies.iter().find_map(|reply| {
            let error = reply.outcome.as_ref().err()?;
            Some(error.clone().about(format_args!("{} is unknown", position.after(reply.played))))
        });
        let unknown_remoteness = replies.iter().zip(left).find_map(|(reply, left)| {
            Some(
                left.err()?
                    .about(format_args!("the remoteness of {} is unknown", position.after(reply.played))),
            )
        });
        // Every move may be known where the position itself is just out of reach.
        let failure = asked.err().filter(|error| error.kind() != ErrorKind::OutOfReach);
        Ok(unlisted
            .or(unknown)
            .or(unknown_remoteness)
            .or(failure)
            .map_or(Status::Done, |error| report(&error)))
    }

    /// The moves to list, and why some are missing if they are.
    fn replies(&self, oracle: &Oracle, position: &Position) -> Result<(Vec<JudgedMove>, Option<Error>)> {
        let about = |error: Error| error.about(position);
        match if self.all { oracle.judged_moves(position) } else { oracle.judged_wins(position) } {
            Ok(replies) => Ok((replies, None)),
            Err(error) if error.kind() == ErrorKind::OutOfReach && !self.all => {
                let one = oracle.winning_move(position).map_err(about)?;
                let one = one.map(|reply| JudgedMove { played: reply.played, outcome: reply.outcome });
                Ok((Vec::from_iter(one), Some(about(error).advise("only one winning move is listed"))))
            }
            Err(error) => Err(about(error)),
        }
    }
}

/// That of each result. They are not all held at once, as each may be large.
fn remotenesses(oracle: &Oracle, position: &Position, replies: &[JudgedMove]) -> Vec<Result<u64>> {
    // Its solution holds those of all the results. Without it, each would take a long solution of its own.
    let whole = oracle.remoteness(position);
    let left = |reply: &JudgedMove| {
        let result = position.after(reply.played);
        oracle
            .quick_remoteness(&result)?
            .map_or_else(|| whole.clone().and_then(|_| oracle.remoteness(&result)), Ok)
    };
    replies.iter().map(left).collect()
}

fn write_records(
    mut records: Records,
    position: &Position,
    replies: &[JudgedMove],
    left: &[Result<u64>],
) -> Result<()> {
    for (at, reply) in replies.iter().enumerate() {
        let left = left.get(at);
        records.write(
            &[
                Field::Text(&position.after(reply.played).to_string()),
                Field::Text(reply.outcome.as_ref().map_or("unknown", |outcome| outcome.letter())),
                Field::Text(&reply.played.in_words(position)),
                if let Some(&Ok(moves)) = left { Field::Number(moves.into()) } else { Field::Missing },
            ][..3 + usize::from(left.is_some())],
        )?;
    }
    records.flush()
}

fn verdict(outcome: Option<Outcome>, stuck: bool, theorem: Option<&str>) -> String {
    let verdict = match (outcome, stuck) {
        (None, _) => "unknown",
        (Some(Outcome::Null), true) => "null: the player to move has no move, and loses",
        (Some(Outcome::NonNull), true) => "non-null: the player to move has no move, and in misère play wins",
        (Some(Outcome::Null), false) => "null: every move loses",
        (Some(Outcome::NonNull), false) => "non-null: a move to a null position wins",
    };
    theorem.map_or(verdict.into(), |name| format!("{verdict} (theorem: {name})"))
}

fn write_lines(
    position: &Position,
    verdict: &str,
    replies: &[JudgedMove],
    left: &[Result<u64>],
) -> Result<()> {
    let mut lines = TextOut::new();
    lines.line(format_args!("{position} is {verdict}"))?;
    let result = |reply: &JudgedMove| position.after(reply.played).to_string();
    let widths = replies.iter().map(|reply| result(reply).len());
    let width = widths.take_while(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0);
    let in_words = |left: &Result<u64>| left.as_ref().map_or("unknown".into(), u64::to_string);
    let digits = left.iter().map(|left| in_words(left).len()).max().unwrap_or(0);
    for (at, reply) in replies.iter().enumerate() {
        let left =
            left.get(at).map_or(String::new(), |left| format!("remoteness {:digits$}  ", in_words(left)));
        let result = result(reply);
        let outcome = reply.outcome.as_ref().map_or("unknown".into(), Outcome::to_string);
        lines.line(format_args!(
            "  {result:width$}  {outcome:8}  {left}{}",
            reply.played.in_words(position)
        ))?;
    }
    lines.flush()
}
