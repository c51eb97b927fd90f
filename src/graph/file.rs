//! Graph files: their text, and which language it is in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, ErrorKind, Result};
use crate::graph::edge_dialect::{Extras, Header};
use crate::graph::named::{Graph, Loaded};
use crate::graph::{dot_reader, edge_list};
use crate::remedy::Remedy;

const MAX_BYTES: u64 = 1 << 30;

/// What the user has said of a file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    /// A byte-order mark overrules it.
    pub encoding: Option<&'static Encoding>,
    pub header: Header,
    pub extras: Extras,
}

impl Graph {
    /// Reads a file of DOT, or of one `FROM TO` edge a line.
    ///
    /// The two names are split by spaces, a tab, a comma, a semicolon or `->`, and may be quoted. A header
    /// row, weights, blank lines and comments are passed over. A file that could mean two graphs is refused.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::load_file(path.as_ref(), Hints::default())?.graph)
    }

    pub(crate) fn load_file(path: &Path, hints: Hints) -> Result<Loaded> {
        let file = File::open(path).map_err(read_error);
        file.and_then(|file| Self::load(file, hints)).map_err(|error| error.at(path))
    }

    pub(crate) fn load(source: impl Read, hints: Hints) -> Result<Loaded> {
        let mut bytes = Vec::new();
        if source.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(read_error)? as u64 > MAX_BYTES {
            return Err(Error::input("a graph file may hold at most 1 GiB"));
        }
        let (mut text, encoding, is_malformed) = hints.encoding.unwrap_or(UTF_8).decode(&bytes);
        if is_malformed || text.contains('\0') {
            return Err(Error::input(format!("this is not text in {}", encoding.name()))
                .mended_by(Remedy::NameEncoding));
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let text = without_fence(&text);
        let loaded = if dot_reader::is_dot(text) {
            dot_reader::parse(text)
        } else {
            edge_list::parse(text, hints.header, hints.extras)
        }?;
        if loaded.graph.moves.node_count() == 0 {
            return Err(Error::input("the graph is empty; give one FROM TO edge a line, or DOT"));
        }
        Ok(loaded)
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
