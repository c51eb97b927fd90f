//! What must hold of the readers for any input. They are compiled in from their source, since the rest of the
//! crate is slow to build with instruments.
#![allow(dead_code, unexpected_cfgs, unused_imports)]

#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/game/mod.rs"]
mod game;
#[path = "../../src/graph/mod.rs"]
mod graph;
#[path = "../../src/remedy.rs"]
mod remedy;

use error::{Error, ErrorKind};
use game::{Position, PositionFile};
use graph::GraphReader;

/// A file is refused as bad input, or it has a graph that comes back unchanged from the DOT written for it.
pub fn check_graph(file: &[u8], flags: u8) {
    let mut reader = GraphReader::new();
    reader = match flags % 3 {
        0 => reader,
        choice => reader.header(choice == 1),
    };
    reader = match flags / 3 % 3 {
        0 => reader,
        1 => reader.weighted(),
        _ => reader.adjacency(),
    };
    reader = match flags / 9 % 3 {
        0 => reader,
        1 => reader.missing("NA"),
        _ => reader.as_written(),
    };
    let as_dot = |file: &[u8], reader: GraphReader| {
        let mut dot = Vec::new();
        reader.read(file)?.graph.kernel()?.write_dot(&mut dot).unwrap();
        Ok::<_, Error>(dot)
    };
    match as_dot(file, reader) {
        Ok(dot) => assert!(as_dot(&dot, GraphReader::new().as_written()).unwrap() == dot),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Input),
    }
}

/// Entries come in the order of their lines, and each is bad input or a position that reads back as itself.
pub fn check_positions(file: &[u8]) {
    let mut last = 0;
    for entry in PositionFile::new(file).map_while(Result::ok) {
        assert!(std::mem::replace(&mut last, entry.line) < entry.line);
        match entry.text.and_then(|text| text.parse::<Position>()) {
            Ok(position) => assert_eq!(position.to_string().parse::<Position>().unwrap(), position),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Input),
        }
    }
}
