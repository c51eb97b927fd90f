//! Names that may not mean what they say, in an edge list or in DOT.

use std::borrow::Cow;

use itertools::Itertools;
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::Result;
use crate::graph::named::Graph;
use crate::graph::options::{Options, excerpt, fault};
use crate::remedy::Remedy;

/// How people, languages and databases write a missing value, in lower case.
const NO_VALUE: &str = r"na n/a n.a. <na> nan nat inf none (none) <none> null (null) <null> nil <nil>
    nothing missing undefined \n #n/a '' - -- – — . ? (blank) na_integer_ na_character_";

/// What may stand between the thousands of a number.
const GROUP_MARKS: [char; 5] = [',', '.', '\'', '\u{a0}', '\u{202f}'];

/// A graph as its file spells it.
#[derive(Default)]
pub(super) struct Draft {
    pub graph: Graph,
    /// The line that first names each vertex, at its index.
    lines: Vec<usize>,
}

impl Draft {
    pub fn vertex(&mut self, name: &str, line: usize) -> Result<NodeIndex> {
        let vertex = self.graph.vertex(name).map_err(|error| error.at_line(line))?;
        if vertex.index() == self.lines.len() {
            self.lines.push(line);
        }
        Ok(vertex)
    }

    /// The graph without the names that stand for no move, unless a name is in doubt.
    pub fn finish(self, options: &Options) -> Result<Graph> {
        let missing = options.missing.iter().filter_map(|word| self.graph.find(word)).collect_vec();
        if let Some(&vertex) = missing.iter().find(|&&vertex| self.graph.has_moves(vertex)) {
            let problem = format!("{} is to mean no move, but is a FROM too", self.shown(vertex));
            return Err(fault(self.lines[vertex.index()], problem));
        }
        if !options.as_written {
            let vertices = || self.graph.moves.node_indices().filter(|vertex| !missing.contains(vertex));
            self.check_no_value(vertices(), options)?;
            self.check_spellings(vertices(), options)?;
        }
        Ok(self.graph.without(&missing))
    }

    fn shown(&self, vertex: NodeIndex) -> String {
        excerpt(self.graph.name(vertex))
    }

    fn check_no_value(&self, vertices: impl Iterator<Item = NodeIndex>, options: &Options) -> Result<()> {
        let words = NO_VALUE.split_whitespace().collect_vec();
        // No list has every phrase and language, but a lone word among numbers stands out.
        let lone_word = self.graph.names().filter(|name| name.parse::<f64>().is_err()).exactly_one().ok();
        let lone_word = lone_word.filter(|_| self.lines.len() > 3);
        for vertex in vertices.filter(|&at| self.graph.has_moves(at) != self.graph.is_reached(at)) {
            let name = self.graph.name(vertex);
            // As `#REF!` and `#NAME?` are.
            let is_spreadsheet_fault = name.starts_with('#') && name.ends_with(['!', '?']);
            let is_listed = words.iter().any(|word| word.eq_ignore_ascii_case(name));
            let is_minus_one = name.starts_with('-')
                && plain_spelling(name) == "-1"
                && self.graph.names().filter(is_negative).count() == 1;
            let is_lone_end = lone_word == Some(name) && self.graph.is_reached(vertex);
            if !(is_spreadsheet_fault || is_listed || is_minus_one || is_lone_end) {
                continue;
            }
            let line = self.lines[vertex.index()];
            if self.graph.is_reached(vertex) {
                let readings =
                    format!("{} may be a vertex, or mean that there is no move", self.shown(vertex));
                return Err(fault(line, readings).mended_by(Remedy::NameMissing(name.into())));
            } else if name.contains(char::is_alphabetic) {
                options.doubt(
                    line,
                    format_args!("{} may be a vertex, or a FROM that was lost", self.shown(vertex)),
                )?;
            }
        }
        Ok(())
    }

    fn check_spellings(&self, vertices: impl Iterator<Item = NodeIndex>, options: &Options) -> Result<()> {
        let mut respelled = FxHashMap::default();
        for vertex in vertices {
            let name = self.graph.name(vertex);
            let plain = plain_spelling(name);
            let twin =
                (plain != name).then(|| self.graph.find(&plain).or_else(|| respelled.insert(plain, vertex)));
            if let Some(twin) = twin.flatten().or_else(|| self.twin_in_other_column(vertex)) {
                let first = twin.min(vertex);
                let second = twin.max(vertex);
                let readings = format!(
                    "{} may be a vertex of its own, or the {} of line {}; if they are one, spell them alike",
                    self.shown(second),
                    self.shown(first),
                    self.lines[first.index()]
                );
                options.doubt(self.lines[second.index()], readings)?;
            }
        }
        Ok(())
    }

    /// `07`, `7,0` and `7,000` may well be names beside `7` and `7000`, but hardly if each keeps to one column.
    fn twin_in_other_column(&self, vertex: NodeIndex) -> Option<NodeIndex> {
        let name = self.graph.name(vertex);
        let is_formatted = name.starts_with('0') || name.contains(GROUP_MARKS);
        let whole =
            is_formatted.then(|| name.strip_suffix(",0").or(name.strip_suffix(",00")).unwrap_or(name))?;
        let groups = whole.split(GROUP_MARKS);
        let digits =
            groups.clone().skip(1).all(|group| group.len() == 3).then(|| groups.collect::<String>())?;
        let twin = self.graph.find(&digits.parse::<u64>().ok()?.to_string())?;
        let columns = |at| (self.graph.has_moves(at), self.graph.is_reached(at));
        let (is_from, is_to) = columns(vertex);
        (is_from != is_to && columns(twin) == (is_to, is_from)).then_some(twin)
    }
}

fn is_negative(name: &&str) -> bool {
    name.parse::<f64>().is_ok_and(|number| number < 0.0)
}

/// A name without what a reader would overlook: case, padding, invisible characters, emphasis, a full stop, and `.0`.
fn plain_spelling(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        return name.into();
    }
    match name.parse::<f64>() {
        // Only whole numbers, since 1.1 and 1.10 may well be two sections.
        Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => number.to_string().into(),
        _ => {
            let is_seen =
                |c: &char| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
            let folded: String = name.trim().nfkc().filter(is_seen).flat_map(char::to_lowercase).collect();
            let is_wrapped =
                ['*', '`', '\'', '"'].iter().any(|&mark| folded.starts_with(mark) && folded.ends_with(mark));
            let inside = folded.trim_matches(|c| is_wrapped && "*`'\"".contains(c));
            let word = inside.strip_suffix('.').unwrap_or(inside);
            // Signs that stand alone, or after a letter or two, are likelier the squares of a board.
            let is_word = word.chars().count() > 2 && word.chars().all(|c| c.is_alphanumeric() || c == ' ');
            (if is_word { word } else { &folded }).replace(", ", ",").replace("; ", ";").into()
        }
    }
}
