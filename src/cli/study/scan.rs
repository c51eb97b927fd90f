//! What `list` and `check` share: the flags that choose positions, the table behind them, and progress.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use clap::Args;

use crate::cli::advice::{space_flags, table_flag};
use crate::cli::args::{Global, SpaceArgs};
use crate::cli::progress::Progress;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::note;
use crate::error::{Error, Result};
use crate::game::{Heat, Rules, amounts};
use crate::rank::{Layout, Space};
use crate::study::{Expression, Scan, ScanEvent, holds, is_quick};
use crate::table::Table;

pub const LANGUAGE: &str = "\
Expressions:
  null, grundy              the outcome, and the Grundy value
  remoteness, wins, total   the moves that are left, the winning moves, the sticks
  bland, spicy              the rows, in printed order
  bland[0], spicy[-1]       one row, or 0 past the end; also spicy == [3,1]
  bland + [4], [5] * 3      rows added and repeated; bland - [1] takes one out
  null(B, S)                of the position with those rows; likewise hot_null,
                            misere_null, and completion for the row that it lacks
  sum len xor min max abs   sum(bland), sum(bland, r -> r / 2), min(a, b), abs(a)
  all any count filter      all(spicy, r -> r % 2 == 0)
  + - * / % ^ & | << >>     as in Python: ^ is XOR, and / rounds down
  == != < <= > >= ! && ||   or in words: not, and, or
  if c then a else b, let x = a in b";

#[derive(Args)]
pub struct ScanArgs {
    /// Go through the positions of at most N sticks
    #[arg(long, value_name = "N")]
    max_total: u32,
    /// Leave out those of fewer than N sticks
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_total: u32,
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
    /// The amounts that a move may take, such as 1-3 or 2,3,5 [default: any]
    #[arg(long, value_name = "AMOUNTS", value_delimiter = ',', value_parser = amounts)]
    take: Vec<RangeInclusive<u64>>,
    /// No row may be played twice running
    #[arg(long)]
    no_repeat: bool,
    /// Use T threads [default: one a core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ScanArgs {
    /// `prints_early` says that results go to the terminal during the scan, where a bar would garble them.
    pub fn scan(&self, prints_early: bool) -> Result<Scan> {
        let mut scan = Scan::without_table(self.max_total)
            .min_total(self.min_total)
            .space(self.space())
            .moves(&self.rules()?, self.no_repeat)
            .heat(if self.hot { Heat::Hot } else { Heat::Cold })
            .interrupt(interrupt_on_signal())
            .listener(progress(prints_early));
        if self.reduced {
            scan = scan.reduced();
        }
        if let Some(threads) = self.threads {
            scan = scan.threads(threads.into());
        }
        self.filters.iter().try_fold(scan, |scan, filter| scan.filter(filter))
    }

    fn space(&self) -> Space {
        self.space.space(self.misere)
    }

    fn rules(&self) -> Result<Rules> {
        let rules = if self.misere { Rules::default().misere() } else { Rules::default() };
        if self.take.is_empty() { Ok(rules) } else { rules.take(self.take.iter().cloned().flatten()) }
    }

    /// Gives the scan the table at hand, if a pass with these outputs needs one and a temporary one will not do
    /// better. A table that `--table` names must be for the rules, even if it is not read.
    pub fn with_table(&self, scan: Scan, outputs: &[Expression], global: &Global) -> Result<Scan> {
        let is_needed = scan.needs_table(outputs);
        let is_named = global.table_flag().is_some();
        let asks = scan.asks(outputs);
        let found = if is_needed || is_named || asks { global.optional_table()? } else { None };
        if let Some(table) = found.as_ref().filter(|_| is_named) {
            table.check_rules(&self.rules()?)?;
        }
        let found = found.map(Arc::new);
        let scan = found.clone().filter(|_| asks).into_iter().fold(scan, Scan::consulting);
        let table = if is_needed { self.choose(found, global)? } else { None };
        Ok(table.into_iter().fold(scan, Scan::reading))
    }

    /// Gives `None` where a temporary table will do.
    fn choose(&self, mut found: Option<Arc<Table>>, global: &Global) -> Result<Option<Arc<Table>>> {
        let space = self.space();
        let max_total = self.max_total;
        let dir = global.table_dir();
        if let Some(table) = found.take_if(|table| holds(table, space, max_total)) {
            if self.hot && table.is_compact() && !is_quick(space, max_total) {
                note(format_args!(
                    "{} is compact, and much slower than a full table to scan for hot positions.",
                    dir.display()
                ));
            }
            return Ok(Some(table));
        }
        // Refuses what no table can hold, before `generate` is advised.
        Layout::new(space, max_total)?;
        if is_quick(space, max_total) {
            return Ok(None);
        }
        let reason = found.as_ref().map_or("there is no table".into(), |table| {
            format!("{} holds {} up to total {}", dir.display(), table.space(), table.max_total())
        });
        let target = match global.table_flag() {
            _ if found.is_some_and(|table| table.space() != space) => " --table NEW_DIR".into(),
            Some(dir) => table_flag(dir),
            None => String::new(),
        };
        let command = format!("spicy-nim generate --max-total {max_total}{}{target}", space_flags(space));
        Err(Error::out_of_reach(format!("{reason}, and this space is too large for a temporary one"))
            .advise(format!("run `{command}` first, or narrow it with --bland-rows and --spicy-rows")))
    }

    /// The positions in words, such as "cold positions of spicy nim, up to total 24".
    pub fn describe(&self, count: u64, max_total: u32) -> Result<String> {
        let heat = if self.hot { "hot" } else { "cold" };
        let plural = if count == 1 { "" } else { "s" };
        let mut text =
            format!("{count} {heat} position{plural} of {}, up to total {max_total}", self.space());
        if self.min_total > 0 {
            text += &format!(", from total {}", self.min_total);
        }
        if !self.take.is_empty() {
            text += &format!(", taking {}", self.rules()?.takes_in_words());
        }
        if self.no_repeat {
            text += ", with no row played twice running";
        }
        if self.reduced {
            text += ", with no row length on both sides";
        }
        if !self.filters.is_empty() {
            text += &format!(", where {}", self.filters.join(" and where "));
        }
        Ok(text)
    }
}

/// Shows the progress of the temporary table or the solver, then the scan's.
fn progress(prints_early: bool) -> impl Fn(ScanEvent) {
    let state = Mutex::new((None, 0));
    move |event| {
        let (shown, prepared) = &mut *state.lock().expect("showing progress does not panic");
        let mut prepare = |done: u64, total, unit, doing| {
            shown
                .get_or_insert_with(|| Progress::new(total, unit))
                .add(done.saturating_sub(*prepared), doing);
            *prepared = done.max(*prepared);
        };
        match event {
            ScanEvent::Generated { done, total } => prepare(2 * done, 2 * total, "bit", "temporary table"),
            ScanEvent::Solved { done, total } => prepare(done, total, " states", "solving"),
            ScanEvent::Started { positions } => {
                *shown = (!prints_early).then(|| Progress::new(positions, " positions"))
            }
            ScanEvent::Scanned { positions, reached_total } => {
                shown.iter().for_each(|progress| progress.add(positions, &format!("total {reached_total}")));
            }
            ScanEvent::Ended => (*shown, *prepared) = (None, 0),
        }
    }
}
