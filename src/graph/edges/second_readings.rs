//! Where an edge list that fits the grammar could still mean another graph.

use std::collections::HashSet;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::graph::edges::layout::columns;
use crate::graph::edges::rows::{Kind, MARKS, Row, SEPARATORS, SPACES, Syntax, is_number};
use crate::graph::edges::{Reading, too_many_names};
use crate::graph::options::{Extras, excerpt, fault};
use crate::remedy::Remedy;

/// The punctuation of lists, labels and arrows. `0` stands for any digit, and `\n` for either end of a name.
const PUNCTUATION: [&str; 20] = [
    ",", ";", "\t", ": ", ":\n", "\n|", " | ", " & ", "\n[", " [", "\n{", "->", "=>", "→", "<\n", " =\n",
    " -", "\n- ", "\n*", "0. ",
];

impl Reading<'_> {
    fn is_vertex(&self, name: &str) -> bool {
        self.draft.graph.find(name).is_some()
    }

    /// A line such as `#..,.#.`, where `#` is a square of a board.
    pub fn comment_that_may_be_a_row(&self) -> Option<(usize, String)> {
        let syntax = self.layout.syntax;
        let widest =
            self.layout.width.or(self.outer_edges.as_ref().map(|[first, _]| first.width())).unwrap_or(2);
        let may_be_a_row = |&&(_, comment): &&(usize, &str)| {
            let cells = cut(syntax, comment);
            let [from, to] = self.layout.ends.map(|at| cells.get(at).copied().unwrap_or_default());
            let is_glued = !MARKS.iter().any(|mark| comment.split(' ').next() == Some(mark));
            let fits = !to.is_empty() && (cells.len() <= widest || self.options.extras.is_some());
            let looks_like_names = (syntax.separator != SPACES
                && !cells.iter().any(|cell| cell.contains(' ')))
                || ![from, to].concat().contains(char::is_alphabetic)
                || syntax.is_comment(to);
            let is_row = fits
                && (self.is_vertex(to) || looks_like_names)
                && columns(cells.clone()) != Some(self.layout.ends);
            (cells.len() > 1 && self.is_vertex(from)) || (is_glued && is_row)
        };
        let (line, comment) = self.sheet.comments.iter().find(may_be_a_row)?;
        let advice = "put a space after the mark of a comment, and quotes around a name";
        Some((*line, format!("{} may be a comment or a move; {advice}", excerpt(comment))))
    }

    /// Refuses a header whose names are vertices too, or that is followed by its like.
    pub fn check_header(&self) -> Result<()> {
        let Some(header) = self.layout.header.as_ref().filter(|_| self.options.header.is_none()) else {
            return Ok(());
        };
        let is_repeated =
            self.layout.body(&self.sheet).next().is_some_and(|row| columns(row.cells()).is_some());
        if is_repeated || header.cells().any(|name| !is_number(name) && self.is_vertex(name)) {
            return Err(header_or_edge(header, "the graph has such names"));
        }
        Ok(())
    }

    /// `1 2 3` may be an adjacency list. A third column is data only if it has a kind that no name has.
    pub fn check_weights(&self) -> Result<()> {
        let Some((_, row)) = self.weights.first() else { return Ok(()) };
        let graph = &self.draft.graph;
        let is_of_names = |kind| kind == Kind::Word || graph.names().any(|name| Kind::of(name) == kind);
        // `4,7;5,3,7;4` is two positions. Cut at its semicolons, such edges never join up.
        let is_miscut = graph.names().any(|name| outline(name).contains([',', ';', '|']))
            && !graph.moves.node_indices().any(|at| graph.has_moves(at) && graph.is_reached(at));
        if is_miscut || self.weights.iter().all(|&(kind, _)| is_of_names(kind)) {
            Err(too_many_names(row))
        } else {
            Ok(())
        }
    }

    /// Other formats say in comments what their rows mean.
    pub fn check_comments(&self) -> Result<()> {
        // Enough to show a format, and few enough to compare each with each.
        let lines = self.text.lines().take(1000).collect_vec();
        let first_row = self.sheet.rows().next().map_or(0, |row| row.line());
        for &(line, comment) in self.sheet.comments.iter().take_while(|comment| comment.0 < lines.len()) {
            let said = comment.trim_start_matches(['#', '%', '/', ' ']);
            let word = said.split(' ').next().unwrap_or_default().to_lowercase();
            // In LGL, `# a` heads the moves of `a`, each a line of TO and perhaps a weight.
            let heads_others = !said.is_empty()
                && !lines[line].starts_with('#')
                && !lines[line].split(' ').contains(&said)
                && lines.iter().any(|row| {
                    row.strip_prefix(said).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
                });
            let readings = match &*word {
                _ if heads_others && line > first_row && self.text.starts_with("# ") => {
                    "the FROM of the rows below, as in LGL"
                }
                _ if line > first_row => continue,
                "matrixmarket" => "say that the first row is the size of a matrix",
                "sym" | "bip" | "undirected" => "say that the edges are undirected",
                _ if columns(cut(self.layout.syntax, said)) == Some([1, 0]) => "a header that puts TO first",
                _ => continue,
            };
            self.options.doubt(line, format_args!("{} may be a comment, or {readings}", excerpt(comment)))?;
        }
        Ok(())
    }

    pub fn check_rows(&self) -> Result<()> {
        let graph = &self.draft.graph;
        let is_adjacency = self.options.extras == Some(Extras::Moves);
        let mut in_columns = [0; 2];
        let mut signs = HashSet::new();
        for at in graph.moves.node_indices().filter(|&at| graph.has_moves(at) || graph.is_reached(at)) {
            let found = punctuation(graph.name(at), false);
            in_columns[0] |= if graph.has_moves(at) { found } else { 0 };
            in_columns[1] |= if graph.is_reached(at) { found } else { 0 };
            signs.extend(graph.name(at).chars().filter(is_sign));
        }
        let froms_have_parts = graph
            .moves
            .node_indices()
            .any(|at| graph.has_moves(at) && items(graph.name(at)).nth(1).is_some());
        for row in self.sheet.rows().take_while(|row| row.line() < self.layout.header_line()) {
            let ends = self.layout.ends_of(&row);
            if !ends.contains(&"")
                && (ends.into_iter().all(is_number) || ends.iter().any(|end| self.is_vertex(end)))
            {
                self.options
                    .doubt(row.line(), format_args!("{row} may be a title, or an edge above the header"))?;
            }
        }
        for row in self.layout.body(&self.sheet) {
            if row.text(self.layout.ends[1]).is_empty() {
                self.check_lone(&row, &signs)?;
                continue;
            }
            for (at, cell) in row.cells().enumerate() {
                let is_name = self.layout.ends.contains(&at) || (is_adjacency && at > self.layout.ends[1]);
                let is_to = at != self.layout.ends[0];
                let is_decorated = || {
                    punctuation(cell, !is_to) & !in_columns[usize::from(!is_to)] != 0 || self.has_label(cell)
                };
                let readings = if !is_name
                    && ["undirected", "mutual"].iter().any(|word| word.eq_ignore_ascii_case(cell))
                {
                    "may be data, or say that the edge is undirected"
                } else if is_name && !row.is_quoted(at) && is_decorated() {
                    "may be one name, or have the punctuation of a list, a label or another style; quote it if it is one"
                } else if is_name && !froms_have_parts && self.is_list(cell) {
                    "may be one name or several; write one edge a line"
                } else {
                    continue;
                };
                self.options.doubt(row.line(), format_args!("{} {readings}", excerpt(cell)))?;
            }
        }
        Ok(())
    }

    /// As `A[Start]` and `A #note` have, where `A` is a vertex.
    fn has_label(&self, name: &str) -> bool {
        let mut cuts =
            ["(", "[", "{", " #", " //", " %"].into_iter().filter_map(|mark| name.split_once(mark));
        name.contains([' ', '(', '[', '{']) && cuts.any(|(before, _)| self.is_vertex(before.trim_end()))
    }

    fn is_list(&self, name: &str) -> bool {
        items(name).nth(1).is_some()
            && items(name).all(|item| is_number(item) || self.is_vertex(item))
            && items(name).any(|item| self.is_vertex(item))
    }

    /// A name with no edge may be a title, a count, or an edge in another style, such as `3-2`.
    fn check_lone(&self, row: &Row, signs: &HashSet<char>) -> Result<()> {
        let [name, _] = self.layout.ends_of(row);
        let first_edge = self.outer_edges.as_ref().map(|[first, _]| first.line());
        let has_header = self.layout.header.is_some();
        let is_marked = (row.has_separator() || row.is_quoted(0)) && (has_header || first_edge.is_some());
        let is_split = |separator| cut(Syntax { separator, ..self.layout.syntax }, name).len() > 1;
        let is_foreign = || {
            name.chars().any(|c| is_sign(&c) && !signs.contains(&c)) || SEPARATORS.into_iter().any(is_split)
        };
        let is_on_top = !has_header
            && self.options.header.is_none()
            && first_edge.map_or(self.text.trim() != name, |line| row.line() < line);
        if self.draft.graph.degree(name) > 0 || !(is_on_top || (!is_marked && is_foreign())) {
            return Ok(());
        }
        let advice = "give every edge the same separator, and start a title with `# `";
        self.options.doubt(
            row.line(),
            format_args!(
                "{row} may be a vertex with no edge, or a title or an edge in another style; {advice}"
            ),
        )
    }

    /// A first or last edge that touches no other may be a header, a title, a rule or a total.
    pub fn check_outer_edges(&self) -> Result<()> {
        let graph = &self.draft.graph;
        let Some([first, last]) = self.outer_edges.as_ref().filter(|_| graph.moves.edge_count() > 1) else {
            return Ok(());
        };
        for row in [first, last] {
            let ends = self.layout.ends_of(row);
            let is_unlike =
                |end: &str| graph.names().all(|name| ends.contains(&name) || Kind::of(name) != Kind::of(end));
            let is_odd = || ends.into_iter().any(is_unlike);
            // pandas numbers the columns that have no names.
            let may_be_headings = ends == ["0", "1"] || ends.concat().contains(char::is_alphabetic);
            let is_top = row.line() == first.line() && self.layout.header.is_none();
            if ends.iter().any(|end| graph.degree(end) > 1) || (is_top && self.options.header.is_some()) {
                continue;
            } else if is_top && (may_be_headings || is_odd()) {
                return Err(header_or_edge(row, "it touches no other"));
            } else if graph.moves.edge_count() > 2 && is_odd() {
                self.options.doubt(
                    row.line(),
                    format_args!("{row} may be an edge, or a caption, since it is like no other"),
                )?;
            }
        }
        Ok(())
    }
}

fn header_or_edge(row: &Row, why: &str) -> Error {
    fault(row.line(), format_args!("{row} may be a header or an edge, since {why}"))
        .mended_by(Remedy::ChooseHeader)
}

fn cut(syntax: Syntax, line: &str) -> Vec<&str> {
    syntax.cut(line).map_or_else(|_| Vec::new(), |(cells, _)| cells)
}

fn is_sign(c: &char) -> bool {
    !c.is_alphanumeric() && *c != '_'
}

/// A name without the insides of its brackets, and with 0 for every digit.
fn outline(name: &str) -> String {
    let mut depth = 0usize;
    let outside = name.chars().filter(|c| {
        let was_outside = depth == 0;
        depth = (depth + usize::from("([{".contains(*c))).saturating_sub(usize::from(")]}".contains(*c)));
        was_outside
    });
    outside.map(|c| if c.is_ascii_digit() { '0' } else { c }).collect()
}

/// A bit for each of [`PUNCTUATION`] that a name has outside its brackets. The first position of a game may be the
/// only one with several rows, as in `1,2;3`, so marks between rows can be left out.
fn punctuation(name: &str, may_be_start: bool) -> u32 {
    let Some(outline) = name.contains(|c| is_sign(&c)).then(|| format!("\n{}\n", outline(name))) else {
        return 0;
    };
    let is_between_rows =
        |mark: &str, at: usize| ",;".contains(mark) && !outline[at + 1..].starts_with([' ', '\n']);
    let has =
        |mark: &&str| outline.match_indices(mark).any(|(at, _)| !(may_be_start && is_between_rows(mark, at)));
    PUNCTUATION.iter().positions(has).map(|at| 1 << at).sum()
}

/// The items of `3 2` or `['a', 'b']`.
fn items(name: &str) -> impl Iterator<Item = &str> {
    name.split([' ', ',', ';', '|', '/', '[', ']', '{', '}', '\'']).filter(|item| !item.is_empty())
}
