//! A solved graph as DOT, with its kernel marked.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::game::Outcome;
use crate::graph::kernel::Kernel;

impl Kernel<'_> {
    /// Writes the graph in Graphviz's language. Null vertices are filled and doubly outlined, the moves
    /// into them, which win, are bold, and each Grundy value stands under its vertex's name.
    pub fn write_dot(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "digraph game {{")?;
        for vertex in self.vertices() {
            write!(out, "  \"{}\" [label=\"{}", escape(vertex.name), label(vertex.name))?;
            if let Some(grundy) = vertex.grundy {
                write!(out, "\\ng = {grundy}")?;
            }
            let null = vertex.outcome == Outcome::Null;
            writeln!(out, "\"{}];", if null { ", style=filled, fillcolor=gold, peripheries=2" } else { "" })?;
        }
        for edge in self.graph.moves.raw_edges() {
            let from = self.vertex(edge.source());
            let to = self.vertex(edge.target());
            let look = if to.outcome == Outcome::Null { "penwidth=2" } else { "color=gray60" };
            writeln!(out, "  \"{}\" -> \"{}\" [{look}];", escape(from.name), escape(to.name))?;
        }
        writeln!(out, "}}")
    }
}

/// The inside of a quoted string that Graphviz reads as this very name.
fn escape(name: &str) -> Cow<'_, str> {
    if !name.contains(['"', '\\']) {
        return name.into();
    }
    let mut chars = name.chars().peekable();
    let mut escaped = String::new();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('"', _) => escaped.push_str("\\\""),
            ('\\', Some('\\')) => escaped.extend([c].into_iter().chain(chars.next())),
            // No quoted string can hold an odd backslash here, but one in angle brackets can be joined on.
            ('\\', None | Some('"' | '\n')) => escaped.push_str(r#"" + <\> + ""#),
            _ => escaped.push(c),
        }
    }
    escaped.into()
}

/// In a label, unlike a name, Graphviz reads backslashes and HTML entities.
fn label(name: &str) -> String {
    name.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
