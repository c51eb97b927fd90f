//! A solved graph as DOT, with its kernel marked.

use std::io::{self, Write};

use crate::game::Outcome;
use crate::graph::Kernel;

impl Kernel<'_> {
    /// Writes the graph in Graphviz's language. Null vertices are filled and doubly outlined, the moves
    /// into them, which win, are bold, and each Grundy value stands under its vertex's name.
    pub fn write_dot(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "digraph game {{")?;
        for vertex in self.vertices() {
            let name = escape(vertex.name);
            // Graphviz reads HTML entities in labels, though not in names.
            write!(out, "  \"{name}\" [label=\"{}", name.replace('&', "&amp;"))?;
            if let Some(grundy) = vertex.grundy {
                write!(out, "\\ng = {grundy}")?;
            }
            let null = vertex.outcome == Outcome::Null;
            writeln!(out, "\"{}];", if null { ", style=filled, fillcolor=gold, peripheries=2" } else { "" })?;
        }
        for edge in self.graph.moves.raw_edges() {
            let (from, to) = (self.vertex(edge.source()), self.vertex(edge.target()));
            let look = if to.outcome == Outcome::Null { "penwidth=2" } else { "color=gray60" };
            writeln!(out, "  \"{}\" -> \"{}\" [{look}];", escape(from.name), escape(to.name))?;
        }
        writeln!(out, "}}")
    }
}

fn escape(name: &str) -> String {
    name.replace('\\', r"\\").replace('"', "\\\"")
}
