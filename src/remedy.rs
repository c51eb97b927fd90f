//! What would get past an error, as data. The command line and Python each put it in their own words.

use std::fmt;
use std::path::PathBuf;

/// What would get past an [`Error`](crate::Error).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Allow more memory.
    MoreMemory {
        /// The smallest budget that would do: a whole number of MiB.
        least_bytes: u64,
    },
    /// The system refused memory that the budget allows.
    LessMemory,
    /// Make room on the disk, or ask for less.
    MoreDisk,
    /// Ask for a lower total.
    LowerTotal,
    /// Bound the rows, or ask for a lower total.
    NarrowerSpace,
    /// Name another directory, or generate a table in this one.
    MakeTable,
    /// Generate the table again, which computes what is missing or damaged.
    RepairTable,
    /// Remove the file, and then generate the table again.
    RemoveFile,
    /// Ask for the table's own space.
    KeepSpace,
    /// Ask for the table's own form.
    KeepForm,
    /// Finish the run that was stopped, or allow its checkpoint to be discarded.
    ResumeOrRestart {
        /// The total that the checkpoint is for.
        max_total: u32,
    },
    /// Use the table's rules, or no table.
    MatchRules {
        /// Whether the table is for misère play.
        misere: bool,
        /// Whether it is the limited takes that do not match.
        takes: bool,
    },
    /// Generate the oracle's table to a higher total.
    ExtendTable {
        /// The table's directory.
        dir: PathBuf,
        /// The total that it has.
        reached: u32,
        /// The total that is needed.
        max_total: u32,
    },
    /// Generate a new table.
    NewTable {
        /// The total that is needed.
        max_total: u32,
        /// Whether it is for misère play.
        misere: bool,
        /// If a table of all positions would be too large: the bland rows, the spicy rows, the longest bland row
        /// and the longest spicy row to bound it to.
        bounds: Option<[u32; 4]>,
        /// Whether the oracle has another table, whose directory will not do.
        has_other: bool,
    },
    /// Let the oracle use its solvers.
    AllowSolver,
    /// Say which encoding a file has, or save it as UTF-8.
    NameEncoding,
    /// Say whether an edge list has a header.
    ChooseHeader,
    /// Say whether what follows two names in an edge list is data or more moves.
    ChooseExtras,
    /// Say whether this name in a graph's file stands for no move.
    NameMissing(String),
    /// Mend a graph's file, or have it taken as written.
    TakeAsWritten,
    /// Give a variable of a pattern its range.
    GiveRange(String),
    /// List the values, rather than count by them.
    ListValues,
    /// Mend the cluster, or wait longer for its ranks.
    WaitLonger,
    /// Allow a prover more steps.
    MoreSteps,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MoreMemory { least_bytes } => {
                return write!(f, "the least that would do is {} MiB", least_bytes >> 20);
            }
            Self::LessMemory => "try a lower memory budget",
            Self::MoreDisk => "make room, or choose another directory or a lower total",
            Self::LowerTotal => "ask for a lower total",
            Self::NarrowerSpace => "ask for fewer rows, or a lower total",
            Self::MakeTable => "name another directory, or generate a table there",
            Self::RepairTable => "copy the table again, or generate it again in place",
            Self::RemoveFile => "if it stays unreadable, remove it and generate the table again",
            Self::KeepSpace => "leave out the bounds and misère play to extend it, or name another directory",
            Self::KeepForm => "extend it as it is, or make a compact copy",
            Self::ResumeOrRestart { max_total } => {
                return write!(f, "go on to total {max_total}, name another directory, or allow a restart");
            }
            Self::MatchRules { .. } => "use its rules, or no table",
            Self::ExtendTable { dir, reached, max_total } => {
                return write!(
                    f,
                    "the table in {} stops at total {reached}, and total {max_total} would reach it",
                    dir.display()
                );
            }
            Self::NewTable { max_total, bounds, .. } => {
                let bounded = if bounds.is_some() { ", bounded to its rows," } else { "" };
                return write!(f, "a table to total {max_total}{bounded} would reach it");
            }
            Self::AllowSolver => "a solver might",
            Self::NameEncoding => "save it as UTF-8",
            Self::ChooseHeader => "say which with `GraphReader::header`",
            Self::ChooseExtras => "say which with `GraphReader::weighted` or `adjacency`; or name the columns from and to in a header",
            Self::NameMissing(_) => "say which with `GraphReader::missing` or `as_written`",
            Self::TakeAsWritten => "`GraphReader::as_written` takes it as it stands",
            Self::GiveRange(_) => "give it one",
            Self::ListValues => "list them instead",
            Self::WaitLonger => "check its machine and the network",
            Self::MoreSteps => "allow more steps",
        })
    }
}
