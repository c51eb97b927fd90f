//! The `stats` command.

use clap::ValueEnum;
use itertools::Itertools;

use super::verify::audit;
use crate::cli::aligned::print_aligned;
use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Records, print_bfile};
use crate::cli::picture::PictureArgs;
use crate::cli::status::Status;
use crate::error::{Error, Result};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// A row for each total, or for each pair of bland and spicy totals
    #[arg(long, value_enum, default_value = "total")]
    by: By,
    /// Add each total's fingerprint: a hash of its null cold positions, the same in every format
    #[arg(long)]
    fingerprint: bool,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Total,
    Sides,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if args.fingerprint && matches!(args.by, By::Sides) {
        return Err(Error::input("only a whole total has a fingerprint; leave out --by sides"));
    }
    if global.format == Format::Bfile && matches!(args.by, By::Sides) {
        return Err(Error::input("a b-file has one index").advise("leave out --by sides"));
    }
    if global.format == Format::Bfile && args.fingerprint {
        return Err(Error::input("a b-file has one value").advise("leave out --fingerprint"));
    }
    let picture = args.picture.wanted()?;
    let table = Table::open(global.table_dir())?;
    table.check_footers()?;
    if let Some(wanted) = picture {
        wanted.save(&wanted.picture.of_census(&table)?)?;
    }
    match args.by {
        By::Total if global.format == Format::Bfile => {
            print_bfile(table.census()?.into_iter().map(|row| (row.total, row.cold_null)))?;
        }
        By::Total => {
            let rows = table
                .census()?
                .into_iter()
                .map(|row| [row.total.into(), row.positions, row.cold_null, row.hot_null]);
            let fingerprints = args.fingerprint.then(|| audit().fingerprints(&table)).transpose()?;
            let names = ["total", "positions", "cold_null", "hot_null"];
            print(names, &rows.collect_vec(), fingerprints.as_deref(), global.format)?;
        }
        By::Sides => {
            let rows = table.census_by_sides()?.into_iter();
            let rows = rows
                .map(|row| [row.bland.into(), row.spicy.into(), row.positions, row.cold_null, row.hot_null]);
            print(
                ["bland", "spicy", "positions", "cold_null", "hot_null"],
                &rows.collect_vec(),
                None,
                global.format,
            )?;
        }
    }
    Ok(Status::Done)
}

fn print<const N: usize>(
    names: [&str; N],
    rows: &[[u128; N]],
    fingerprints: Option<&[u64]>,
    format: Format,
) -> Result<()> {
    let names = names.into_iter().chain(fingerprints.map(|_| "fingerprint")).collect_vec();
    let fingerprint = |row: usize| fingerprints.map(|all| format!("{:016x}", all[row]));
    if let Some(mut records) = Records::start(format, &names)? {
        for (at, row) in rows.iter().enumerate() {
            let fingerprint = fingerprint(at);
            let mut fields: Vec<_> = row
                .iter()
                .map(|&count| count.try_into().map(Field::Number))
                .try_collect()
                .map_err(|_| Error::out_of_reach("a count is past 127 bits; --format text shows it"))?;
            fields.extend(fingerprint.as_deref().map(Field::Text));
            records.write(&fields)?;
        }
        return records.flush();
    }
    let header = names.iter().map(|name| name.replace('_', " ")).collect();
    let line =
        |(at, row): (usize, &[u128; N])| row.iter().map(u128::to_string).chain(fingerprint(at)).collect();
    print_aligned(std::iter::once(header).chain(rows.iter().enumerate().map(line)))
}
