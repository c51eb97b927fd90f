//! The vertices and edges of a DOT file. Attributes and ports say how to draw it, and are passed over.

use std::collections::HashMap;

use indexmap::IndexSet;
use petgraph::graph::NodeIndex;
use tree_sitter::{Node, Parser};

use crate::error::{Error, Result};
use crate::graph::Graph;

/// The syntax tree takes far more memory than the text.
const MAX_BYTES: usize = 32 << 20;
const MAX_NESTING: usize = 100;

type Members = IndexSet<NodeIndex>;

pub(super) fn parse(text: &str) -> Result<Graph> {
    if text.len() > MAX_BYTES {
        return Err(Error::input("a DOT file may hold at most 32 MiB; give a larger graph as an edge list"));
    }
    let mut parser = Parser::new();
    parser.set_language(tree_sitter_dot::language()).expect("the grammar suits this version of the parser");
    let masked = mask(text);
    // Graphviz accepts `{a, b}` for `{a b}`. The grammar has commas only where they are optional.
    let tree = parser.parse(masked.replace(',', " "), None).expect("it has a language and no time limit");
    let root = tree.root_node();
    let mut reader = Reader { text, masked: &masked, graph: Graph::new(), subgraphs: HashMap::new() };
    reader.check_syntax(root)?;
    let (Some(kind), Some(block)) = (root.child_by_field_name("type"), root.child_by_field_name("block"))
    else {
        return Err(reader.error(root, "expected `digraph { ... }`"));
    };
    if reader.source(kind).eq_ignore_ascii_case("graph") {
        return Err(reader.error(kind, "moves have a direction; write `digraph`, and `->` for `--`"));
    }
    reader.gather(block, 0, &mut Members::new())?;
    Ok(reader.graph)
}

/// The text with its comments and the insides of its strings blanked, each byte in its place. The grammar
/// would take the inside of `"#ff0000"` for a comment, and knows no string that runs over a line's end.
fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(start) = text[masked.len()..].find(['"', '<', '#', '/']) {
        masked.push_str(&text[masked.len()..][..start]);
        let rest = &text[masked.len()..];
        let (mut escaped, mut depth) = (false, 0);
        let end = match rest.as_bytes() {
            [b'"', inside @ ..] => inside.iter().position(|&byte| {
                let closes = !escaped && byte == b'"';
                escaped = !escaped && byte == b'\\';
                closes
            }),
            [b'<', inside @ ..] => inside.iter().position(|&byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth < 0
            }),
            [b'/', b'*', ..] => rest[2..].find("*/").map(|inside| inside + 4),
            [b'#', ..] | [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            _ => None,
        };
        match end {
            Some(inside) if rest.starts_with(['"', '<']) => {
                masked.extend([&rest[..1], &"x".repeat(inside), &rest[inside + 1..][..1]]);
            }
            Some(comment) => masked.push_str(&" ".repeat(comment)),
            // Unclosed or stray: the parser reports the first character, and need not see the rest.
            None => return masked + &rest[..1],
        }
    }
    let rest = &text[masked.len()..];
    masked + rest
}

struct Reader<'a> {
    text: &'a str,
    masked: &'a str,
    graph: Graph,
    /// A named subgraph may be opened again, and keeps the vertices that it had.
    subgraphs: HashMap<String, Members>,
}

impl Reader<'_> {
    fn source(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    fn error(&self, node: Node, message: &str) -> Error {
        let line = self.text[..node.start_byte()].matches('\n').count() + 1;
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
        let near: String = self.source(node).lines().take(1).flat_map(str::chars).take(40).collect();
        let fault =
            if node.is_missing() { format!("`{}` is missing", node.kind()) } else { format!("see `{near}`") };
        Err(self.error(node, &format!("this is not valid DOT: {fault}")))
    }

    /// Whether a comma joins an edge to more vertices, as in `a -> b, c`, which the grammar would drop.
    fn touches_comma(&self, edge: Node) -> bool {
        self.masked[..edge.start_byte()].trim_end().ends_with(',')
            || self.masked[edge.end_byte()..].trim_start().starts_with(',')
    }

    /// Reads the statements under `node`, and adds the vertices that they name to `members`.
    fn gather(&mut self, node: Node, depth: usize, members: &mut Members) -> Result<()> {
        match node.kind() {
            "block" | "stmt_list" | "node_stmt" => {
                for child in node.named_children(&mut node.walk()) {
                    self.gather(child, depth, members)?;
                }
            }
            "node_id" | "subgraph" => members.extend(self.end(node, depth)?),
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
                        "node_id" | "subgraph" => {
                            let heads = self.end(child, depth)?;
                            self.graph.join(&tails, &heads)?;
                            members.extend(&heads);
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
            return Ok(vec![self.graph.vertex(&name.unwrap_or_default())?]);
        };
        if depth == MAX_NESTING {
            return Err(self.error(node, &format!("subgraphs may nest at most {MAX_NESTING} deep")));
        }
        let mut members = name.as_ref().and_then(|name| self.subgraphs.remove(name)).unwrap_or_default();
        self.gather(block, depth + 1, &mut members)?;
        let vertices = members.iter().copied().collect();
        self.subgraphs.extend(name.map(|name| (name, members)));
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
