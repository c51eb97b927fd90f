//! The `check` command.

use clap::Args;
use itertools::Itertools;

use super::scan::{LANGUAGE, ScanArgs};
use crate::cli::args::Global;
use crate::cli::output::{Field, Records, TextOut};
use crate::cli::status::Status;
use crate::error::Result;
use crate::study::Subject;

const EXAMPLES: &str = "\
Examples:
  spicy-nim check 'null == (sum(bland) == sum(spicy))' --where 'len(bland) == 1' --max-total 60
  spicy-nim check '!null || total % 2 == 0' --max-total 58 --first
  spicy-nim check 'null(bland + [4], spicy + [4]) == null' --max-total 24

The exit status is 4 if the claim is refuted.";

/// Test a claim on every position up to a total
#[derive(Args)]
#[command(after_help = format!("{LANGUAGE}\n\n{EXAMPLES}"))]
pub struct Check {
    /// What should be true of every position
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    claim: String,
    #[command(flatten)]
    scan: ScanArgs,
    /// Show at most K counterexamples
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    limit: u32,
    /// Stop after the first total that has a counterexample
    #[arg(long)]
    first: bool,
}

impl Check {
    pub fn run(self, global: &Global) -> Result<Status> {
        let claim = Subject::Position.condition(&self.claim)?;
        let scan = self.scan.with_table(self.scan.scan(false)?, std::slice::from_ref(&claim), global)?;
        let verdict = scan.check_expression(claim, self.limit as usize, self.first)?;
        let checked = self.scan.describe(verdict.checked, verdict.max_total)?;
        let counterexamples = verdict.counterexamples.iter().map(ToString::to_string).collect_vec();

        if let Some(mut records) = Records::start(global.format, &["checked", "failures", "counterexamples"])?
        {
            let [checked, failures] =
                [verdict.checked, verdict.failures].map(|count| Field::Number(count.into()));
            records.write(&[checked, failures, Field::List(&counterexamples)])?;
            records.flush()?;
        } else {
            let mut out = TextOut::new();
            out.line(format_args!("Checked {checked}."))?;
            match verdict.failures {
                0 => out.line("The claim holds for every one.")?,
                failures if counterexamples.is_empty() => out.line(format_args!("Refuted by {failures}."))?,
                failures => out.line(format_args!("Refuted by {failures}, smallest total first:"))?,
            }
            counterexamples.iter().try_for_each(|position| out.line(format_args!("  {position}")))?;
            let unshown = verdict.failures - counterexamples.len() as u64;
            if unshown > 0 && !counterexamples.is_empty() {
                out.line(format_args!("  and {unshown} more"))?;
            }
            out.flush()?;
        }
        Ok(if verdict.failures == 0 { Status::Done } else { Status::Refuted })
    }
}
