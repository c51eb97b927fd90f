//! What `list` and `check` share: the flags that choose positions, the table behind them, and progress.

use std::sync::{Arc, Mutex};

use clap::Args;
use tempfile::TempDir;

use crate::cli::args::{Global, SpaceArgs};
use crate::cli::progress::Progress;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::note;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Heat;
use crate::generate::GenerateOptions;
use crate::interrupt::Interrupt;
use crate::rank::{Index, Space};
use crate::study::{Expression, Listener, QUICK_PAIRS, Scan, Step, holds, quick_pairs, temporary_table};
use crate::table::{Manifest, Table};

/// Below this a temporary table is ready before a note about it could be read.
const UNNOTICED_PAIRS: u64 = QUICK_PAIRS / 20;

pub const LANGUAGE: &str = "\
Expressions:
  null, bland, spicy         the outcome, and the rows as printed; bland[0], spicy[-1], spicy == [3,1]
  sum len xor min max        sum(bland), sum(bland, r -> r / 2), min(a, b)
  all any count filter       all(spicy, r -> r % 2 == 0)
  + - * / % ^ & |            as in Python: ^ is XOR, and / rounds down
  == != < <= > >= ! && ||    or: not, and, or
  if c then a else b, let x = a in b";

#[derive(Args)]
pub struct ScanArgs {
    /// Go through the positions of at most N sticks
    #[arg(long, value_name = "N")]
    max_total: u32,
    /// Only positions where EXPR is true; may be repeated
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filters: Vec<String>,
    /// Hot positions instead of cold ones
    #[arg(long)]
    hot: bool,
    /// Leave out positions that have a row length on both sides
    #[arg(long)]
    reduced: bool,
    #[command(flatten)]
    space: SpaceArgs,
    /// The player who cannot move wins
    #[arg(long)]
    misere: bool,
    /// Use T threads [default: one a core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ScanArgs {
    /// The scan, and the directory of its table if that is a temporary one.
    pub fn open(&self, global: &Global, show_progress: bool) -> Result<(Scan, Option<TempDir>)> {
        let filters =
            self.filters.iter().map(|filter| Expression::condition(filter)).collect::<Result<Vec<_>>>()?;
        let interrupt = interrupt_on_signal();
        let (table, scratch) = self.table(global, &interrupt)?;
        let mut scan = Scan::new(table, self.max_total)
            .space(self.space())
            .heat(if self.hot { Heat::Hot } else { Heat::Cold })
            .interrupt(interrupt);
        if show_progress {
            scan = scan.listener(progress());
        }
        if self.reduced {
            scan = scan.reduced();
        }
        if let Some(threads) = self.threads {
            scan = scan.threads(threads.into());
        }
        Ok((filters.into_iter().fold(scan, Scan::filter_by), scratch))
    }

    fn space(&self) -> Space {
        self.space.space(self.misere)
    }

    fn table(&self, global: &Global, interrupt: &Interrupt) -> Result<(Table, Option<TempDir>)> {
        let (space, max_total, dir) = (self.space(), self.max_total, global.table_dir());
        let found = open_table(global)?;
        if let Some(table) = &found
            && global.table_flag().is_some()
            && table.space().misere != space.misere
        {
            let remedy = if space.misere { "leave out --misere" } else { "add --misere" };
            return Err(Error::input(format!("this table is for {}", table.space())).advise(remedy).at(&dir));
        }
        let mut options = GenerateOptions::new(max_total).space(space);
        if let Some(threads) = self.threads {
            options = options.threads(threads.into());
        }
        let found = match found {
            Some(table) if holds(&table, space, max_total) => {
                if table.is_compact() && quick_pairs(&options).is_none() {
                    note(format_args!(
                        "{} is compact, so it is read one position at a time. A full table is far quicker to scan.",
                        dir.display()
                    ));
                }
                return Ok((table, None));
            }
            found => found,
        };

        Index::new(space, max_total)?;
        let reason = match &found {
            Some(table) => {
                format!("{} holds {} up to total {}", dir.display(), table.space(), table.max_total())
            }
            None => "there is no table".into(),
        };
        let Some(pairs) = quick_pairs(&options) else {
            let target = match &found {
                Some(table) if table.space() != space || table.is_compact() => " --table NEW_DIR".into(),
                _ => {
                    global.table_flag().map_or_else(String::new, |dir| format!(" --table {}", dir.display()))
                }
            };
            let command = format!("spicy-nim generate --max-total {max_total}{}{target}", space.flags());
            return Err(Error::out_of_reach(format!(
                "{reason}, and this space is too large for a temporary one"
            ))
            .advise(format!("run `{command}` first, or narrow it with --bland-rows and --spicy-rows")));
        };
        if pairs > UNNOTICED_PAIRS {
            note(format_args!(
                "Generating a temporary table, as {reason}. `spicy-nim generate` makes one to keep."
            ));
        }
        temporary_table(options, interrupt).map(|(table, dir)| (table, Some(dir)))
    }

    /// The positions in words, such as "cold positions of spicy nim, up to total 24".
    pub fn describe(&self, count: u64) -> String {
        let (heat, plural) = (if self.hot { "hot" } else { "cold" }, if count == 1 { "" } else { "s" });
        let mut text =
            format!("{count} {heat} position{plural} of {}, up to total {}", self.space(), self.max_total);
        if self.reduced {
            text += ", with no row length on both sides";
        }
        if !self.filters.is_empty() {
            text += &format!(", where {}", self.filters.join(" and where "));
        }
        text
    }
}

/// A table that is named must open. A default directory that holds no table is passed over.
fn open_table(global: &Global) -> Result<Option<Table>> {
    let dir = global.table_dir();
    match Table::open(&dir) {
        Err(error) if error.kind() == ErrorKind::Input && global.named_table().is_none() => Ok(None),
        Err(_) if matches!(Manifest::read(&dir), Ok(Some(Manifest { max_total: None, .. }))) => Ok(None),
        table => table.map(Some),
    }
}

/// Progress that starts with the scan, once its size is known, and is cleared when it ends.
fn progress() -> Listener {
    let shown = Mutex::new(None);
    Arc::new(move |step| {
        let mut shown = shown.lock().expect("showing progress does not panic");
        match step {
            Step::Started { pairs } => *shown = Some(Progress::new(pairs, " positions")),
            Step::Scanned { pairs, total } => {
                shown.iter().for_each(|progress| progress.add(pairs, &format!("Total {total}")));
            }
            Step::Ended => *shown = None,
        }
    })
}
