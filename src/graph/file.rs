//! Graph files: their text, and which language it is in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, ErrorKind, Result};
use crate::graph::{Graph, Header, dot_reader, edge_list};

const MAX_BYTES: u64 = 1 << 30;

/// A graph, and the number of the line that was passed over as the header of an edge list.
pub(crate) struct Loaded {
    pub graph: Graph,
    pub header_line: Option<usize>,
}

impl Graph {
    /// Reads a file of DOT, or of one `FROM TO` edge a line.
    ///
    /// The two names are split by spaces, a tab, a comma, a semicolon or `->`, and may be quoted. A header
    /// row, blank lines and `#` comments are passed over.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::load_file(path.as_ref(), Header::Detect)?.graph)
    }

    pub(crate) fn load_file(path: &Path, header: Header) -> Result<Loaded> {
        let file = File::open(path).map_err(read_error);
        file.and_then(|file| Self::load(file, header)).map_err(|error| error.at(path))
    }

    pub(crate) fn load(source: impl Read, header: Header) -> Result<Loaded> {
        let mut text = String::new();
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        if decoder.take(MAX_BYTES + 1).read_to_string(&mut text).map_err(read_error)? as u64 > MAX_BYTES {
            return Err(Error::input("a graph file may hold at most 1 GiB"));
        }
        if text.contains('\0') {
            return Err(Error::input("this is not a text file; save it as UTF-8"));
        }
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        let loaded = if is_dot(&text) {
            Loaded { graph: dot_reader::parse(&text)?, header_line: None }
        } else {
            edge_list::parse(&text, header)?
        };
        if loaded.graph.moves.node_count() == 0 {
            return Err(Error::input("the graph is empty; give one FROM TO edge a line, or DOT"));
        }
        Ok(loaded)
    }
}

fn read_error(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::InvalidData => Error::input("the text is not UTF-8; save it as UTF-8"),
        io::ErrorKind::NotFound | io::ErrorKind::IsADirectory => Error::input(cause.to_string()),
        _ => Error::new(ErrorKind::Io, cause.to_string()),
    }
}

/// Whether the text opens as DOT does. A vertex of an edge list may be called `graph`, hence the brace.
fn is_dot(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !edge_list::is_comment(line));
    first.is_some_and(|line| {
        let word = line.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default().to_lowercase();
        line.starts_with("/*") || (["digraph", "graph", "strict"].contains(&&*word) && text.contains('{'))
    })
}
