//! The vertices and edges of a DOT file. Attributes and ports say how to draw it, and are passed over.

use std::collections::HashMap;
use std::mem::take;

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;
use rayon::prelude::*;
use tree_sitter::{Node, Parser, Tree};

use crate::error::{Error, Result};
use crate::graph::Graph;
use crate::graph::dot_pieces::{Piece, Word, pieces};

/// A file may offer no place to cut, and a syntax tree takes far more memory than its text.
const MAX_BYTES: usize = 32 << 20;
const MAX_NESTING: usize = 100;
const PIECE_BYTES: usize = 512;
const PIECES_AT_ONCE: usize = 128;

type Members = IndexSet<NodeIndex>;

/// What the pieces so far have said.
#[derive(Default)]
struct Found {
    graph: Graph,
    /// A named subgraph may be opened again, and keeps the vertices that it had.
    subgraphs: HashMap<String, Members>,
    /// The vertices before the arrow at which the last piece was cut.
    tails: Vec<NodeIndex>,
}

impl Found {
    fn add(&mut self, word: Word) -> Result<()> {
        let mut name = String::new();
        unescape(word.text.strip_prefix('"').map_or(word.text, |rest| &rest[..rest.len() - 1]), &mut name);
        let head = self.graph.vertex(&name)?;
        if word.follows_arrow {
            self.graph.join(&self.tails, &[head])?;
        }
        self.tails.clear();
        self.tails.push(head);
        Ok(())
    }
}

enum Parsed<'a> {
    Edges(Vec<Word<'a>>),
    Tree(Tree),
}

pub(super) fn parse(text: &str) -> Result<Graph> {
    if text.len() > MAX_BYTES {
        return Err(Error::input("a DOT file may hold at most 32 MiB; give a larger graph as an edge list"));
    }
    parse_in_pieces(text, PIECE_BYTES)
}

fn parse_in_pieces(file: &str, size: usize) -> Result<Graph> {
    let (mut found, mut pieces) = (Found::default(), pieces(file, size));
    loop {
        let batch: Vec<_> = pieces.by_ref().take(PIECES_AT_ONCE).collect();
        if batch.is_empty() {
            return Ok(found.graph);
        }
        let parsed: Vec<_> = batch
            .par_iter()
            .map(|piece| piece.bare_edges().map_or_else(|| Parsed::Tree(syntax_tree(piece)), Parsed::Edges))
            .collect();
        for (piece, parsed) in batch.iter().zip(parsed) {
            match parsed {
                Parsed::Edges(words) => words.into_iter().try_for_each(|word| found.add(word))?,
                Parsed::Tree(tree) => Reader { file, piece, found: &mut found }.read(tree.root_node())?,
            }
        }
    }
}

fn syntax_tree(piece: &Piece) -> Tree {
    let mut parser = Parser::new();
    parser.set_language(tree_sitter_dot::language()).expect("the grammar suits this version of the parser");
    // Graphviz accepts `{a, b}` for `{a b}`. The grammar has commas only where they are optional.
    parser.parse(piece.masked.replace(',', " "), None).expect("it has a language and no time limit")
}

struct Reader<'a> {
    file: &'a str,
    piece: &'a Piece,
    found: &'a mut Found,
}

impl<'a> Reader<'a> {
    fn read(&mut self, root: Node) -> Result<()> {
        self.check_syntax(root)?;
        let (Some(kind), Some(block)) = (root.child_by_field_name("type"), root.child_by_field_name("block"))
        else {
            return Err(self.error(root, "expected `digraph { ... }`"));
        };
        if self.source(kind).eq_ignore_ascii_case("graph") {
            return Err(self.error(kind, "moves have a direction; write `digraph`, and `->` for `--`"));
        }
        self.gather(block, 0, &mut Members::new())
    }

    fn source(&self, node: Node) -> &'a str {
        &self.piece.text[node.byte_range()]
    }

    /// The place in the file of a byte of the piece.
    fn locate(&self, byte: usize) -> usize {
        let Piece { body, offset, .. } = self.piece;
        offset + byte.clamp(body.start, body.end) - body.start
    }

    fn error(&self, node: Node, message: &str) -> Error {
        let line = self.file[..self.locate(node.start_byte())].matches('\n').count() + 1;
        Error::input(format!("line {line}: {message}"))
    }

    /// The parser recovers from errors by guessing, so its tree is only trusted when it met none.
    fn check_syntax(&self, mut node: Node) -> Result<()> {
        if !node.has_error() {
            return Ok(());
        }
        while !node.is_error()
            && let Some(child) = node.children(&mut node.walk()).find(Node::has_error)
        {
            node = child;
        }
        let near = &self.file[self.locate(node.start_byte())..];
        let near: String = near.lines().take(1).flat_map(str::chars).take(40).collect();
        let fault =
            if node.is_missing() { format!("`{}` is missing", node.kind()) } else { format!("see `{near}`") };
        Err(self.error(node, &format!("this is not valid DOT: {fault}")))
    }

    /// Whether a comma joins an edge to more vertices, as in `a -> b, c`, which the grammar would drop.
    fn touches_comma(&self, edge: Node) -> bool {
        self.piece.masked[..edge.start_byte()].trim_end().ends_with(',')
            || self.piece.masked[edge.end_byte()..].trim_start().starts_with(',')
    }

    /// Reads the statements under `node`, and in a subgraph adds the vertices that they name to `members`.
    fn gather(&mut self, node: Node, depth: usize, members: &mut Members) -> Result<()> {
        match node.kind() {
            "block" | "stmt_list" | "node_stmt" => {
                for child in node.named_children(&mut node.walk()) {
                    self.gather(child, depth, members)?;
                }
            }
            "node_id" | "subgraph" => members.extend(self.end(node, depth)?.iter().filter(|_| depth > 0)),
            "edge_stmt" if self.touches_comma(node) => {
                return Err(self.error(node, "put several ends of an edge in braces, as in `a -> {b c}`"));
            }
            "edge_stmt" => {
                let mut tails = Vec::new();
                for child in node.named_children(&mut node.walk()) {
                    match child.kind() {
                        "edgeop" if self.source(child) == "--" => {
                            return Err(self.error(child, "moves have a direction; write `->` for `--`"));
                        }
                        "subgraph" if child.start_byte() < self.piece.body.start => {
                            tails = take(&mut self.found.tails);
                        }
                        "subgraph" if child.start_byte() >= self.piece.body.end => {
                            self.found.tails = take(&mut tails);
                        }
                        "node_id" | "subgraph" => {
                            let heads = self.end(child, depth)?;
                            self.found.graph.join(&tails, &heads)?;
                            members.extend(heads.iter().filter(|_| depth > 0));
                            tails = heads;
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The vertices that one end of an edge stands for: one, or those of a subgraph.
    fn end(&mut self, node: Node, depth: usize) -> Result<Vec<NodeIndex>> {
        let id = node.named_children(&mut node.walk()).find(|child| child.kind() == "id");
        let name = id.map(|id| self.name(id));
        let Some(block) = node.child_by_field_name("block") else {
            return Ok(vec![self.found.graph.vertex(&name.unwrap_or_default())?]);
        };
        if depth == MAX_NESTING {
            return Err(self.error(node, &format!("subgraphs may nest at most {MAX_NESTING} deep")));
        }
        let mut members =
            name.as_ref().and_then(|name| self.found.subgraphs.remove(name)).unwrap_or_default();
        self.gather(block, depth + 1, &mut members)?;
        let vertices = members.iter().copied().collect();
        self.found.subgraphs.extend(name.map(|name| (name, members)));
        Ok(vertices)
    }

    /// The text of an ID: `a`, `"a"` and `<a>` are one name, and `+` joins quoted strings.
    fn name(&self, id: Node) -> String {
        let mut name = String::new();
        for part in id.named_children(&mut id.walk()) {
            let text = self.source(part);
            match part.kind() {
                "identifier" | "number_literal" => name.push_str(text),
                "html_string" => name.push_str(&text[1..text.len() - 1]),
                "string_literal" => unescape(&text[1..text.len() - 1], &mut name),
                _ => {}
            }
        }
        name
    }
}

fn unescape(quoted: &str, name: &mut String) {
    let mut chars = quoted.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\' | '\n')) {
            Some('\n') => {}
            escaped => name.push(escaped.unwrap_or(c)),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn where_a_file_is_cut_changes_neither_its_graph_nor_its_validity() {
        let words = [
            "a",
            "b",
            "c",
            "é",
            "-1",
            "12",
            "1a",
            "1.5",
            "Node",
            r#""q\"""#,
            "+",
            "->7;",
            "-> a -> b",
            "\"d;->\"",
            "a:n",
            "{a b}",
            "{}",
            "subgraph s {c -> d;}",
            "subgraph s {}",
            "a -> b",
            "-> c",
            "-> e",
            "->",
            ";",
            "\n",
            "[k=v; l=w]",
            "k=v",
            "node [k=v]",
            ",",
            "/* -> */",
        ];
        let (mut random, mut valid) = (fastrand::Rng::with_seed(6), 0);
        for _ in 0..6000 {
            let body = (0..random.usize(1..10)).map(|_| words[random.usize(..words.len())]).join(" ");
            let file = format!("digraph {{ {body} }}");
            let [whole, cut] = [usize::MAX, random.usize(1..16)]
                .map(|size| parse_in_pieces(&file, size).ok().map(|graph| format!("{graph:?}")));
            assert_eq!(whole, cut, "{file}");
            valid += usize::from(whole.is_some());
        }
        assert!((1000..5000).contains(&valid), "{valid}");
    }
}
