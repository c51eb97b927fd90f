//! Builds the graph for the parser, and refuses operands of the wrong type.

use rustc_hash::FxHashMap;

use super::column::Operator;
use super::graph::{Function, Node, NodeId, Operation, Reads, Type};
use super::question::Question;
use super::rows::RowOperator;
use crate::rank::Side;

/// The most operations that may be applied one to the result of another.
const MAX_HEIGHT: usize = 500;

/// A place in the text, as the number of bytes from there to the end.
pub(super) type BytesLeft = usize;

#[derive(Debug)]
pub(super) struct Mistake {
    pub place: BytesLeft,
    pub message: String,
}

impl Mistake {
    pub fn new(place: BytesLeft, message: impl Into<String>) -> Self {
        Self { place, message: message.into() }
    }
}

type Typed<T = Term> = Result<T, Mistake>;

/// A node, and where its text starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub id: NodeId,
    pub place: BytesLeft,
}

#[derive(Clone, Copy)]
pub(super) enum Argument {
    Value(Term),
    Function { depth: usize, body: Term },
}

#[derive(Debug, Default)]
pub(super) struct Builder {
    pub nodes: Vec<Node>,
    ids: FxHashMap<(Operation, Type), NodeId>,
}

impl Builder {
    pub fn add(&mut self, place: BytesLeft, kind: Type, operation: Operation) -> Typed {
        if let Some(&id) = self.ids.get(&(operation.clone(), kind)) {
            return Ok(Term { id, place });
        }
        let operands = operation.operands();
        let height = operands.iter().map(|&id| self.nodes[id].height + 1).max().unwrap_or(0);
        if height > MAX_HEIGHT {
            return Err(Mistake::new(place, format!("more than {MAX_HEIGHT} operations are chained")));
        }
        let reads = match operation {
            Operation::Null => Reads::OUTCOME,
            Operation::Measure(measure) => Reads::measure(measure),
            Operation::Ask(_, bland, spicy) => {
                self.nodes[bland].reads | self.nodes[spicy].reads | Reads::ANSWERS
            }
            Operation::Variable(_) => Reads::VARIABLES,
            Operation::Total(side) => Reads::total(side),
            Operation::Rows(side) => Reads::side(side),
            Operation::Parameter(depth) => Reads::parameter(depth),
            Operation::Fold(_, rows, Some(function))
            | Operation::All(rows, function)
            | Operation::Filter(rows, function) => {
                self.nodes[rows].reads
                    | self.nodes[function.body].reads.without(Reads::parameter(function.depth))
            }
            _ => operands.iter().fold(Reads::default(), |reads, &id| reads | self.nodes[id].reads),
        };
        let id = self.nodes.len();
        self.ids.insert((operation.clone(), kind), id);
        self.nodes.push(Node { operation, kind, reads, height });
        Ok(Term { id, place })
    }

    pub fn number(&mut self, place: BytesLeft, value: i64) -> Typed {
        self.add(place, Type::Number, Operation::Constant(value))
    }

    pub fn boolean(&mut self, place: BytesLeft, value: bool) -> Typed {
        self.add(place, Type::Boolean, Operation::Constant(value.into()))
    }

    pub fn total(&mut self, place: BytesLeft) -> Typed {
        let bland = self.add(place, Type::Number, Operation::Total(Side::Bland))?;
        let spicy = self.add(place, Type::Number, Operation::Total(Side::Spicy))?;
        self.infix("+", bland, spicy)
    }

    fn kind(&self, term: Term) -> Type {
        self.nodes[term.id].kind
    }

    fn expect(&self, term: Term, wanted: Type, user: &str) -> Typed<NodeId> {
        let found = self.kind(term);
        if found == wanted {
            return Ok(term.id);
        }
        Err(Mistake::new(
            term.place,
            format!("{user} needs {}, but this gives {}", wanted.name(), found.name()),
        ))
    }

    pub fn not(&mut self, place: BytesLeft, term: Term) -> Typed {
        let (id, no) = (self.expect(term, Type::Boolean, "`not`")?, self.boolean(place, false)?.id);
        self.add(place, Type::Boolean, Operation::Binary(Operator::Equal, id, no))
    }

    /// Most claims have the form `!a || b`, which needs no negation.
    fn either(&mut self, place: BytesLeft, left: NodeId, right: NodeId) -> Typed<Operation> {
        let yes = self.boolean(place, true)?.id;
        let no = self.ids.get(&(Operation::Constant(0), Type::Boolean));
        Ok(match self.nodes[left].operation {
            Operation::Binary(Operator::Equal, negated, other) if Some(&other) == no => {
                Operation::If(negated, right, yes)
            }
            _ => Operation::If(left, yes, right),
        })
    }

    pub fn choice(&mut self, place: BytesLeft, test: Term, then: Term, otherwise: Term) -> Typed {
        let kind = self.kind(then);
        let test = self.expect(test, Type::Boolean, "`if`")?;
        let otherwise = self.expect(otherwise, kind, "to match `then`, `else`")?;
        self.add(place, kind, Operation::If(test, then.id, otherwise))
    }

    pub fn list(&mut self, place: BytesLeft, items: &[Term]) -> Typed {
        let items =
            items.iter().map(|&item| self.expect(item, Type::Number, "a row")).collect::<Typed<_>>()?;
        self.add(place, Type::Rows, Operation::List(items))
    }

    pub fn index(&mut self, rows: Term, index: Term) -> Typed {
        let operation = Operation::Index(
            self.expect(rows, Type::Rows, "indexing")?,
            self.expect(index, Type::Number, "an index")?,
        );
        self.add(rows.place, Type::Number, operation)
    }

    pub fn infix(&mut self, symbol: &str, left: Term, right: Term) -> Typed {
        let place = left.place;
        if matches!(symbol, "+" | "-" | "*")
            && [left, right].iter().any(|&term| self.kind(term) == Type::Rows)
        {
            return self.infix_on_rows(symbol, left, right);
        }
        let operands = match symbol {
            "&&" | "and" | "||" | "or" => Type::Boolean,
            "==" | "!=" => self.kind(left),
            "^" | "&" | "|" if self.kind(left) == Type::Boolean => Type::Boolean,
            _ => Type::Number,
        };
        let user = format!("`{symbol}` here");
        let a = self.expect(left, operands, &user)?;
        let b = self.expect(right, operands, &user)?;
        let arithmetic = |operator| (operands, Operation::Binary(operator, a, b));
        let (kind, operation) = match symbol {
            "&&" | "and" => (operands, Operation::If(a, b, self.boolean(place, false)?.id)),
            "||" | "or" => (operands, self.either(place, a, b)?),
            "==" | "!=" if operands == Type::Rows => (Type::Boolean, Operation::SameRows(a, b)),
            "==" | "!=" => (Type::Boolean, Operation::Binary(Operator::Equal, a, b)),
            "<" => (Type::Boolean, Operation::Binary(Operator::Less, a, b)),
            ">" => (Type::Boolean, Operation::Binary(Operator::Less, b, a)),
            "<=" => (Type::Boolean, Operation::Binary(Operator::AtMost, a, b)),
            ">=" => (Type::Boolean, Operation::Binary(Operator::AtMost, b, a)),
            "+" => arithmetic(Operator::Add),
            "-" => arithmetic(Operator::Subtract),
            "*" => arithmetic(Operator::Multiply),
            "/" | "//" => arithmetic(Operator::Divide),
            "%" => arithmetic(Operator::Remainder),
            "<<" => arithmetic(Operator::ShiftLeft),
            ">>" => arithmetic(Operator::ShiftRight),
            "^" => arithmetic(Operator::Xor),
            "&" => arithmetic(Operator::BitAnd),
            "|" => arithmetic(Operator::BitOr),
            "min" => arithmetic(Operator::Min),
            "max" => arithmetic(Operator::Max),
            _ => unreachable!("the parser knows no operator {symbol}"),
        };
        let term = self.add(place, kind, operation)?;
        if symbol == "!=" { self.not(place, term) } else { Ok(term) }
    }

    /// One of the operands is rows.
    fn infix_on_rows(&mut self, symbol: &str, left: Term, right: Term) -> Typed {
        let (rows, other) = if self.kind(left) == Type::Rows { (left, right) } else { (right, left) };
        let operation = match (symbol, self.kind(other)) {
            ("*", _) => {
                let copies = self.expect(other, Type::Number, "to repeat rows, `*`")?;
                Operation::RowBinary(RowOperator::Repeat, rows.id, copies)
            }
            ("+", Type::Rows) => Operation::RowBinary(RowOperator::Add, left.id, right.id),
            (_, Type::Rows) => Operation::RowBinary(RowOperator::Subtract, left.id, right.id),
            _ => {
                let problem = format!("`{symbol}` here needs a number, but this gives rows");
                let advice = format!("it takes two numbers, or rows on both sides, as in [2,4] {symbol} [4]");
                return Err(Mistake::new(rows.place, format!("{problem}; {advice}")));
            }
        };
        self.add(left.place, Type::Rows, operation)
    }

    pub fn call(&mut self, place: BytesLeft, name: &str, arguments: &[Argument]) -> Typed {
        let user = format!("`{name}`");
        if let (Some(question), &[Argument::Value(bland), Argument::Value(spicy)]) =
            (Question::named(name), arguments)
        {
            let bland = self.expect(bland, Type::Rows, &user)?;
            let spicy = self.expect(spicy, Type::Rows, &user)?;
            let kind = if question == Question::Completion { Type::Number } else { Type::Boolean };
            return self.add(place, kind, Operation::Ask(question, bland, spicy));
        }
        let combine = match name {
            "xor" => Operator::Xor,
            "min" => Operator::Shorter,
            "max" => Operator::Longer,
            _ => Operator::Add,
        };
        match (name, arguments) {
            ("abs", &[Argument::Value(value)]) => {
                self.expect(value, Type::Number, &user)?;
                let zero = self.number(place, 0)?;
                let is_negative = self.infix("<", value, zero)?;
                let negated = self.infix("-", zero, value)?;
                self.choice(place, is_negative, negated, value)
            }
            ("min" | "max", &[Argument::Value(a), Argument::Value(b)]) => {
                Ok(Term { place, ..self.infix(name, a, b)? })
            }
            ("sum" | "xor" | "min" | "max" | "len", &[Argument::Value(rows)]) => {
                let rows = self.expect(rows, Type::Rows, &user)?;
                let operation = match (name, &self.nodes[rows].operation) {
                    ("sum", &Operation::Rows(side)) => Operation::Total(side),
                    ("len", _) => {
                        let one = Function { depth: 0, body: self.number(place, 1)?.id };
                        Operation::Fold(combine, rows, Some(one))
                    }
                    _ => Operation::Fold(combine, rows, None),
                };
                self.add(place, Type::Number, operation)
            }
            (
                "sum" | "xor" | "count" | "all" | "any" | "filter",
                &[Argument::Value(rows), Argument::Function { depth, body }],
            ) => {
                let rows = self.expect(rows, Type::Rows, &user)?;
                let image = if matches!(name, "sum" | "xor") { Type::Number } else { Type::Boolean };
                let function = Function { depth, body: self.expect(body, image, &user)? };
                match name {
                    "filter" => self.add(place, Type::Rows, Operation::Filter(rows, function)),
                    "all" => self.add(place, Type::Boolean, Operation::All(rows, function)),
                    "any" => {
                        let fails = Function { depth, body: self.not(place, body)?.id };
                        let none = self.add(place, Type::Boolean, Operation::All(rows, fails))?;
                        self.not(place, none)
                    }
                    _ => self.add(place, Type::Number, Operation::Fold(combine, rows, Some(function))),
                }
            }
            _ => Err(Mistake::new(place, usage(name))),
        }
    }
}

pub(super) const FUNCTIONS: [&str; 14] = [
    "sum",
    "len",
    "xor",
    "min",
    "max",
    "abs",
    "all",
    "any",
    "count",
    "filter",
    "null",
    "hot_null",
    "misere_null",
    "completion",
];

pub(super) fn usage(name: &str) -> String {
    match name {
        "abs" => "`abs` is written abs(x), for a number x".into(),
        "len" => "`len` is written len(bland)".into(),
        "sum" | "xor" => format!("`{name}` is written {name}(bland) or {name}(bland, r -> r / 2)"),
        "min" | "max" => format!("`{name}` is written {name}(bland), or {name}(a, b) for two numbers"),
        "all" | "any" | "count" | "filter" => format!("`{name}` is written {name}(bland, r -> r > 1)"),
        _ if Question::named(name).is_some() => {
            format!("`{name}` takes bland rows and spicy rows, as in {name}([2,9], [6,4])")
        }
        _ => format!("there is no function `{name}`; there are {}", FUNCTIONS.join(", ")),
    }
}
