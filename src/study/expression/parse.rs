//! The grammar, with Python's precedence. Every parser here consumes the space after what it reads.

use std::ops::Range;

use itertools::Itertools;
use winnow::ascii::{digit1, multispace0};
use winnow::combinator::{alt, eof, not, opt, peek, preceded, separated, terminated};
use winnow::error::{ErrMode, ParserError};
use winnow::prelude::*;
use winnow::stream::Stateful;
use winnow::token::{any, one_of, take_while};

use super::graph::{Expression, MAX_FUNCTION_DEPTH, Measure, NodeId, Operation, Type};
use super::question::Question;
use super::typing::{Argument, Builder, BytesLeft, FUNCTIONS, Mistake, Term, usage};
use crate::error::{Error, Result};
use crate::rank::Side;

const MAX_BYTES: usize = 100_000;
/// How deep brackets, calls, signs, `if` and `let` may nest.
const MAX_NESTING: usize = 100;

const KEYWORDS: [&str; 8] = ["if", "then", "else", "let", "in", "not", "and", "or"];
const BUILT_IN: [&str; 5] = ["null", "bland", "spicy", "true", "false"];
const COMPARISONS: &[&str] = &["==", "!=", "<=", ">=", "<", ">"];
/// The operators that bind tighter than comparisons, loosest first.
const ARITHMETIC: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "//", "%"]];

/// What an expression is about, which decides the names that it may use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Subject<'t> {
    #[default]
    Position,
    /// Numbers with these names. Of two with one name, the first is meant.
    Variables(&'t [&'t str]),
    /// A row of a pattern, in which any name is a variable.
    Pattern,
}

#[derive(Debug, Default)]
struct ParserState<'t> {
    subject: Subject<'t>,
    builder: Builder,
    /// The names in scope, innermost last.
    names: Vec<(&'t str, NodeId)>,
    /// For a pattern, the variables met so far.
    variables: Vec<&'t str>,
    functions: usize,
    nesting: usize,
}

type Input<'t> = Stateful<&'t str, ParserState<'t>>;
type Parsed<T = Term> = ModalResult<T, Mistake>;

impl ParserError<Input<'_>> for Mistake {
    type Inner = Self;

    fn from_input(input: &Input<'_>) -> Self {
        Self::new(place(input), "")
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

impl std::str::FromStr for Expression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Subject::Position.scalar(text)
    }
}

impl Subject<'_> {
    /// Parses an expression that must be true or false.
    pub fn condition(self, text: &str) -> Result<Expression> {
        self.typed(text, &[Type::Boolean])
    }

    /// Parses an expression that must be a number, or true or false.
    pub fn scalar(self, text: &str) -> Result<Expression> {
        self.typed(text, &[Type::Number, Type::Boolean])
    }

    fn typed(self, text: &str, wanted: &[Type]) -> Result<Expression> {
        let (expression, _) = parse(text, self, |mistake| point_at(text, mistake.place, &mistake.message))?;
        if !wanted.contains(&expression.kind()) {
            let found = expression.kind().name();
            let wanted = wanted[0].name();
            return Err(Error::input(format!("`{text}` gives {found}, but {wanted} is needed here")));
        }
        Ok(expression)
    }

    /// The input of this name, if there is one.
    fn input(self, name: &str) -> Option<(Type, Operation)> {
        Some(match (self, name) {
            (Self::Position, "null") => (Type::Boolean, Operation::Null),
            (Self::Position, "grundy") => (Type::Number, Operation::Measure(Measure::Grundy)),
            (Self::Position, "remoteness") => (Type::Number, Operation::Measure(Measure::Remoteness)),
            (Self::Position, "wins") => (Type::Number, Operation::Measure(Measure::Wins)),
            (Self::Position, "bland") => (Type::Rows, Operation::Rows(Side::Bland)),
            (Self::Position, "spicy") => (Type::Rows, Operation::Rows(Side::Spicy)),
            (Self::Position | Self::Pattern, _) => return None,
            (Self::Variables(names), _) => {
                (Type::Number, Operation::Variable(names.iter().position(|&own| own == name)?))
            }
        })
    }

    fn names(self) -> String {
        match self {
            Self::Position => "a position has bland, spicy, total, null, grundy, remoteness and wins".into(),
            Self::Pattern => unreachable!("any name is a variable"),
            Self::Variables(names) => format!("the names here are {}", names.iter().unique().join(", ")),
        }
    }
}

/// Parses the part of a pattern that gives a number or rows, and tells the names of its variables.
pub(crate) fn pattern_row(pattern: &str, part: Range<usize>) -> Result<(Expression, Vec<&str>)> {
    let after = pattern.len() - part.end;
    parse(&pattern[part], Subject::Pattern, |mistake| {
        point_at(pattern, mistake.place + after, &mistake.message)
    })
}

fn parse<'t>(
    text: &'t str,
    subject: Subject<'t>,
    report: impl FnOnce(Mistake) -> Error,
) -> Result<(Expression, Vec<&'t str>)> {
    if text.len() > MAX_BYTES {
        return Err(Error::input(format!("an expression may have at most {MAX_BYTES} bytes")));
    }
    let mut input =
        Input { input: text.trim_start(), state: ParserState { subject, ..ParserState::default() } };
    match terminated(expression, end).parse_next(&mut input) {
        Ok(root) => Ok((Expression::new(text, input.state.builder.nodes, root.id), input.state.variables)),
        Err(ErrMode::Cut(mistake) | ErrMode::Backtrack(mistake)) => Err(report(mistake)),
        Err(ErrMode::Incomplete(_)) => unreachable!("the text is complete"),
    }
}

/// Quotes the text around a mistake, with a caret under it.
pub(crate) fn point_at(text: &str, place: BytesLeft, message: &str) -> Error {
    const CONTEXT: usize = 70;
    let (before, after) = text.split_at(text.len() - place);
    let column = before.chars().count();
    let skipped = column.saturating_sub(CONTEXT);
    let quoted: String = (before.chars().skip(skipped).chain(after.chars().take(CONTEXT)))
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let indent = " ".repeat(column - skipped);
    Error::input(format!("{message} (character {})\n  {quoted}\n  {indent}^", column + 1))
}

fn place(input: &Input) -> BytesLeft {
    input.input.len()
}

fn refuse<T>(place: BytesLeft, message: impl Into<String>) -> Parsed<T> {
    Err(ErrMode::Cut(Mistake::new(place, message)))
}

fn build(input: &mut Input, add: impl FnOnce(&mut Builder) -> Result<Term, Mistake>) -> Parsed {
    add(&mut input.state.builder).map_err(ErrMode::Cut)
}

/// The next word or symbol, as long as it can be made.
fn token<'t>(input: &mut Input<'t>) -> Parsed<&'t str> {
    let pair = alt((alt(("&&", "||", "->", "=>", "//")), alt(("==", "!=", "<=", ">=", "<<", ">>"))));
    let single = one_of(|c| "+-*/%^&|<>=!()[],".contains(c)).take();
    terminated(alt((pair, single, take_while(1.., is_word))), multispace0).parse_next(input)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn word<'t>(input: &mut Input<'t>) -> Parsed<&'t str> {
    token.verify(|token: &str| token.starts_with(|c: char| c.is_alphabetic() || c == '_')).parse_next(input)
}

fn symbol<'t>(wanted: &[&str]) -> impl Parser<Input<'t>, &'t str, ErrMode<Mistake>> {
    token.verify(move |token: &str| wanted.contains(&token))
}

fn require(input: &mut Input, wanted: &str) -> Parsed<()> {
    match opt(symbol(&[wanted])).parse_next(input)? {
        Some(_) => Ok(()),
        None => unexpected(input, &format!("`{wanted}`")),
    }
}

fn end(input: &mut Input) -> Parsed<()> {
    match opt(eof).parse_next(input)? {
        Some(_) => Ok(()),
        None => unexpected(input, "an operator or the end"),
    }
}

fn unexpected<T>(input: &mut Input, wanted: &str) -> Parsed<T> {
    let place = place(input);
    let found = match opt(alt((token, any.take()))).parse_next(input)? {
        Some("=") => "`=`; equality is written `==`".into(),
        Some(arrow @ ("=>" | "->")) => format!("`{arrow}`; that a implies b is written `!a || b`"),
        Some(",") if wanted == "`)`" => "`,`; rows are written [3,1]".into(),
        Some("in") => "`in`; to look for a row, write any(bland, r -> r == 2)".into(),
        Some(token) => format!("`{}`", token.escape_debug()),
        None => "the end".into(),
    };
    refuse(place, format!("expected {wanted}, found {found}"))
}

fn nested<'t>(input: &mut Input<'t>, inner: impl FnOnce(&mut Input<'t>) -> Parsed) -> Parsed {
    if input.state.nesting > MAX_NESTING {
        return refuse(place(input), format!("the expression nests more than {MAX_NESTING} deep"));
    }
    input.state.nesting += 1;
    let term = inner(input);
    input.state.nesting -= 1;
    term
}

fn left_to_right<'t>(
    input: &mut Input<'t>,
    operators: &[&str],
    operand: impl Fn(&mut Input<'t>) -> Parsed,
) -> Parsed {
    let mut left = operand(input)?;
    while let Some(operator) = opt(symbol(operators)).parse_next(input)? {
        let right = operand(input)?;
        left = build(input, |builder| builder.infix(operator, left, right))?;
    }
    Ok(left)
}

fn expression(input: &mut Input) -> Parsed {
    let conjunction = |input: &mut Input| left_to_right(input, &["&&", "and"], comparison);
    nested(input, |input| left_to_right(input, &["||", "or"], conjunction))
}

/// `a < b <= c` means `a < b && b <= c`.
fn comparison(input: &mut Input) -> Parsed {
    let mut left = arithmetic(input, 0)?;
    let mut chain = None;
    while let Some(operator) = opt(symbol(COMPARISONS)).parse_next(input)? {
        let right = arithmetic(input, 0)?;
        chain = Some(build(input, |builder| {
            let link = builder.infix(operator, left, right)?;
            chain.map_or(Ok(link), |chain| builder.infix("&&", chain, link))
        })?);
        left = right;
    }
    Ok(chain.unwrap_or(left))
}

fn arithmetic(input: &mut Input, level: usize) -> Parsed {
    match ARITHMETIC.get(level) {
        Some(operators) => left_to_right(input, operators, |input| arithmetic(input, level + 1)),
        None => prefixed(input),
    }
}

/// An operand. `not` takes in a whole comparison; `if` and `let` reach as far right as they can.
fn prefixed(input: &mut Input) -> Parsed {
    let place = place(input);
    match opt(symbol(&["-", "+", "!", "not", "if", "let"])).parse_next(input)? {
        None => indexed(input),
        Some(sign @ ("-" | "+")) => {
            let operand = nested(input, prefixed)?;
            let zero = build(input, |builder| builder.number(place, 0))?;
            build(input, |builder| builder.infix(sign, zero, operand))
        }
        Some("if") => {
            let test = expression(input)?;
            require(input, "then")?;
            let then = expression(input)?;
            require(input, "else")?;
            let otherwise = expression(input)?;
            build(input, |builder| builder.choice(place, test, then, otherwise))
        }
        Some("let") => {
            let name = new_name(input)?;
            require(input, "=")?;
            let value = expression(input)?;
            require(input, "in")?;
            Ok(Term { place, ..with_name(input, name, value)? })
        }
        Some(_) => {
            let operand = nested(input, comparison)?;
            build(input, |builder| builder.not(place, operand))
        }
    }
}

fn new_name<'t>(input: &mut Input<'t>) -> Parsed<&'t str> {
    let place = place(input);
    match opt(word).parse_next(input)? {
        Some(name) if KEYWORDS.contains(&name) || BUILT_IN.contains(&name) => {
            refuse(place, format!("`{name}` already has a meaning; choose another name"))
        }
        Some(name) => Ok(name),
        None => unexpected(input, "a name"),
    }
}

fn with_name<'t>(input: &mut Input<'t>, name: &'t str, value: Term) -> Parsed {
    input.state.names.push((name, value.id));
    let body = expression(input);
    input.state.names.pop();
    body
}

fn indexed(input: &mut Input) -> Parsed {
    let mut term = atom(input)?;
    while let Some(index) = opt(preceded(symbol(&["["]), expression)).parse_next(input)? {
        require(input, "]")?;
        term = build(input, |builder| builder.index(term, index))?;
    }
    Ok(term)
}

fn atom(input: &mut Input) -> Parsed {
    let place = place(input);
    if let Some(digits) = opt(terminated(digit1, multispace0)).parse_next(input)? {
        let Ok(value) = digits.parse() else { return refuse(place, "this number does not fit in 64 bits") };
        return build(input, |builder| builder.number(place, value));
    }
    if let Some(inner) = opt(preceded(symbol(&["("]), expression)).parse_next(input)? {
        require(input, ")")?;
        return Ok(Term { place, ..inner });
    }
    if opt(symbol(&["["])).parse_next(input)?.is_some() {
        let items = items_until(input, "]", expression)?;
        return build(input, |builder| builder.list(place, &items));
    }
    let Some(name) = opt(word.verify(|name: &str| !KEYWORDS.contains(&name))).parse_next(input)? else {
        return unexpected(input, "a value");
    };
    let subject = input.state.subject;
    if opt(symbol(&["("])).parse_next(input)?.is_some() {
        if matches!(subject, Subject::Pattern) && Question::named(name).is_some() {
            return refuse(place, "a pattern's rows cannot ask about other positions");
        }
        let arguments = items_until(input, ")", argument)?;
        return build(input, |builder| builder.call(place, name, &arguments));
    }
    if let Some(&(_, id)) = input.state.names.iter().rfind(|(own, _)| *own == name) {
        return Ok(Term { id, place });
    }
    let is_truth = ["true", "false"].contains(&name);
    if matches!(subject, Subject::Pattern) && !is_truth {
        let variables = &mut input.state.variables;
        let index = variables.iter().position(|&own| own == name).unwrap_or_else(|| {
            variables.push(name);
            variables.len() - 1
        });
        return build(input, |builder| builder.add(place, Type::Number, Operation::Variable(index)));
    }
    build(input, |builder| match subject.input(name) {
        Some((kind, operation)) => builder.add(place, kind, operation),
        None if is_truth => builder.boolean(place, name == "true"),
        None if name == "total" && matches!(subject, Subject::Position) => builder.total(place),
        None if FUNCTIONS.contains(&name) && name != "null" => Err(Mistake::new(place, usage(name))),
        None => Err(Mistake::new(place, format!("`{name}` is not defined; {}", subject.names()))),
    })
}

fn items_until<'t, T>(
    input: &mut Input<'t>,
    closing: &str,
    item: fn(&mut Input<'t>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    let items = separated(0.., preceded(not(symbol(&[closing])), item), symbol(&[","])).parse_next(input)?;
    require(input, closing)?;
    Ok(items)
}

fn argument(input: &mut Input) -> Parsed<Argument> {
    let place = place(input);
    if opt(peek((word, symbol(&["->", "=>"])))).parse_next(input)?.is_none() {
        return expression(input).map(Argument::Value);
    }
    let name = terminated(new_name, token).parse_next(input)?;
    let depth = input.state.functions;
    if depth == MAX_FUNCTION_DEPTH {
        return refuse(place, format!("functions nest more than {MAX_FUNCTION_DEPTH} deep"));
    }
    let parameter = build(input, |builder| builder.add(place, Type::Number, Operation::Parameter(depth)))?;
    input.state.functions += 1;
    let body = with_name(input, name, parameter);
    input.state.functions -= 1;
    Ok(Argument::Function { depth, body: body? })
}
