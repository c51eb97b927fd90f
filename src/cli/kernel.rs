//! The `kernel` command.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use same_file::Handle;

use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Records, TextOut};
use crate::cli::positions::RulesArgs;
use crate::cli::save::{FileKind, is_file_at, save};
use crate::cli::status::{Status, note};
use crate::error::{Error, Result};
use crate::game::{Outcome, Position};
use crate::graph::{Graph, GraphReader, Kernel, LoadedGraph};

/// Longer names stick out of their column, and do not widen every line.
const WIDEST_COLUMN: usize = 40;

#[derive(Subcommand)]
pub enum Command {
    /// Find the null vertices and Grundy values of an acyclic graph
    #[command(after_help = "Examples:
  spicy-nim kernel edges.csv --dot marked.dot
  spicy-nim kernel --position '1,2;2' --dot - | dot -Tpng -o game.png")]
    Kernel(KernelArgs),
}

#[derive(Args)]
pub struct KernelArgs {
    /// One FROM TO edge a line, or DOT; `-` reads stdin
    #[arg(
        required_unless_present_any = ["position", "game"],
        conflicts_with_all = ["position", "game", "take", "no_repeat"]
    )]
    file: Option<PathBuf>,
    /// In place of a file, the graph of this small position's own game
    #[arg(long, value_name = "POSITION", conflicts_with_all = ["header", "no_header"])]
    position: Option<String>,
    /// Write the graph as DOT with its kernel marked; `-` prints it in place of the results
    #[arg(long, value_name = "F")]
    dot: Option<PathBuf>,
    /// The edge list's first row names its columns [default: detected]
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The edge list's first row is an edge
    #[arg(long)]
    no_header: bool,
    /// The cells after FROM and TO are weights or other data [default: detected]
    #[arg(long, conflicts_with_all = ["adjacency", "position", "game"])]
    weighted: bool,
    /// Each line is a vertex, then all the vertices that it has a move to
    #[arg(long, conflicts_with_all = ["position", "game"])]
    adjacency: bool,
    /// A TO of this word, such as NA, means that FROM has no move there; may be repeated
    #[arg(long, value_name = "WORD", allow_hyphen_values = true, conflicts_with_all = ["position", "game"])]
    missing: Vec<String>,
    /// Take names and edges as they stand, in the place of refusing a doubt
    #[arg(long, conflicts_with_all = ["position", "game"])]
    as_written: bool,
    /// The file's text encoding, such as latin1, if it is not UTF-8 and has no byte-order mark
    #[arg(long, value_name = "NAME", conflicts_with_all = ["position", "game"])]
    encoding: Option<String>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        let Self::Kernel(args) = self;
        let rules = args.rules.rules()?;
        let graph = match &args.file {
            Some(path) => args.read(path)?,
            None => Graph::of_game(&args.rules.position_or_start(args.position.as_deref())?, &rules)
                .map_err(|error| error.advise("`lookup` and `explain` reach much further"))?,
        };
        let kernel = if rules.is_misere() { graph.misere_kernel() } else { graph.kernel() }?;
        match &args.dot {
            Some(path) if is_standard(path) => print_dot(&kernel)?,
            Some(path) => {
                save(path, FileKind::DOT, |out| {
                    check_fit_for(out.get_ref().file(), &kernel).map_err(io::Error::other)?;
                    kernel.write_dot(out)
                })?;
                print(&kernel, global.format)?;
            }
            None => print(&kernel, global.format)?,
        }
        Ok(Status::Done)
    }
}

impl KernelArgs {
    fn read(&self, path: &Path) -> Result<Graph> {
        if let Some(dot) = self.dot.as_deref().filter(|dot| !is_standard(dot) && is_read_from(path, dot)) {
            return Err(
                Error::input("--dot would overwrite the graph that is read; name another file").at(dot)
            );
        }
        if !path.exists() && path.to_str().is_some_and(|text| text.parse::<Position>().is_ok()) {
            return Err(Error::input("no such file; for the graph of a position, use --position").at(path));
        }
        let mut reader = self.missing.iter().fold(GraphReader::new(), |reader, word| reader.missing(word));
        if self.as_written {
            reader = reader.as_written();
        }
        if let Some(name) = &self.encoding {
            reader = reader.encoding(name)?;
        }
        if self.header || self.no_header {
            reader = reader.header(self.header);
        }
        if self.weighted {
            reader = reader.weighted();
        } else if self.adjacency {
            reader = reader.adjacency();
        }
        let LoadedGraph { graph, remarks } =
            if is_standard(path) { reader.read(io::stdin()) } else { reader.read_file(path) }?;
        remarks.into_iter().for_each(note);
        Ok(graph)
    }
}

/// A terminal would obey the control characters in a name. Only text output has none.
fn check_fit_for(out: &impl IsTerminal, kernel: &Kernel) -> Result<()> {
    let is_command = |c: char| c.is_control() && !matches!(c, '\t' | '\n');
    if out.is_terminal()
        && let Some(vertex) = kernel.vertices().find(|vertex| vertex.name.contains(is_command))
    {
        let problem = format!("the name {:?} holds a control character", vertex.name);
        return Err(Error::input(problem).advise("send this output to a file, and not to a terminal"));
    }
    Ok(())
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether the input, which may be stdin, is this very file.
fn is_read_from(input: &Path, file: &Path) -> bool {
    if is_standard(input) {
        Handle::stdin().is_ok_and(|stdin| is_file_at(&stdin, file))
    } else {
        input.is_file() && Handle::from_path(input).is_ok_and(|input| is_file_at(&input, file))
    }
}

fn print_dot(kernel: &Kernel) -> Result<()> {
    check_fit_for(&io::stdout(), kernel)?;
    let mut out = TextOut::unstyled();
    out.write_with(|out| kernel.write_dot(out))?;
    out.flush()
}

fn print(kernel: &Kernel, format: Format) -> Result<()> {
    if format != Format::Text {
        check_fit_for(&io::stdout(), kernel)?;
    }
    let Some(mut records) = Records::start(format, &["vertex", "outcome", "grundy"])? else {
        return print_text(kernel);
    };
    for vertex in kernel.vertices() {
        records.write(&[
            Field::Text(vertex.name),
            Field::Text(vertex.outcome.letter()),
            vertex.grundy.map_or(Field::Missing, |value| Field::Number(value.into())),
        ])?;
    }
    records.flush()
}

fn print_text(kernel: &Kernel) -> Result<()> {
    let widths = kernel.vertices().map(|vertex| vertex.name.chars().count());
    let width = widths.max().unwrap_or(0).min(WIDEST_COLUMN);
    let mut out = TextOut::unstyled();
    let mut all = 0;
    let mut null = 0;
    for vertex in kernel.vertices() {
        let name = vertex.name.replace(char::is_control, " ");
        let outcome = vertex.outcome;
        match vertex.grundy {
            Some(value) => out.line(format_args!("{name:width$}  {outcome:8}  Grundy value {value}"))?,
            None => out.line(format_args!("{name:width$}  {outcome}"))?,
        }
        all += 1;
        null += usize::from(vertex.outcome == Outcome::Null);
    }
    out.line(format_args!(
        "The kernel has {null} of {all} {}.",
        if all == 1 { "vertex" } else { "vertices" }
    ))?;
    out.flush()
}
