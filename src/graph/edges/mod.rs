//! Edge lists. An edge list is CSV, with these liberties:
//!
//! ```text
//! file    = [title] [header] {row}     blank lines and comments may stand anywhere
//! row     = FROM [sep TO {sep cell}]   an empty TO is no move
//! sep     = one for the file: --> -> => → tab ; , | or spaces
//! cell    = "quoted, as in CSV" | bare, and held together by brackets
//! comment = a line that starts with # % or //, or the rest of a line from ` # `
//! ```
//!
//! `rows` cuts the text into cells, `layout` finds the separator and the header, this file makes the graph, and
//! `second_readings` refuses a file that could mean another.

mod layout;
mod rows;
mod second_readings;

use crate::error::{Error, Result};
use crate::graph::doubts::Draft;
use crate::graph::options::{Extras, Options, fault};
use crate::remedy::Remedy;
use layout::Layout;
use rows::{Kind, Row, SPACES, Sheet, Syntax};

const LONGEST_LINE: usize = 10_000_000;

/// An edge list that is read, and may yet be refused.
struct Reading<'a> {
    text: &'a str,
    options: &'a Options,
    layout: Layout,
    sheet: Sheet<'a>,
    draft: Draft,
    /// Each kind of third cell that nothing but its kind shows to be data, with the first row that has it.
    weights: Vec<(Kind, Row)>,
    /// The first and the last row that has an edge.
    outer_edges: Option<[Row; 2]>,
}

/// The graph, and which rows were passed over if they are more than a plain header.
pub(super) fn parse(text: &str, options: &Options) -> Result<(Draft, Option<String>)> {
    if let Some(at) = text.lines().position(|line| line.len() > LONGEST_LINE) {
        return Err(Error::input(format!("line {} is longer than {LONGEST_LINE} bytes", at + 1)));
    }
    let mut reading = Reading::of(text, false, options)?;
    if let Some((line, readings)) = reading.comment_that_may_be_a_row() {
        options.doubt(line, readings)?;
        reading = Reading::of(text, true, options)?;
        reading.comment_that_may_be_a_row().map_or(Ok(()), |(line, readings)| Err(fault(line, readings)))?;
    }
    match reading.check_header() {
        Err(_) if options.as_written => {
            return parse(text, &Options { header: Some(false), ..options.clone() });
        }
        checked => checked?,
    }
    reading.check_weights()?;
    if !options.as_written {
        reading.check_comments()?;
        reading.check_rows()?;
        reading.check_outer_edges()?;
    }
    let remark = reading.layout.header.as_ref().and_then(|header| {
        let has_title = reading.sheet.rows().next()?.line() < header.line();
        let title = if has_title { ", and the rows above it as a title" } else { "" };
        let is_plain = options.header.is_some() || layout::columns(header.cells()).is_some();
        (has_title || !is_plain).then(|| format!("Line {} is read as a header{title}.", header.line()))
    });
    Ok((reading.draft, remark))
}

impl<'a> Reading<'a> {
    fn of(text: &'a str, comments_need_a_space: bool, options: &'a Options) -> Result<Self> {
        let layout = Layout::of(text, Syntax { separator: SPACES, comments_need_a_space }, options)?;
        let sheet = Sheet::new(text, layout.syntax);
        if let Some(&(line, flaw)) = sheet.flaws.iter().find(|flaw| flaw.0 > layout.header_line()) {
            return Err(fault(line, flaw));
        }
        let has_data = layout.header.is_some() || text.starts_with("% asym");
        let extras = options.extras.or(has_data.then_some(Extras::Data));
        let mut draft = Draft::default();
        let mut weights = Vec::new();
        let mut outer_edges = None::<[Row; 2]>;
        for row in layout.body(&sheet) {
            let [from, to] = layout.ends_of(&row);
            let more = layout.ends[0].max(layout.ends[1]) + 1..row.width();
            check_shape(&row, &layout, extras)?;
            let third = row.text(more.start);
            let kind = Kind::of(third);
            if extras.is_none() && !more.is_empty() && weights.iter().all(|(known, _)| *known != kind) {
                weights.push((kind, row.clone()));
            }
            let tail = draft.vertex(from, row.line())?;
            let more_ends = more.filter(|_| extras == Some(Extras::Moves)).map(|at| row.text(at));
            for end in [to].into_iter().chain(more_ends).filter(|end| !end.is_empty()) {
                let head = draft.vertex(end, row.line())?;
                draft.graph.join(&[tail], &[head])?;
            }
            match &mut outer_edges {
                _ if to.is_empty() => {}
                Some([_, last]) => *last = row,
                None => outer_edges = Some([row.clone(), row]),
            }
        }
        Ok(Self { text, options, layout, sheet, draft, weights, outer_edges })
    }
}

fn check_shape(row: &Row, layout: &Layout, extras: Option<Extras>) -> Result<()> {
    let [from, to] = layout.ends_of(row);
    let third = row.text(layout.ends[1] + 1);
    let may_be_data = || match Kind::of(third) {
        _ if layout.syntax.is_arrow() || Kind::of(to) == Kind::Signs => false,
        // `3 2 1,3 2 0` is two names, and has no decimal comma.
        Kind::Decimal => !third.contains(',') || row.width() == layout.ends[1] + 2,
        Kind::Word | Kind::Signs => third == "NA" || third.parse::<f64>().is_ok(),
        _ => true,
    };
    let problem = match layout.width {
        Some(width) if row.width() > width && extras != Some(Extras::Moves) => {
            &format!("the header has {width} columns, but there are more")
        }
        None if row.margin() < layout.ends[0] => "the first column, empty in the rows above, is filled",
        _ if from.is_empty() => "FROM is empty",
        _ if from.contains('\n') || to.contains('\n') => "a name runs over several lines",
        None if extras.is_none() && row.width() > layout.ends[1] + 1 && !may_be_data() => {
            return Err(too_many_names(row));
        }
        _ => return Ok(()),
    };
    Err(fault(row.line(), format_args!("{problem}: {row}")))
}

fn too_many_names(row: &Row) -> Error {
    let problem = format!("expected FROM and TO, but found {} names: {row}", row.width() - row.margin());
    fault(row.line(), problem).mended_by(Remedy::ChooseExtras)
}
