//! Graph files: their text, and which language it is in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, ErrorKind, Result};
use crate::graph::named::{Graph, LoadedGraph};
use crate::graph::options::{Extras, Options};
use crate::graph::{dot_reader, edges};
use crate::remedy::Remedy;

const MAX_BYTES: u64 = 1 << 30;

/// Reads graphs as [`Graph::read`] does, and is told what that would refuse as doubtful.
///
/// ```
/// let graph = spicy_nim::GraphReader::new().adjacency().read("a b c\nb c".as_bytes())?.graph;
/// assert_eq!(graph.kernel()?.vertices().next().unwrap().grundy, Some(2));
/// # Ok::<(), spicy_nim::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GraphReader {
    encoding: Option<&'static Encoding>,
    options: Options,
}

impl Graph {
    /// Reads a file of DOT, or of one `FROM TO` edge a line.
    ///
    /// The two names are split by spaces, a tab, a comma, a semicolon or `->`, and may be quoted. A header
    /// row, weights, blank lines and comments are passed over. A file that could mean two graphs is refused,
    /// and a [`GraphReader`] can be told which it is.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(GraphReader::new().read_file(path)?.graph)
    }
}

impl GraphReader {
    /// A reader that is told nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the text to be in this encoding, such as `latin1`, unless it has a byte-order mark.
    pub fn encoding(self, name: &str) -> Result<Self> {
        // The web's names, and Python's spellings of them, such as `latin-1`.
        let spellings = [name.to_owned(), name.replace('_', "-"), name.replace(['-', '_'], "")];
        match spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes())) {
            None => Err(Error::input(format!(
                "{name:?} is not an encoding such as latin1, windows-1250, macintosh, shift_jis or utf-16le"
            ))),
            encoding => Ok(Self { encoding, ..self }),
        }
    }

    /// Says whether the first row of an edge list names its columns.
    pub fn header(mut self, is_there: bool) -> Self {
        self.options.header = Some(is_there);
        self
    }

    /// Takes the cells after FROM and TO for weights or other data.
    pub fn weighted(mut self) -> Self {
        self.options.extras = Some(Extras::Data);
        self
    }

    /// Takes each line for a vertex, and then all the vertices that it has a move to.
    pub fn adjacency(mut self) -> Self {
        self.options.extras = Some(Extras::Moves);
        self
    }

    /// Takes a TO of this word, such as `NA`, to mean that FROM has no move there. Each call adds a word.
    pub fn missing(mut self, word: &str) -> Self {
        self.options.missing.push(word.to_owned());
        self
    }

    /// Takes names and edges as they stand, in the place of refusing a doubt.
    pub fn as_written(mut self) -> Self {
        self.options.as_written = true;
        self
    }

    /// Reads a file of at most 1 GiB. An error names it.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<LoadedGraph> {
        let file = File::open(&path).map_err(read_error);
        file.and_then(|file| self.read(file)).map_err(|error| error.at(path.as_ref()))
    }

    /// Reads the same from elsewhere.
    pub fn read(&self, source: impl Read) -> Result<LoadedGraph> {
        let mut bytes = Vec::new();
        if source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(read_error)? as u64 > MAX_BYTES {
            return Err(Error::input("a graph file may hold at most 1 GiB"));
        }
        let (mut text, encoding, is_malformed) = self.encoding.unwrap_or(UTF_8).decode(&bytes);
        if is_malformed || text.contains('\0') {
            return Err(Error::input(format!("this is not text in {}", encoding.name()))
                .mended_by(Remedy::NameEncoding));
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let text = without_fence(&text);
        let (draft, remark) = if dot_reader::is_dot(text) {
            (dot_reader::parse(text, &self.options)?, None)
        } else {
            edges::parse(text, &self.options)?
        };
        let graph = draft.finish(&self.options)?;
        if graph.moves.node_count() == 0 {
            return Err(Error::input("the graph is empty; give one FROM TO edge a line, or DOT"));
        }
        Ok(LoadedGraph { graph, remarks: Vec::from_iter(remark) })
    }
}

/// The inside of a block of Markdown, with its lines at the numbers that they had.
fn without_fence(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inside.and_then(|inside| Some(&inside[inside.find('\n')?..])).unwrap_or(text)
}

fn read_error(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::IsADirectory => Error::input(cause.to_string()),
        _ => Error::new(ErrorKind::Io, cause.to_string()),
    }
}
