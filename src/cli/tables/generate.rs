//! The `generate` command.

use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount};
use itertools::Itertools;

use super::{dry_run, info, launcher};
use crate::cli::advice::{quoted, table_flag};
use crate::cli::args::{Global, SpaceArgs};
use crate::cli::output::{Format, TextOut};
use crate::cli::progress::Phases;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, note};
use crate::error::{ErrorKind, Result};
use crate::generate::{Event, GenerateOptions, fill, stored_space};
use crate::rank::{Bounds, Space};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// Cover every position with at most N sticks
    #[arg(long, value_name = "N")]
    max_total: u32,
    /// Store only cold positions, in a third of the room; hot ones are then slower to look up
    #[arg(long)]
    compact: bool,
    /// The most threads that compute in each process [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<usize>,
    /// The most memory that one process uses, such as 512M or 4G [default: 70% of what it is allowed]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Make a checkpoint this often [default: so that a stop costs at most two minutes, or a tenth of the run]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    checkpoint_every: Option<Duration>,
    /// Discard the checkpoint of a stopped run to another total, if there is one
    #[arg(long)]
    restart: bool,
    /// Estimate the disk and memory needed, and stop
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run: estimate for this many MPI ranks
    #[arg(long, value_name = "R", requires = "dry_run")]
    ranks: Option<usize>,
    /// Under MPI: end the job if a rank keeps the others waiting for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 900, value_parser = clap::value_parser!(u64).range(1..))]
    rank_timeout: u64,
    #[command(flatten)]
    bounds: SpaceArgs,
    /// The player who cannot move wins
    #[arg(long)]
    misere: bool,
}

fn parse_memory(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|cause| format!("{cause}; give a size such as 512M or 4G"))
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("give a number of seconds, such as 600; 0 makes one after every step")
}

impl Args {
    /// Bounds that are left out are the table's own.
    fn space(&self, dir: &Path) -> Result<Space> {
        let asked = self.bounds.space(self.misere);
        let own = stored_space(dir)?.unwrap_or_default();
        let merge = |asked: Bounds, own: Bounds| Bounds {
            rows: asked.rows.or(own.rows),
            longest: asked.longest.or(own.longest),
        };
        Ok(Space {
            bland: merge(asked.bland, own.bland),
            spicy: merge(asked.spicy, own.spicy),
            misere: asked.misere || own.misere,
        })
    }

    fn options(&self, space: Space) -> GenerateOptions {
        let options = GenerateOptions::new(self.max_total).space(space);
        let options = if self.compact { options.compact() } else { options };
        let options = if self.restart { options.restart() } else { options };
        let options = self.memory.into_iter().fold(options, GenerateOptions::memory);
        let options = self.checkpoint_every.into_iter().fold(options, GenerateOptions::checkpoint_every);
        self.threads.into_iter().fold(options, GenerateOptions::threads)
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let dir = global.table_dir();
    let started = Instant::now();
    if args.dry_run {
        return dry_run::run(&args.options(args.space(&dir)?), &dir, args.ranks.unwrap_or(1), global.format);
    }
    launcher::run(Duration::from_secs(args.rank_timeout), |team| {
        let seat = team.seat;
        let interrupt = interrupt_on_signal();
        launcher::check_binding(&team, args.threads, &interrupt)?;
        // The others keep off the directory until it is made: a file server's client would remember that it was not.
        let options = if seat.leads() {
            args.options(args.space(&dir)?).listener(reporter(seat.ranks))
        } else {
            args.options(Space::default())
        };
        fill(&dir, &options.team(team).interrupt(interrupt)).map_err(|error| match error.kind() {
            ErrorKind::Interrupted => {
                error.advise("run the same command again to go on from the last checkpoint")
            }
            _ => error,
        })?;
        if seat.leads() {
            summarise(&Table::open(&dir)?, started, global)?;
        }
        Ok(Status::Done)
    })
}

fn reporter(ranks: usize) -> impl Fn(Event) {
    let phases = Phases::default();
    move |event| match event {
        Event::Discarded(why) => {
            note(format_args!("replacing {}", why.to_string().split("; ").next().unwrap_or_default()))
        }
        Event::Stray(part) => note(format_args!("ignoring {}, which is of another table", part.display())),
        Event::Waiting(time) => note(format_args!(
            "waiting {} seconds to see whether an earlier run still writes this table",
            time.as_secs()
        )),
        Event::Shared { busiest, pairs, traffic } => note(format_args!(
            "{}; they sent {}",
            dry_run::balance(ranks, busiest, pairs),
            HumanBytes(traffic)
        )),
        Event::Checked { done, total } => phases.show("checking what is stored", "B", [0, done, total]),
        Event::Computed { done, total, resumed, max_total } => {
            phases.show(&format!("total {max_total}"), "bit", [resumed, done, total].map(|pairs| 2 * pairs));
        }
    }
}

fn summarise(table: &Table, started: Instant, global: &Global) -> Result<()> {
    if global.format != Format::Text {
        return info::print(table, global.format);
    }
    let mut out = TextOut::new();
    let positions = table.positions();
    let count = u64::try_from(positions)
        .map_or_else(|_| positions.to_string(), |count| HumanCount(count).to_string());
    out.line(format_args!(
        "{} holds {}, to total {}.",
        table.dir().display(),
        table.space(),
        table.max_total()
    ))?;
    out.line(format_args!(
        "{count} positions, {}, {:.1} s.",
        HumanBytes(table.bytes()),
        started.elapsed().as_secs_f64()
    ))?;
    let misere = if table.space().misere { " --misere" } else { "" };
    let position = quoted(example(table));
    let dir = global.table_flag().map(table_flag).unwrap_or_default();
    out.line(format_args!("Next: spicy-nim lookup {position}{misere}{dir}"))?;
    out.flush()
}

/// A position that the table holds: the author's own, if it fits.
fn example(table: &Table) -> crate::Position {
    let rows: [(&[u64], &[u64]); 6] =
        [(&[2, 9], &[6, 4]), (&[2, 5], &[3, 1]), (&[2, 2], &[1]), (&[1], &[1]), (&[1], &[]), (&[], &[])];
    let positions =
        rows.map(|(bland, spicy)| crate::Position::new(bland.to_vec(), spicy.to_vec(), crate::Heat::Cold));
    let is_held = |position: &crate::Position| {
        table.space().contains(position) && position.total() <= table.max_total().into()
    };
    positions.into_iter().find_or_last(is_held).expect("there are examples")
}
