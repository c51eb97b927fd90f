//! The `generate` command.

use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use indicatif::{HumanBytes, HumanCount};
use itertools::Itertools;

use super::launcher::Launcher;
use super::{dry_run, info};
use crate::cli::args::{Global, OtherGames, SpaceArgs};
use crate::cli::output::{Format, Lines};
use crate::cli::progress::Progress;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, note};
use crate::error::{ErrorKind, Result};
use crate::generate::{Event, GenerateOptions, generate_in_team, stored_space};
use crate::rank::{Bounds, Space};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// Cover every position with at most N sticks
    #[arg(long, value_name = "N")]
    max_total: u32,
    /// How many threads compute [default: one for each core]
    #[arg(long, value_name = "T")]
    threads: Option<usize>,
    /// The most memory that one process uses, such as 512M or 4G [default: 70% of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Estimate the disk and memory needed, and stop
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run: estimate for this many MPI ranks
    #[arg(long, value_name = "R", requires = "dry_run", value_parser = clap::value_parser!(u16).range(1..=4096))]
    ranks: Option<u16>,
    #[command(flatten)]
    bounds: SpaceArgs,
    /// The player who cannot move wins
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    other_games: OtherGames,
}

fn parse_memory(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|cause| format!("{cause}; give a size such as 512M or 4G"))
}

impl Args {
    /// Bounds that are left out are the table's own.
    fn space(&self, dir: &Path) -> Result<Space> {
        self.other_games.refuse("tables hold spicy nim with any amount taken, in normal or misère play")?;
        let (asked, own) = (self.bounds.space(self.misere), stored_space(dir)?.unwrap_or_default());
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

    fn options(&self, dir: &Path, default_memory: impl FnOnce() -> u64) -> Result<GenerateOptions> {
        let options = GenerateOptions::new(self.max_total)
            .space(self.space(dir)?)
            .memory(self.memory.unwrap_or_else(default_memory));
        Ok(self.threads.into_iter().fold(options, GenerateOptions::threads))
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (dir, started) = (global.table_dir(), Instant::now());
    if args.dry_run {
        let options = args.options(&dir, crate::generate::machine_budget)?;
        return dry_run::run(&options, &dir, args.ranks.unwrap_or(1).into(), global.format);
    }
    Launcher::run(|launcher| {
        let mut options = args.options(&dir, || launcher.default_memory())?.interrupt(interrupt_on_signal());
        let leads = launcher.team().rank() == 0;
        if leads {
            options = options.listener(reporter());
        }
        let result = generate_in_team(&dir, &options, launcher.team());
        drop(options);
        result.map_err(|error| match error.kind() {
            ErrorKind::Interrupted => {
                error.advise("the work so far is saved: run the same command again to go on")
            }
            _ => error,
        })?;
        if leads {
            summarise(&Table::open(&dir)?, started, global)?;
        }
        Ok(Status::Done)
    })
}

pub fn reporter() -> impl Fn(Event) {
    // The phase's unit, the work that it has been told of, and its bar.
    let phase: Mutex<Option<(&str, u64, Progress)>> = Mutex::new(None);
    move |event| {
        let (unit, done, total, doing) = match event {
            Event::Discarded(why) => {
                return note(format_args!(
                    "replacing {}",
                    why.to_string().split("; ").next().unwrap_or_default()
                ));
            }
            Event::Stray(part) => {
                return note(format_args!("ignoring {}, which is of another table", part.display()));
            }
            Event::Idle { idle, ranks } => {
                return note(format_args!("this table has no work for {idle} of the {ranks} ranks"));
            }
            Event::Unlocked => {
                return note("this file system has no locks: make sure that no other run writes this table");
            }
            Event::Checked { done, total } => ("B", done, total, "checking the table".to_owned()),
            Event::Computed { done, total, layers } => {
                ("bit", 2 * done, 2 * total, format!("totals {} to {}", layers.start(), layers.end()))
            }
        };
        let mut phase = phase.lock().unwrap();
        phase.take_if(|(current, ..)| *current != unit);
        let (_, told, progress) = phase.get_or_insert_with(|| (unit, 0, Progress::new(total, unit)));
        progress.add(done.saturating_sub(*told), &doing);
        *told = done.max(*told);
    }
}

fn summarise(table: &Table, started: Instant, global: &Global) -> Result<()> {
    if global.format != Format::Text {
        return info::print(table, global.format);
    }
    let mut out = Lines::new();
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
    let dir = global.table_flag().map_or(String::new(), |dir| {
        format!(" --table '{}'", dir.display().to_string().replace('\'', r"'\''"))
    });
    out.line(format_args!("Next: spicy-nim lookup '{}'{misere}{dir}", example(table)))?;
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
