//! Solving graphs, for `spicy_nim/_graph.py`.

use std::path::PathBuf;

use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;

use super::calls::{Threads, watch};
use super::errors::exception;
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::graph::{Graph, GraphReader};
use crate::interrupt::Interrupt;

/// Each vertex's name, whether it is null, and its Grundy value.
type Vertices = Vec<(String, bool, Option<u32>)>;

fn solve(graph: &Graph, misere: bool) -> Result<Vertices> {
    let kernel = if misere { graph.misere_kernel()? } else { graph.kernel()? };
    Ok(kernel
        .vertices()
        .map(|vertex| (vertex.name.into(), vertex.outcome == Outcome::Null, vertex.grundy))
        .collect())
}

/// Solves the graph in which the vertex of each name has moves to the vertices with the indexes beside it.
#[pyfunction]
pub(super) fn solve_graph(
    py: Python<'_>,
    names: Vec<String>,
    moves: Vec<Vec<usize>>,
    misere: bool,
) -> PyResult<Vertices> {
    let interrupt = Interrupt::new();
    let work = || {
        let mut graph = Graph::new();
        names.iter().try_for_each(|name| graph.add_vertex(name))?;
        for (from, results) in names.iter().zip(&moves) {
            interrupt.check()?;
            results.iter().try_for_each(|&to| graph.add_edge(from, &names[to]))?;
        }
        solve(&graph, misere)
    };
    watch(py, Threads::One, &interrupt, work)?.map_err(exception)
}

/// How a file is to be read: the keywords of `kernel`, in a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct FileOptions {
    header: Option<bool>,
    weighted: bool,
    adjacency: bool,
    missing: Vec<String>,
    as_written: bool,
    encoding: Option<String>,
}

impl FileOptions {
    fn reader(&self) -> Result<GraphReader> {
        let mut reader = self.missing.iter().fold(GraphReader::new(), |reader, word| reader.missing(word));
        if let Some(is_there) = self.header {
            reader = reader.header(is_there);
        }
        if self.as_written {
            reader = reader.as_written();
        }
        reader = match (self.weighted, self.adjacency) {
            (true, true) => return Err(Error::input("give weighted or adjacency, not both")),
            (true, false) => reader.weighted(),
            (false, true) => reader.adjacency(),
            (false, false) => reader,
        };
        match &self.encoding {
            Some(name) => reader.encoding(name),
            None => Ok(reader),
        }
    }
}

/// Solves the graph in a file of DOT or of edges.
#[pyfunction]
pub(super) fn solve_graph_file(
    py: Python<'_>,
    path: PathBuf,
    misere: bool,
    options: FileOptions,
) -> PyResult<Vertices> {
    if !path.try_exists()? {
        return Err(PyFileNotFoundError::new_err(format!("{}: there is no such file", path.display())));
    }
    py.detach(|| solve(&options.reader()?.read_file(path)?.graph, misere)).map_err(exception)
}
