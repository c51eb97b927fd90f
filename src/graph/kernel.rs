//! Outcomes and Grundy values of all vertices, in one pass from the sinks up. Nothing recurses.

use itertools::Itertools;
use petgraph::algo::{astar, kosaraju_scc, toposort};
use petgraph::graph::NodeIndex;

use crate::error::{Error, Result};
use crate::game::{Mex, Outcome};
use crate::graph::named::Graph;

/// A longer cycle is shown by its two ends.
const LONGEST_CYCLE_SHOWN: usize = 40;

/// A solved [`Graph`]. Its null vertices are the graph's kernel.
#[derive(Clone, Debug)]
pub struct Kernel<'a> {
    pub(super) graph: &'a Graph,
    /// Zero for a null vertex. In normal play, the Grundy value.
    values: Vec<u32>,
    misere: bool,
}

/// What is known of one vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vertex<'a> {
    /// The name that it was given.
    pub name: &'a str,
    /// Who wins when the token is here.
    pub outcome: Outcome,
    /// Its Grundy value. There is none in misère play.
    pub grundy: Option<u32>,
}

impl<'a> Kernel<'a> {
    /// Every vertex, in the order in which they were first named.
    pub fn vertices(&self) -> impl Iterator<Item = Vertex<'a>> {
        self.graph.moves.node_indices().map(|index| self.vertex(index))
    }

    pub(super) fn vertex(&self, index: NodeIndex) -> Vertex<'a> {
        let value = self.values[index.index()];
        Vertex {
            name: self.graph.name(index),
            outcome: Outcome::null_if(value == 0),
            grundy: (!self.misere).then_some(value),
        }
    }
}

impl Graph {
    /// Solves the game in which the player who cannot move loses. A cycle is an error that shows it.
    pub fn kernel(&self) -> Result<Kernel<'_>> {
        self.solve(false)
    }

    /// Solves the game in which the player who cannot move wins. A cycle is an error that shows it.
    pub fn misere_kernel(&self) -> Result<Kernel<'_>> {
        self.solve(true)
    }

    fn solve(&self, misere: bool) -> Result<Kernel<'_>> {
        let order = toposort(&self.moves, None).map_err(|_| self.cycle_error())?;
        let mut values = vec![0; order.len()];
        let mut mex = Mex::default();
        for &vertex in order.iter().rev() {
            let mut stuck = true;
            for next in self.moves.neighbors(vertex) {
                mex.see(values[next.index()] as usize);
                stuck = false;
            }
            let least_missing = mex.finish();
            values[vertex.index()] = if misere && stuck { 1 } else { least_missing as u32 };
        }
        Ok(Kernel { graph: self, values, misere })
    }

    /// A shortest cycle through the first vertex that lies on any; that vertex is at both ends.
    fn cycle(&self) -> Option<Vec<NodeIndex>> {
        let moves = &self.moves;
        let cyclic = |part: &Vec<NodeIndex>| part.len() > 1 || moves.contains_edge(part[0], part[0]);
        let first = kosaraju_scc(moves).into_iter().filter(cyclic).flatten().min()?;
        let before: rustc_hash::FxHashSet<_> = moves.neighbors_directed(first, petgraph::Incoming).collect();
        let (_, mut path) = astar(moves, first, |vertex| before.contains(&vertex), |_| 1u32, |_| 0)?;
        path.push(first);
        Some(path)
    }

    fn cycle_error(&self) -> Error {
        let cycle = self.cycle().expect("a graph with no topological order has a cycle");
        let show = |part: &[NodeIndex]| part.iter().map(|&vertex| self.name(vertex)).join(" -> ");
        let shown = if cycle.len() <= LONGEST_CYCLE_SHOWN {
            show(&cycle)
        } else {
            let end = LONGEST_CYCLE_SHOWN / 2;
            let start = show(&cycle[..end]);
            let finish = show(&cycle[cycle.len() - end..]);
            format!("{start} -> ... -> {finish} ({} edges)", cycle.len() - 1)
        };
        Error::input(format!("the graph has a cycle, so play might never end: {shown}"))
    }
}
