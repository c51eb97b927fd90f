//! The rows of an edge list, each of which must fit the file's one dialect.

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::graph::edge_cells::{Cell, CellKind, Line, SEPARATORS, Separator, is_row, lines};
use crate::graph::edge_dialect::{Dialect, Extras, undirected};
use crate::graph::named::Graph;
use crate::remedy::Remedy;

pub(super) const QUOTE_IT: &str = "write one edge a line, and quote a name that holds a separator";

/// A file, and what its rows have said.
pub(super) struct Reading<'a> {
    pub text: &'a str,
    pub dialect: Dialect<'a>,
    pub graph: Graph,
    /// Each kind of third cell that was taken for a weight, with the first row that has it.
    pub weights: Vec<(CellKind, Line<'a>)>,
}

pub(super) fn fault((number, line): Line, problem: impl Display) -> Error {
    let shown: String = line.trim().chars().take(60).collect();
    Error::input(format!("line {number}: {problem} in {shown:?}"))
}

pub(super) fn too_many_names(row: Line, count: usize) -> Error {
    fault(row, format_args!("expected FROM and TO, but found {count} names")).mended_by(Remedy::ChooseExtras)
}

impl<'a> Reading<'a> {
    pub fn of(text: &'a str, dialect: Dialect<'a>) -> Result<Self> {
        let mut reading = Self { text, dialect, graph: Graph::new(), weights: Vec::new() };
        let ((above, heading), columns) = dialect.header.unwrap_or(((0, ""), dialect.needed()));
        let (mut cells, mut lines) = (Vec::new(), lines(text).skip(above));
        // Files that were joined repeat their header.
        while let Some(mut row) = lines.find(|&(_, line)| is_row(line) && line != heading) {
            let mut comment = dialect.separator.split(row.1, columns, &mut cells);
            // A spreadsheet's note may run over several lines, within its quotes.
            if comment.is_none()
                && dialect.header.is_some()
                && let Some((_, last)) = lines.find(|(_, line)| line.matches('"').count() % 2 == 1)
            {
                let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
                row.1 = &text[offset(row.1)..offset(last) + last.len()];
                comment = dialect.separator.split(row.1, columns, &mut cells);
                let is_broken = |at| cells.get(at).is_some_and(|cell: &Cell| cell.text.contains('\n'));
                if comment.is_some() && (is_broken(dialect.from) || is_broken(dialect.to)) {
                    return Err(fault(row, "a name runs over several lines"));
                }
            }
            let comment = comment.ok_or_else(|| fault(row, "a quote is unclosed or misplaced"))?;
            reading.check_row(row, &cells, comment)?;
            reading.add_row(row, &cells)?;
        }
        Ok(reading)
    }

    fn check_row(&self, row: Line, cells: &[Cell], comment: &str) -> Result<()> {
        let Dialect { separator, from, to, extras, header } = self.dialect;
        if let Some((_, width)) = header.filter(|&(_, width)| cells.len() > width) {
            return Err(fault(row, format_args!("the header has {width} columns, but there are more")));
        }
        let mut data = cells.iter().enumerate().filter(|&(at, _)| at != from && at != to);
        if data.any(|(_, cell)| {
            ["undirected", "mutual"].iter().any(|word| word.eq_ignore_ascii_case(&cell.text))
        }) {
            return Err(undirected(row.0));
        }
        if self.may_end_a_name(cells, comment) {
            return Err(fault(row, "` # ` may start a comment or be part of a name").advise(QUOTE_IT));
        }
        if cells.len() < self.dialect.needed() {
            if !separator.is_in(row.1) && SEPARATORS.iter().any(|other| other.cells(row.1).len() > 1) {
                return Err(fault(row, "the separator is not that of the other lines")
                    .advise("quote it if it is one name"));
            }
        } else if header.is_none()
            && extras != Extras::Data
            && cells[..from].iter().any(|cell| !cell.text.is_empty())
        {
            return Err(fault(row, "the first column, empty in the rows above, is filled"));
        } else if header.is_none()
            && let Some(mark) = self.dialect.leftover(&cells[from], &cells[to])
        {
            return Err(fault(row, format_args!("{mark} is left in a name")).advise(QUOTE_IT));
        }
        Ok(())
    }

    /// Whether a comment is as likely the rest of a name such as `row # 1`.
    fn may_end_a_name(&self, cells: &[Cell], comment: &str) -> bool {
        let (separator, needed) = (self.dialect.separator, self.dialect.needed());
        let Some(words) = comment.strip_prefix("# ") else { return false };
        let is_blanks = separator == Separator::Blanks;
        let is_numbered = || match &separator.cells(words)[..] {
            [number, ..] => number.is_number() && (!is_blanks || words.contains(" # ")),
            [] => false,
        };
        let follows_a_word =
            cells.last().is_some_and(|last| !last.is_quoted && last.text.ends_with(char::is_alphabetic));
        (cells.len() < needed && !is_blanks && separator.is_in(words))
            || (cells.len() <= needed && follows_a_word && is_numbered())
    }

    fn add_row(&mut self, row: Line<'a>, cells: &[Cell]) -> Result<()> {
        let dialect = self.dialect;
        let name = |column: usize| cells.get(column).filter(|cell| !cell.text.is_empty());
        let Some(from) = name(dialect.from) else {
            return if cells.is_empty() { Ok(()) } else { Err(fault(row, "FROM is empty")) };
        };
        // R quotes every name, but not its mark for a missing one.
        let to = name(dialect.to).filter(|to| to.text != "NA" || to.is_quoted || !from.is_quoted);
        let extras = cells.get(dialect.needed()..).unwrap_or_default();
        let mut more_ends = &extras[..0];
        match (dialect.extras, extras.first().map(|third| CellKind::of(&third.text))) {
            (Extras::Data, _) | (Extras::Detect, None) => {}
            (Extras::Moves, _) => {
                let is_list = |cell: &Cell| !cell.is_quoted && Separator::Blanks.cells(&cell.text).len() > 1;
                if cells.iter().any(is_list) {
                    return Err(fault(row, "a name holds a space").advise("quote it if it is one name"));
                }
                more_ends = extras;
            }
            (_, Some(CellKind::Attributes)) if extras.len() == 1 && to.is_some() => {}
            (_, Some(kind @ (CellKind::Whole | CellKind::Decimal | CellKind::Stamp | CellKind::Missing)))
                if !dialect.separator.is_arrow() && to.is_some_and(Cell::is_wordy) =>
            {
                if self.weights.iter().all(|&(known, _)| known != kind) {
                    self.weights.push((kind, row));
                }
            }
            _ => return Err(too_many_names(row, extras.len() + 2)),
        }
        let at_line = |error: Error| error.at_line(row.0);
        let tail = self.graph.vertex(&from.text).map_err(at_line)?;
        for end in to.into_iter().chain(more_ends).filter(|end| !end.text.is_empty()) {
            self.graph
                .vertex(&end.text)
                .and_then(|head| self.graph.join(&[tail], &[head]))
                .map_err(at_line)?;
        }
        Ok(())
    }
}
