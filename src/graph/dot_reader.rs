//! The vertices and edges of a DOT file, by Graphviz's grammar. Attributes and ports say how to draw it, and
//! are passed over, but those that would draw another graph raise a doubt.
//!
//! `dot-parser` and `graphviz-rust` build a tree of the whole file. This limits nesting, and is tested against Graphviz.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use petgraph::graph::NodeIndex;

use crate::error::Result;
use crate::graph::dot_tokens::Token::{self, Mark};
use crate::graph::dot_tokens::Tokens;
use crate::graph::doubts::Draft;
use crate::graph::options::{Options, excerpt};

const MAX_NESTING: usize = 100;

/// The graph, or a subgraph. A subgraph's name is local to the scope in which it stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// By how many anonymous subgraphs were opened before it. The graph itself is the first.
    Anonymous(usize),
    Named(usize),
}

/// A named subgraph may be opened again, and keeps the vertices that it had.
#[derive(Default)]
struct Subgraph {
    members: IndexSet<NodeIndex>,
    /// The mentions that are not yet among `members`. Most subgraphs end no edge, and never need them there.
    unmerged: Vec<Range<usize>>,
}

/// One end of an edge.
enum End {
    /// The vertices of these mentions: a list, or an anonymous subgraph.
    Mentions(Range<usize>),
    Subgraph(usize),
}

struct DotReader<'a> {
    tokens: Tokens<'a>,
    options: &'a Options,
    draft: Draft,
    /// The place of the last name that was read, and its line.
    last_name: (Tokens<'a>, usize),
    /// The vertex of every name so far, in order, so that the body of a subgraph is a range of them.
    mentions: Vec<NodeIndex>,
    subgraphs: IndexMap<(Scope, Cow<'a, str>), Subgraph>,
    anonymous: usize,
    /// The ends of the statements that are being read, the innermost last.
    ends: Vec<End>,
}

/// Whether the text opens as DOT does. A vertex of an edge list may be called `graph`, hence the brace.
pub(super) fn is_dot(text: &str) -> bool {
    let first = Tokens::new(text);
    let is_keyword = matches!(first.token, Token::Strict | Token::Digraph | Token::Graph);
    let is_cell = matches!(first.following().token, Token::Arrow | Mark(b',' | b';' | b'|'));
    text.trim_start().starts_with("/*") || (is_keyword && !is_cell && text.contains('{'))
}

/// Whether the text opens a `digraph`, up to its brace.
#[cfg(feature = "cli")]
pub(crate) fn opens_digraph(text: &str) -> bool {
    let mut tokens = Tokens::new(text);
    tokens.eat(Token::Strict);
    let has_keyword = tokens.eat(Token::Digraph);
    if tokens.is_name() {
        tokens.advance();
    }
    has_keyword && tokens.token == Mark(b'{')
}

pub(super) fn parse(text: &str, options: &Options) -> Result<Draft> {
    let tokens = Tokens::new(text);
    let mut reader = DotReader {
        tokens,
        options,
        draft: Draft::default(),
        last_name: (tokens, tokens.line()),
        mentions: Vec::new(),
        subgraphs: IndexMap::new(),
        anonymous: 0,
        ends: Vec::new(),
    };
    reader.file()?;
    Ok(reader.draft)
}

/// What an attribute draws, if that is not the edge or vertex which it belongs to.
fn misleading(owner: Token, key: &str, value: &str) -> Option<&'static str> {
    let is_hidden = key == "style" && value.split(',').any(|style| style.trim().starts_with("invis"));
    match (owner, key, value) {
        (Token::Node, ..) if is_hidden => Some("no vertex"),
        (Token::Edge, ..) if is_hidden => Some("no edge"),
        (Token::Edge, "color", "invis" | "none" | "transparent") | (Token::Edge, "penwidth", "0") => {
            Some("no edge")
        }
        (Token::Edge, "dir", "back") => Some("the edge reversed"),
        (Token::Edge, "dir", "both") => Some("the edge both ways"),
        (Token::Edge, "dir" | "arrowhead", "none") => Some("the edge with no direction"),
        _ => None,
    }
}

impl<'a> DotReader<'a> {
    fn file(&mut self) -> Result<()> {
        self.tokens.eat(Token::Strict);
        if self.tokens.token == Token::Graph {
            return Err(self.tokens.error("moves have a direction; write `digraph`, and `->` for `--`"));
        }
        self.expect(Token::Digraph, "`digraph`")?;
        self.optional_name()?;
        self.body(Scope::Anonymous(0), 0)?;
        self.tokens.eat(Mark(b';'));
        match self.tokens.token {
            Token::End => Ok(()),
            Token::Strict | Token::Digraph | Token::Graph => {
                Err(self.tokens.error("a second graph starts here; give one graph a file"))
            }
            _ => Err(self.tokens.unexpected("the end of the file")),
        }
    }

    fn expect(&mut self, token: Token, shown: &str) -> Result<()> {
        if self.tokens.eat(token) { Ok(()) } else { Err(self.tokens.unexpected(shown)) }
    }

    /// `{ statement ; statement ... }`
    fn body(&mut self, scope: Scope, depth: usize) -> Result<()> {
        self.expect(Mark(b'{'), "`{`")?;
        let mut stray_comma = None::<Tokens>;
        while !self.tokens.eat(Mark(b'}')) {
            if self.tokens.token == Token::End {
                return Err(self.tokens.unexpected("`}`"));
            }
            let is_edge = self.statement(scope, depth)?;
            // Graphviz allows no comma here. Away from edges it can mean only one thing, as in `{a, b,}`.
            let comma = (self.tokens.token == Mark(b',')).then_some(self.tokens);
            if is_edge && let Some(comma) = stray_comma.or(comma) {
                return Err(comma.error("put several ends of an edge in braces, as in `a -> {b c}`"));
            }
            self.tokens.eat(Mark(b','));
            stray_comma = comma.filter(|_| self.tokens.token != Mark(b';'));
            self.tokens.eat(Mark(b';'));
        }
        Ok(())
    }

    /// `node [...]`, `name = name`, or `end -> end ... [...]`. Says whether it had an arrow.
    fn statement(&mut self, scope: Scope, depth: usize) -> Result<bool> {
        let keyword = self.tokens.token;
        if [Token::Graph, Token::Node, Token::Edge].into_iter().any(|keyword| self.tokens.eat(keyword)) {
            if self.optional_name()?.is_some() {
                self.expect(Mark(b'='), "`=`")?;
            }
            if self.tokens.token != Mark(b'[') {
                return Err(self.tokens.unexpected("`[`"));
            }
            return self.attributes(keyword).map(|()| false);
        }
        let mut name = self.optional_name()?;
        if name.is_some() && self.tokens.eat(Mark(b'=')) {
            return self.name().map(|_| false);
        }
        let first = self.ends.len();
        loop {
            let end = match name {
                Some(name) => self.list(name)?,
                None => self.subgraph(scope, depth)?,
            };
            self.ends.push(end);
            if !self.tokens.eat(Token::Arrow) {
                break;
            }
            name = self.optional_name()?;
        }
        self.attributes(if self.ends.len() > first + 1 { Token::Edge } else { Token::Node })?;
        // As in Graphviz, a subgraph stands for the members that it has when the whole statement is read.
        for head in first + 1..self.ends.len() {
            self.join(head - 1, head)?;
        }
        Ok(self.ends.drain(first..).len() > 1)
    }

    /// `name : port : side, name ...`, of which the first name is read already.
    fn list(&mut self, mut name: Cow<'a, str>) -> Result<End> {
        let start = self.mentions.len();
        loop {
            self.mentions.push(self.draft.vertex(&name, self.last_name.1)?);
            for _ in 0..2 {
                if self.tokens.eat(Mark(b':')) {
                    let port = self.name()?;
                    if [&name, &port].iter().all(|part| part.parse::<u64>().is_ok()) {
                        let readings = format!(
                            "{} is a vertex and a port in Graphviz, but may be meant as one name; if so, quote it",
                            excerpt(&format!("{name}:{port}"))
                        );
                        self.options.doubt(self.last_name.1, readings)?;
                    }
                }
            }
            if self.tokens.token != Mark(b',') || !self.tokens.following().is_name() {
                return Ok(End::Mentions(start..self.mentions.len()));
            }
            self.tokens.advance();
            name = self.name()?;
        }
    }

    /// `subgraph name { ... }`, with or without the name, or only the braces.
    fn subgraph(&mut self, parent: Scope, depth: usize) -> Result<End> {
        if !matches!(self.tokens.token, Token::Subgraph | Mark(b'{')) {
            return Err(self.tokens.unexpected("a vertex"));
        }
        if depth == MAX_NESTING {
            return Err(self.tokens.error(&format!("subgraphs may nest at most {MAX_NESTING} deep")));
        }
        self.tokens.eat(Token::Subgraph);
        let start = self.mentions.len();
        let Some(name) = self.optional_name()? else {
            self.anonymous += 1;
            self.body(Scope::Anonymous(self.anonymous), depth + 1)?;
            return Ok(End::Mentions(start..self.mentions.len()));
        };
        let entry = self.subgraphs.entry((parent, name));
        let index = entry.index();
        entry.or_default();
        self.body(Scope::Named(index), depth + 1)?;
        if start < self.mentions.len() {
            self.subgraphs[index].unmerged.push(start..self.mentions.len());
        }
        Ok(End::Subgraph(index))
    }

    /// `[name = name, ...] [...]`, if there are any, of the graph, a node or an edge.
    fn attributes(&mut self, owner: Token) -> Result<()> {
        while self.tokens.eat(Mark(b'[')) {
            while !self.tokens.eat(Mark(b']')) {
                if !self.tokens.eat(Mark(b',')) {
                    let key = self.optional_name()?.ok_or_else(|| self.tokens.unexpected("`]`"))?;
                    self.expect(Mark(b'='), "`=`")?;
                    let value = self.name()?;
                    if let Some(drawn) = misleading(owner, &key, &value) {
                        let readings = format!(
                            "`{key}` is {}, which draws {drawn}, but the graph has it as written",
                            excerpt(&value)
                        );
                        self.options.doubt(self.last_name.1, readings)?;
                    }
                    self.tokens.eat(Mark(b';'));
                }
            }
        }
        Ok(())
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        self.optional_name()?.ok_or_else(|| self.tokens.unexpected("a name"))
    }

    /// A bare name, or strings joined by `+`.
    fn optional_name(&mut self) -> Result<Option<Cow<'a, str>>> {
        let first = self.tokens;
        if !first.is_name() {
            return Ok(None);
        }
        let mut name = first.name();
        self.tokens.advance();
        while first.token == Token::Quoted && self.tokens.eat(Mark(b'+')) {
            let part = self.tokens;
            self.expect(Token::Quoted, "a quoted string")?;
            name.to_mut().push_str(&part.name());
        }
        let (earlier, line) = self.last_name;
        self.last_name = (first, line + first.lines_since(&earlier));
        if let Some(glued) = first.glued_to(&self.tokens) {
            let readings = format!(
                "{} is two names in Graphviz, but may be meant as one; if so, quote it",
                excerpt(glued)
            );
            self.options.doubt(self.last_name.1, readings)?;
        }
        Ok(Some(name))
    }

    /// Adds an edge from each vertex of one of `ends` to each of another.
    fn join(&mut self, tail: usize, head: usize) -> Result<()> {
        if let [End::Mentions(from), End::Mentions(to)] = [&self.ends[tail], &self.ends[head]]
            && (from.len(), to.len()) == (1, 1)
        {
            return self.draft.graph.join(&self.mentions[from.clone()], &self.mentions[to.clone()]);
        }
        // Listing one end costs no more than the edges do, provided that there are some.
        if self.is_empty(tail) || self.is_empty(head) {
            return Ok(());
        }
        let tails = self.vertices(tail);
        let heads = self.vertices(head);
        self.draft.graph.join(&tails, &heads)
    }

    fn is_empty(&self, end: usize) -> bool {
        match &self.ends[end] {
            End::Mentions(range) => range.is_empty(),
            &End::Subgraph(at) => {
                self.subgraphs[at].members.is_empty() && self.subgraphs[at].unmerged.is_empty()
            }
        }
    }

    fn vertices(&mut self, end: usize) -> Vec<NodeIndex> {
        match &self.ends[end] {
            End::Mentions(range) => self.mentions[range.clone()].iter().copied().unique().collect(),
            &End::Subgraph(at) => {
                let Subgraph { members, unmerged } = &mut self.subgraphs[at];
                members.extend(unmerged.drain(..).flat_map(|range| &self.mentions[range]));
                members.iter().copied().collect()
            }
        }
    }
}
