//! What `list` and `check` share: the flags that choose positions, the table behind them, and progress.

use std::sync::{Arc, Mutex};

use clap::Args;

use crate::cli::args::{Global, OtherGames, SpaceArgs};
use crate::cli::progress::Progress;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::note;
use crate::error::{Error, Result};
use crate::game::{Heat, Rules};
use crate::rank::{Index, Space};
use crate::study::{Expression, Listener, Scan, Step, holds, is_quick};
use crate::table::Table;

pub const LANGUAGE: &str = "\
Expressions:
  null, bland, spicy        the outcome, and the rows in printed order
  bland[0], spicy[-1]       one row, or 0 past the end; also spicy == [3,1]
  sum len xor min max       sum(bland), sum(bland, r -> r / 2), min(a, b)
  all any count filter      all(spicy, r -> r % 2 == 0)
  + - * / % ^ & |           as in Python: ^ is XOR, and / rounds down
  == != < <= > >= ! && ||   or in words: not, and, or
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
    #[command(flatten)]
    other_games: OtherGames,
}

impl ScanArgs {
    /// `prints_early` says that results go to the terminal during the scan, where a bar would garble them.
    pub fn open(&self, global: &Global, prints_early: bool) -> Result<Scan> {
        self.other_games
            .refuse("a scan goes through spicy nim with any amount taken, in normal or misère play")?;
        let filters =
            self.filters.iter().map(|filter| Expression::condition(filter)).collect::<Result<Vec<_>>>()?;
        let mut scan = Scan::over(self.table(global)?.map(Arc::new), self.max_total)
            .space(self.space())
            .heat(if self.hot { Heat::Hot } else { Heat::Cold })
            .interrupt(interrupt_on_signal())
            .listener(progress(prints_early));
        if self.reduced {
            scan = scan.reduced();
        }
        if let Some(threads) = self.threads {
            scan = scan.threads(threads.into());
        }
        Ok(filters.into_iter().fold(scan, Scan::filter_by))
    }

    fn space(&self) -> Space {
        self.space.space(self.misere)
    }

    /// Gives `None` where a temporary table will do.
    fn table(&self, global: &Global) -> Result<Option<Table>> {
        let (space, max_total, dir) = (self.space(), self.max_total, global.table_dir());
        let mut found = global.optional_table()?;
        if let Some(table) = &found
            && global.table_flag().is_some()
        {
            table.check_rules(&if self.misere { Rules::default().misere() } else { Rules::default() })?;
        }
        if let Some(table) = found.take_if(|table| holds(table, space, max_total)) {
            if table.is_compact() && !is_quick(space, max_total) {
                note(format_args!(
                    "{} is compact, and much slower to scan than a full table.",
                    dir.display()
                ));
            }
            return Ok(Some(table));
        }
        // Refuses what no table can hold, before `generate` is advised.
        Index::new(space, max_total)?;
        if is_quick(space, max_total) {
            return Ok(None);
        }
        let reason = found.as_ref().map_or("there is no table".into(), |table| {
            format!("{} holds {} up to total {}", dir.display(), table.space(), table.max_total())
        });
        let target = match global.table_flag() {
            _ if found.is_some_and(|table| table.space() != space || table.is_compact()) => {
                " --table NEW_DIR".into()
            }
            Some(dir) => format!(" --table '{}'", dir.display()),
            None => String::new(),
        };
        let command = format!("spicy-nim generate --max-total {max_total}{}{target}", space.flags());
        Err(Error::out_of_reach(format!("{reason}, and this space is too large for a temporary one"))
            .advise(format!("run `{command}` first, or narrow it with --bland-rows and --spicy-rows")))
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

/// Shows the temporary table's progress, then the scan's.
fn progress(prints_early: bool) -> Listener {
    let state = Mutex::new((None, 0));
    Arc::new(move |step| {
        let (shown, generated) = &mut *state.lock().expect("showing progress does not panic");
        match step {
            Step::Generated { done, all } => {
                let progress = shown.get_or_insert_with(|| Progress::new(all, "bit"));
                progress.add(done.saturating_sub(*generated), "temporary table");
                *generated = done.max(*generated);
            }
            Step::Started { pairs } => *shown = (!prints_early).then(|| Progress::new(pairs, " positions")),
            Step::Scanned { pairs, total } => {
                shown.iter().for_each(|progress| progress.add(pairs, &format!("total {total}")));
            }
            Step::Ended => *shown = None,
        }
    })
}
