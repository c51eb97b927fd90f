//! A directed graph whose vertices have names.

use indexmap::IndexSet;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use crate::error::{Error, Result};

const MAX_VERTICES: usize = 20_000_000;
const MAX_EDGES: usize = 50_000_000;

/// A game in which the players take turns to move one token along an edge.
///
/// ```
/// use spicy_nim::{Graph, Outcome};
///
/// let mut graph = Graph::new();
/// graph.add_edge("start", "middle")?;
/// graph.add_edge("middle", "end")?;
/// let kernel = graph.kernel()?;
/// let null = kernel.vertices().filter(|vertex| vertex.outcome == Outcome::Null);
/// assert_eq!(null.map(|vertex| vertex.name).collect::<Vec<_>>(), ["start", "end"]);
/// # Ok::<(), spicy_nim::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The name of each vertex of `moves`, at its index.
    names: IndexSet<Box<str>, FxBuildHasher>,
    pub(super) moves: DiGraph<(), ()>,
}

/// What a [`GraphReader`](crate::GraphReader) made of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedGraph {
    /// The graph.
    pub graph: Graph,
    /// Which rows were passed over as a title, or as a header without the usual headings. A doubt is never among
    /// these: it is an error.
    pub remarks: Vec<String>,
}

impl Graph {
    /// A graph with no vertex.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex, unless there is one of that name. Fails past 20 million vertices.
    pub fn add_vertex(&mut self, name: &str) -> Result<()> {
        self.vertex(name).map(drop)
    }

    /// Adds a move, and its ends if they are new. Fails past 50 million edges.
    pub fn add_edge(&mut self, from: &str, to: &str) -> Result<()> {
        let from = self.vertex(from)?;
        let to = self.vertex(to)?;
        self.join(&[from], &[to])
    }

    pub(super) fn vertex(&mut self, name: &str) -> Result<NodeIndex> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        if self.names.len() == MAX_VERTICES {
            return Err(Error::input(format!("a graph may have at most {MAX_VERTICES} vertices")));
        }
        self.names.insert(name.into());
        Ok(self.moves.add_node(()))
    }

    /// Adds an edge from each of `tails` to each of `heads`.
    pub(super) fn join(&mut self, tails: &[NodeIndex], heads: &[NodeIndex]) -> Result<()> {
        if tails.len().saturating_mul(heads.len()) > MAX_EDGES - self.moves.edge_count() {
            return Err(Error::input(format!("a graph may have at most {MAX_EDGES} edges")));
        }
        for (&tail, &head) in itertools::iproduct!(tails, heads) {
            self.moves.add_edge(tail, head, ());
        }
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Option<NodeIndex> {
        self.names.get_index_of(name).map(NodeIndex::new)
    }

    pub(super) fn name(&self, vertex: NodeIndex) -> &str {
        &self.names[vertex.index()]
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    pub(super) fn has_moves(&self, vertex: NodeIndex) -> bool {
        self.moves.first_edge(vertex, Direction::Outgoing).is_some()
    }

    /// Whether some move leads to a vertex.
    pub(super) fn is_reached(&self, vertex: NodeIndex) -> bool {
        self.moves.first_edge(vertex, Direction::Incoming).is_some()
    }

    /// The number of edges at the vertex of this name, counted up to 2.
    pub(super) fn degree(&self, name: &str) -> usize {
        self.find(name).map_or(0, |vertex| self.moves.neighbors_undirected(vertex).take(2).count())
    }

    /// The graph less a few vertices and their edges. The others keep their order.
    pub(super) fn without(mut self, dropped: &[NodeIndex]) -> Self {
        if !dropped.is_empty() {
            self.moves =
                self.moves.filter_map(|at, ()| (!dropped.contains(&at)).then_some(()), |_, ()| Some(()));
            let mut indices = (0..).map(NodeIndex::new);
            self.names.retain(|_| indices.next().is_some_and(|at| !dropped.contains(&at)));
        }
        self
    }
}
