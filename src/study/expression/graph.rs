//! A typed expression as a graph in which equal subexpressions are one node.

use std::ops::BitOr;

use rustc_hash::FxHashSet;

use super::column::Operator;
use super::question::Question;
use super::rows::RowOperator;
use crate::rank::Side;

/// How deep functions such as `r -> r / 2` may nest. Each level multiplies the work by the number of rows.
pub(super) const MAX_FUNCTION_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Number,
    Boolean,
    Rows,
}

impl Type {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Boolean => "true or false",
            Self::Rows => "rows",
        }
    }
}

/// A number that the solver of a whole space finds for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    Grundy,
    Remoteness,
    Wins,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Grundy, Self::Remoteness, Self::Wins];
}

/// The set of inputs that a node's value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads(u16);

impl Reads {
    pub(super) const OUTCOME: Self = Self(1 << 4);
    /// The answers to questions about other positions.
    pub(super) const ANSWERS: Self = Self(1 << 5);
    pub(super) const VARIABLES: Self = Self(1 << 6);

    pub(super) fn total(side: Side) -> Self {
        Self(1 << side as u16)
    }

    /// The rows of a side, and so its total too.
    pub fn side(side: Side) -> Self {
        Self(0b101 << side as u16)
    }

    pub(super) fn measure(measure: Measure) -> Self {
        Self(1 << (7 + measure as usize))
    }

    pub(super) fn parameter(depth: usize) -> Self {
        Self(1 << (7 + Measure::ALL.len() + depth))
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(super) fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl BitOr for Reads {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub(super) type NodeId = usize;

/// A function of one row. Its parameter is named by how many functions surround it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Function {
    pub depth: usize,
    pub body: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Constant(i64),
    Null,
    Measure(Measure),
    Variable(usize),
    Total(Side),
    Rows(Side),
    Parameter(usize),
    Binary(Operator, NodeId, NodeId),
    /// Also `a && b` and `a || b`, with a constant for one branch.
    If(NodeId, NodeId, NodeId),
    List(Vec<NodeId>),
    RowBinary(RowOperator, NodeId, NodeId),
    /// About the position with these bland and spicy rows.
    Ask(Question, NodeId, NodeId),
    Index(NodeId, NodeId),
    SameRows(NodeId, NodeId),
    /// Combines the rows, or their images, starting from zero.
    Fold(Operator, NodeId, Option<Function>),
    All(NodeId, Function),
    Filter(NodeId, Function),
}

impl Operation {
    pub fn operands(&self) -> Vec<NodeId> {
        match *self {
            Self::Constant(_) | Self::Variable(_) | Self::Parameter(_) => vec![],
            Self::Null | Self::Measure(_) | Self::Total(_) | Self::Rows(_) => vec![],
            Self::Binary(_, a, b) | Self::Index(a, b) | Self::SameRows(a, b) => vec![a, b],
            Self::RowBinary(_, a, b) | Self::Ask(_, a, b) => vec![a, b],
            Self::If(test, then, otherwise) => vec![test, then, otherwise],
            Self::List(ref items) => items.clone(),
            Self::Fold(_, rows, None) => vec![rows],
            Self::Fold(_, rows, Some(function))
            | Self::All(rows, function)
            | Self::Filter(rows, function) => {
                vec![rows, function.body]
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub operation: Operation,
    pub kind: Type,
    pub reads: Reads,
    /// The longest path to a leaf, which bounds the evaluator's recursion.
    pub height: usize,
}

impl Node {
    pub fn asks(&self) -> bool {
        Reads::ANSWERS.within(self.reads)
    }
}

/// A number or a truth value that a position has, parsed from the language of [`Scan::filter`](crate::Scan::filter).
///
/// ```
/// let scan = spicy_nim::Scan::without_table(3).min_total(3);
/// assert_eq!(scan.count_by(["len(spicy) > 0".parse()?])?, [(vec![0], 3), (vec![1], 7)]);
/// # Ok::<(), spicy_nim::Error>(())
/// ```
// Within the crate, one may also be about a member of a family.
#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    pub(super) nodes: Vec<Node>,
    pub(super) root: NodeId,
    /// The operands of the outermost `&&`s.
    pub(super) terms: Vec<NodeId>,
    /// For each side, the largest subexpressions that read its rows and nothing else.
    pub(super) one_sided: [Vec<NodeId>; 2],
    /// For each depth, the nodes that change with that parameter.
    pub(super) dependents: [Vec<NodeId>; MAX_FUNCTION_DEPTH],
}

impl Expression {
    pub(super) fn new(text: &str, nodes: Vec<Node>, root: NodeId) -> Self {
        let kind = nodes[root].kind;
        let terms = frontier(root, |id| match nodes[id].operation {
            Operation::If(a, b, otherwise) if nodes[otherwise].operation == Operation::Constant(0) => {
                (kind == Type::Boolean).then(|| vec![a, b])
            }
            _ => None,
        });
        let one_sided = Side::BOTH.map(|side| {
            let reads_side = |id: NodeId| nodes[id].reads == Reads::side(side);
            let mut found = frontier(root, |id| (!reads_side(id)).then(|| nodes[id].operation.operands()));
            // A filter evaluates its terms one by one, so each needs a value of its own.
            found.extend(terms.iter().filter(|&&term| reads_side(term)));
            found.sort_unstable();
            found.dedup();
            found
        });
        let dependents = std::array::from_fn(|depth| {
            (0..nodes.len()).filter(|&id| Reads::parameter(depth).within(nodes[id].reads)).collect()
        });
        Self { text: text.to_owned(), nodes, root, terms, one_sided, dependents }
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is true or false, as 1 or 0, rather than a number.
    pub fn is_boolean(&self) -> bool {
        self.kind() == Type::Boolean
    }

    pub(super) fn kind(&self) -> Type {
        self.nodes[self.root].kind
    }

    pub(crate) fn reads_rows(&self, side: Side) -> bool {
        !self.one_sided[side as usize].is_empty()
    }

    pub(crate) fn reads_measure(&self, measure: Measure) -> bool {
        Reads::measure(measure).within(self.nodes[self.root].reads)
    }

    /// Whether it has a question about another position.
    pub(crate) fn asks(&self) -> bool {
        self.nodes[self.root].asks()
    }

    /// Whether it is `total`, or the sum that defines it.
    #[cfg(feature = "cli")]
    pub(crate) fn is_total(&self) -> bool {
        let Operation::Binary(Operator::Add, a, b) = self.nodes[self.root].operation else { return false };
        a != b && [a, b].iter().all(|&id| matches!(self.nodes[id].operation, Operation::Total(_)))
    }

    pub(crate) fn reads_outcome(&self) -> bool {
        Reads::OUTCOME.within(self.nodes[self.root].reads)
    }
}

/// Descends from the root, and gives the nodes at which `operands` refuses to go on, each once.
fn frontier(root: NodeId, operands: impl Fn(NodeId) -> Option<Vec<NodeId>>) -> Vec<NodeId> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![root];
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            match operands(id) {
                Some(operands) => pending.extend(operands.into_iter().rev()),
                None => found.push(id),
            }
        }
    }
    found
}
