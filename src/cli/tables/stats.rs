//! The `stats` command.

use clap::ValueEnum;
use itertools::Itertools;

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
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Total,
    Sides,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    if global.format == Format::Bfile && matches!(args.by, By::Sides) {
        return Err(Error::input("a b-file has one index").advise("leave out --by sides"));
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
            print(["total", "positions", "cold_null", "hot_null"], &rows.collect_vec(), global.format)?;
        }
        By::Sides => {
            let rows = table.census_by_sides()?.into_iter();
            let rows = rows
                .map(|row| [row.bland.into(), row.spicy.into(), row.positions, row.cold_null, row.hot_null]);
            print(
                ["bland", "spicy", "positions", "cold_null", "hot_null"],
                &rows.collect_vec(),
                global.format,
            )?;
        }
    }
    Ok(Status::Done)
}

fn print<const N: usize>(names: [&str; N], rows: &[[u128; N]], format: Format) -> Result<()> {
    if let Some(mut records) = Records::start(format, &names)? {
        for row in rows {
            let fields: Vec<_> =
                row.iter()
                    .map(|&count| count.try_into().map(Field::Number))
                    .try_collect()
                    .map_err(|_| Error::out_of_reach("a count is past 127 bits; --format text shows it"))?;
            records.write(&fields)?;
        }
        return records.flush();
    }
    let header = names.map(|name| name.replace('_', " ")).into();
    print_aligned(
        std::iter::once(header).chain(rows.iter().map(|row| row.map(|count| count.to_string()).into())),
    )
}
