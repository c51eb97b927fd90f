//! Edge lists, as people type them and programs save them. What one row cannot show, the whole graph may:
//! a file that could mean two graphs is refused.

use std::collections::HashSet;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::graph::edge_cells::{Cell, CellKind, Line, SEPARATORS, Separator, is_comment, lines, rows};
use crate::graph::edge_dialect::{Dialect, Extras, Header, other_format};
use crate::graph::edge_rows::{QUOTE_IT, Reading, fault, too_many_names};
use crate::graph::named::LoadedGraph;
use crate::remedy::Remedy;

const LONGEST_LINE: usize = 10_000_000;
/// How many of the first rows are searched for a header that was missed.
const TOP_ROWS: usize = 100;

pub(super) fn parse(text: &str, header: Header, extras: Extras) -> Result<LoadedGraph> {
    if let Some((line, _)) = lines(text).find(|(_, line)| line.len() > LONGEST_LINE) {
        return Err(Error::input(format!("line {line} is longer than {LONGEST_LINE} bytes")));
    }
    let read = |header| Reading::of(text, Dialect::of(text, header, extras)?);
    let mut reading = read(header)?;
    if reading.title_is_edges() {
        if header == Header::Present {
            return Err(Error::input("edges seem to stand above the header; start a title with #"));
        }
        reading = read(Header::Absent)?;
    }
    if header == Header::Detect {
        reading.check_header()?;
    }
    reading.check_weights()?;
    reading.check_lists()?;
    reading.check_comments()?;
    reading.check_glued_comments()?;
    reading.check_lgl()?;
    reading.check_some_edge()?;
    let remark = if header == Header::Detect { reading.remark_on_header() } else { None };
    Ok(LoadedGraph { graph: reading.graph, remarks: Vec::from_iter(remark) })
}

/// The items of a name such as `3, 2`, between the marks that stand outside brackets.
fn items<'t>(name: &'t str, mark: &str) -> Vec<&'t str> {
    let (mut depth, mut start, mut items) = (0, 0, Vec::new());
    for (at, c) in name.char_indices() {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        if depth == 0 && at >= start && name[at..].starts_with(mark) {
            items.push(name[start..at].trim());
            start = at + mark.len();
        }
    }
    items.push(name[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}

impl<'a> Reading<'a> {
    fn is_vertex(&self, name: &str) -> bool {
        self.graph.find(name).is_some()
    }

    /// Whether a row is an edge that touches no other.
    fn is_apart(&self, line: &str) -> bool {
        let cells = self.dialect.separator.cells(line);
        let is_alone = |at| cells.get(at).is_some_and(|name: &Cell| self.graph.degree(&name.text) == Some(1));
        is_alone(self.dialect.from) && is_alone(self.dialect.to)
    }

    /// What was taken for a header, or was not and may be one, as `u,v` or `My game` may.
    fn remark_on_header(&self) -> Option<String> {
        if let Some(((line, _), _)) = self.dialect.header {
            let title = self.title().next().map_or("", |_| ", and the rows above it as a title");
            return Some(format!("Line {line} is taken as a header{title}; --no-header makes it an edge."));
        }
        let ((line, first), (_, second)) = rows(self.text).next_tuple()?;
        (self.is_apart(first) && !self.is_apart(second) && self.graph.moves.edge_count() > 2).then(|| {
            format!("Line {line} is taken as an edge, though it touches no other; --header passes over it.")
        })
    }

    /// The rows above the header.
    fn title(&self) -> impl Iterator<Item = Line<'a>> {
        let header = self.dialect.header.map_or(0, |((line, _), _)| line);
        rows(self.text).take_while(move |&(line, _)| line < header)
    }

    /// Whether the rows taken for a title and a header share names with the graph, or are numbers.
    fn title_is_edges(&self) -> bool {
        let cells = |(_, line)| self.dialect.separator.cells(line);
        let pairs = self.title().map(cells).filter(|cells| cells.len() > 1).collect_vec();
        let header = self.dialect.header.map(|(row, _)| cells(row)).unwrap_or_default();
        let is_prose =
            |cells: &[Cell]| cells.get(2).is_some_and(|third| CellKind::of(&third.text) == CellKind::Word);
        let shares_a_name =
            |cells: &[Cell]| cells.iter().chain(&header).any(|cell| self.is_vertex(&cell.text));
        pairs.iter().any(|pair| {
            pair[..2].iter().all(Cell::is_number) || (shares_a_name(&pair[..2]) && !is_prose(pair))
        })
    }

    /// Refuses a header whose names are vertices too, and an edge that looks like a header and touches no other.
    fn check_header(&self) -> Result<()> {
        let Dialect { separator, from, to, header, .. } = self.dialect;
        let doubt = |line, why: &str| {
            Err(Error::input(format!("line {line} looks like a header, but {why}"))
                .mended_by(Remedy::ChooseHeader))
        };
        if let Some(((line, heading), _)) = header {
            // The columns that pandas numbers 0 and 1 are known by the empty heading before them.
            let is_used = |cell: &Cell| !cell.is_number() && self.is_vertex(&cell.text);
            let Some(Cell { text: name, .. }) = separator.cells(heading).into_iter().find(is_used) else {
                return Ok(());
            };
            return doubt(line, &format!("{name:?} is also a vertex"));
        }
        for (at, (line, text)) in rows(self.text).take(TOP_ROWS).enumerate() {
            if !self.is_apart(text) {
                continue;
            }
            let cells = separator.cells(text);
            if self.dialect.named_columns(text).is_some() {
                return doubt(line, "other rows stand above it, and a title starts with #");
            }
            // pandas numbers the columns that have no names.
            let mut others = self.graph.names().skip(2).peekable();
            if at == 0
                && (&*cells[from].text, &*cells[to].text) == ("0", "1")
                && others.peek().is_some()
                && others.all(|name| CellKind::of(name) != CellKind::Whole)
            {
                return doubt(line, "could be an edge");
            }
        }
        Ok(())
    }

    /// `1 2 3` may be an adjacency list. A third column is of weights only if it has a kind that no name has.
    fn check_weights(&self) -> Result<()> {
        let is_of_names = |&(kind, _): &(CellKind, Line)| {
            kind == CellKind::Missing || self.graph.names().any(|name| CellKind::of(name) == kind)
        };
        // `4,7;5,3,7;4` is two positions. Cut at its semicolons, such edges never join up.
        let is_miscut = || {
            let marks = SEPARATORS.iter().filter(|mark| matches!(mark, Separator::Mark(_)));
            let is_split = |name| marks.clone().any(|mark| mark.cells(name).len() > 1);
            matches!(self.dialect.separator, Separator::Mark(';' | ',' | '|'))
                && self.weights.iter().all(|&(kind, _)| kind == CellKind::Whole)
                && !self.graph.has_two_moves_in_a_row()
                && self.graph.names().any(is_split)
        };
        match self.weights.first() {
            Some(&(_, row)) if self.weights.iter().all(is_of_names) || is_miscut() => {
                Err(too_many_names(row, self.dialect.separator.cells(row.1).len() - self.dialect.from))
            }
            _ => Ok(()),
        }
    }

    /// Refuses `4 -> 3, 2` where no FROM has such a name, since it is likelier to be two edges than one.
    fn check_lists(&self) -> Result<()> {
        let Dialect { separator, to, .. } = self.dialect;
        let tails = || self.graph.names_with_moves(true);
        let has_bracketed_tail = tails().any(|name| name.starts_with(['[', '{', '(']));
        let is_known = |item: &&str| CellKind::of(item).is_number() || self.is_vertex(item);
        for mark in [", ", ",", ";", " "] {
            let is_split = |name: &str| name.contains(mark) && items(name, mark).len() > 1;
            if !self.graph.names_with_moves(false).any(|name| name.contains(mark)) || tails().any(is_split) {
                continue;
            }
            for row in rows(self.text).filter(|(_, line)| line.contains(mark)) {
                let Some(Cell { text: name, is_quoted }) = separator.cells(row.1).into_iter().nth(to) else {
                    continue;
                };
                let inside = name.strip_prefix(['[', '{']).and_then(|rest| rest.strip_suffix([']', '}']));
                let items = items(inside.filter(|_| !has_bracketed_tail).unwrap_or(&name), mark);
                let is_list = match (is_quoted, separator.is_arrow(), mark) {
                    _ if items.len() < 2 || !self.is_vertex(&name) => false,
                    (true, ..) => items.iter().all(is_known) && items.iter().any(|item| self.is_vertex(item)),
                    (_, true, " ") => is_known(&items[0]) || name.contains([':', '=']),
                    (_, true, _) => true,
                    (.., " ") => items.iter().all(is_known),
                    _ => items.iter().any(is_known),
                };
                if is_list {
                    return Err(
                        fault(row, format_args!("{name:?} may be one name or several")).advise(QUOTE_IT)
                    );
                }
            }
        }
        Ok(())
    }

    /// Refuses `#1,b` as a comment where `#1` is a vertex.
    fn check_comments(&self) -> Result<()> {
        if !self.graph.names().any(is_comment) {
            return Ok(());
        }
        let is_edge = |line| match &self.dialect.separator.cells(line)[..] {
            [from, _, ..] => from.text.len() > 1 && self.is_vertex(&from.text),
            _ => false,
        };
        match lines(self.text).find(|&(_, line)| is_comment(line) && is_edge(line)) {
            Some(row) => {
                Err(fault(row, "a vertex starts what looks like a comment").advise("quote its name"))
            }
            None => Ok(()),
        }
    }

    /// Refuses `a,b #note` and `a,b // note` where `b` is a vertex. `Room #1` is otherwise a name.
    fn check_glued_comments(&self) -> Result<()> {
        let hides_a_vertex = |name: &str| {
            let mut cuts = [" #", " //", " %"].into_iter().filter_map(|mark| name.split_once(mark));
            cuts.any(|(before, _)| self.is_vertex(before.trim_end()))
        };
        let ends =
            self.graph.names_with_moves(false).filter(|name| name.contains(' ') && hides_a_vertex(name));
        let ends: HashSet<_> = ends.collect();
        let is_doubtful = |(_, line): &Line| {
            let cells = self.dialect.separator.cells(line);
            cells.last().is_some_and(|last| !last.is_quoted && ends.contains(&*last.text))
        };
        match rows(self.text).take_while(|_| !ends.is_empty()).find(is_doubtful) {
            Some(row) => Err(fault(row, "a name may end in a comment")
                .advise("start a comment with ` # `, or quote the name")),
            None => Ok(()),
        }
    }

    /// In igraph's LGL, `# a` heads the moves of `a`, each a line of TO and perhaps a weight. This goes by the
    /// text alone, since a TO such as `3,5` may have passed for an edge.
    fn check_lgl(&self) -> Result<()> {
        let lines = || self.text.lines();
        let fits = |line: &str| match line.split_once(' ') {
            Some(("#", name)) => !name.contains(' '),
            Some((_, weight)) => CellKind::of(weight).is_number(),
            None => true,
        };
        if !(self.text.starts_with("# ") && self.text.contains("\n# ") && lines().all(fits)) {
            return Ok(());
        }
        let ends: HashSet<_> = lines().filter_map(|line| line.split(' ').next()).collect();
        let heads_others = |(heading, row): (&str, &str)| {
            let is_end = |name| ends.contains(name) && !row.split(' ').contains(&name);
            !row.starts_with('#') && heading.strip_prefix("# ").is_some_and(is_end)
        };
        if lines().tuple_windows().any(heads_others) { Err(other_format("LGL")) } else { Ok(()) }
    }

    /// Lines such as `(3, 2)` or `3-2` are edges in a dialect that is not known, and not lone vertices.
    fn check_some_edge(&self) -> Result<()> {
        let is_name =
            |line: &str| line.trim().trim_matches('"').chars().all(|c| c.is_alphanumeric() || c == '_');
        if self.graph.moves.edge_count() == 0
            && self.dialect.header.is_none()
            && let Some(row) = rows(self.text).next()
            && !self.text.lines().all(is_name)
        {
            return Err(fault(row, "the file has no edge; expected FROM and TO").advise(
                "split them by spaces, a tab, a comma, a semicolon or ->, with no brackets around the two",
            ));
        }
        Ok(())
    }
}
