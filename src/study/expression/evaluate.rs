//! Evaluates an expression on a batch of positions, one node at a time.
//!
//! The cost of walking the graph is shared by up to a thousand lanes, and each node is a vectorised loop.

use std::sync::Arc;

use super::column::{Column, Operator};
use super::graph::{Expression, Function, MAX_FUNCTION_DEPTH, NodeId, Operation, Reads, Type};
use crate::study::side::Side;

const ZERO: Column = Column::Same(0);
const ONE: Column = Column::Same(1);

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Scalar(Column),
    /// The rows of a lane are its entries in these slots that are not zero, in order.
    Rows(Arc<[Column]>),
}

impl Value {
    fn map(&self, change: impl Fn(&Column) -> Column) -> Self {
        match self {
            Self::Scalar(column) => Self::Scalar(change(column)),
            Self::Rows(slots) => Self::Rows(slots.iter().map(change).filter(|slot| !slot.is(0)).collect()),
        }
    }

    pub fn pick(&self, lanes: &[u16]) -> Self {
        self.map(|column| column.pick(lanes))
    }

    /// One lane's value, in every lane.
    pub fn spread(&self, lane: usize) -> Self {
        self.map(|column| Column::Same(column.lane(lane)))
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Scalar(column) => column.bytes(),
            Self::Rows(slots) => slots.iter().map(Column::bytes).sum(),
        }
    }
}

/// What a table or a solver says of the positions of a batch, as far as it is asked.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    pub null: Option<Column>,
    pub grundy: Option<Column>,
}

/// The inputs of one batch, and the values of the nodes computed so far.
pub(crate) struct Evaluator<'a> {
    expression: &'a Expression,
    totals: [u32; 2],
    rows: Option<Value>,
    facts: Facts,
    variables: &'a [Column],
    parameters: [Column; MAX_FUNCTION_DEPTH],
    known: Vec<Option<Value>>,
}

impl<'a> Evaluator<'a> {
    /// Starts with nothing known but the bland and spicy totals.
    pub fn new(expression: &'a Expression, totals: [u32; 2]) -> Self {
        let known = vec![None; expression.nodes.len()];
        let parameters = [ZERO; MAX_FUNCTION_DEPTH];
        Self { expression, totals, rows: None, facts: Facts::default(), variables: &[], parameters, known }
    }

    /// Starts on an expression about variables, with a column for each.
    pub fn over(expression: &'a Expression, variables: &'a [Column]) -> Self {
        Self { variables, ..Self::new(expression, [0, 0]) }
    }

    /// Starts on all the positions with these totals at once. A result is a fault unless the totals and
    /// the outcome, if it is given, decide it for them all.
    pub fn blind(expression: &'a Expression, totals: [u32; 2], null: Option<bool>) -> Self {
        let unknown =
            |side, index: usize| match expression.nodes[expression.one_sided[side as usize][index]].kind {
                Type::Rows => Value::Rows([Column::UNKNOWN].into()),
                Type::Number | Type::Boolean => Value::Scalar(Column::UNKNOWN),
            };
        let mut evaluator = Self::new(expression, totals);
        let null = Some(null.map_or(Column::UNKNOWN, |null| Column::Same(null.into())));
        evaluator.start_batch(unknown, &Facts { null, grundy: Some(Column::UNKNOWN) });
        evaluator
    }

    /// Computes what depends on this side alone, for [`Self::start_batch`].
    pub fn one_sided(&mut self, side: Side, rows: &Value) -> Vec<Value> {
        self.rows = Some(rows.clone());
        self.expression.one_sided[side as usize].iter().map(|&id| self.value(id)).collect()
    }

    /// Forgets the last batch, and takes the one-sided values of each side and the facts of the next.
    pub fn start_batch(&mut self, one_sided: impl Fn(Side, usize) -> Value, facts: &Facts) {
        self.known.fill(None);
        self.facts = facts.clone();
        for side in Side::BOTH {
            for (index, &id) in self.expression.one_sided[side as usize].iter().enumerate() {
                self.known[id] = Some(one_sided(side, index));
            }
        }
    }

    pub fn result(&mut self) -> Column {
        self.scalar(self.expression.root)
    }

    /// The conjunction of the outermost `&&` terms: all of them, or those that need only some inputs.
    /// A false term hides a fault in any other, so the order in which they are tried does not show.
    pub fn terms(&mut self, available: Option<Reads>) -> Column {
        let mut all = ONE;
        for &term in &self.expression.terms {
            if !all.is(0) && available.is_none_or(|inputs| self.expression.nodes[term].reads.within(inputs)) {
                all = all.apply(Operator::Both, &self.scalar(term));
            }
        }
        all
    }

    fn scalar(&mut self, id: NodeId) -> Column {
        match self.value(id) {
            Value::Scalar(column) => column,
            Value::Rows(_) => unreachable!("types were checked"),
        }
    }

    fn slots(&mut self, id: NodeId) -> Arc<[Column]> {
        match self.value(id) {
            Value::Rows(slots) => slots,
            Value::Scalar(_) => unreachable!("types were checked"),
        }
    }

    fn value(&mut self, id: NodeId) -> Value {
        if let Some(value) = &self.known[id] {
            return value.clone();
        }
        let node = &self.expression.nodes[id];
        let value = match node.kind {
            Type::Rows => self.compute_rows(&node.operation),
            Type::Number | Type::Boolean => Value::Scalar(self.compute_scalar(&node.operation)),
        };
        self.known[id] = Some(value.clone());
        value
    }

    fn compute_scalar(&mut self, operation: &Operation) -> Column {
        match *operation {
            Operation::Constant(value) => Column::Same(value),
            Operation::Null => self.facts.null.clone().expect("the scan supplies outcomes that are read"),
            Operation::Grundy => self.facts.grundy.clone().expect("the scan supplies values that are read"),
            Operation::Variable(index) => self.variables[index].clone(),
            Operation::Total(side) => Column::Same(self.totals[side as usize].into()),
            Operation::Parameter(depth) => self.parameters[depth].clone(),
            Operation::Binary(operator, a, b) => self.scalar(a).apply(operator, &self.scalar(b)),
            Operation::If(test, then, otherwise) => match self.scalar(test) {
                Column::Same(0) => self.scalar(otherwise),
                Column::Same(1) => self.scalar(then),
                test => test.select(&self.scalar(then), &self.scalar(otherwise)),
            },
            Operation::Index(rows, index) => row_at(&self.slots(rows), &self.scalar(index)),
            Operation::SameRows(a, b) => same_rows(&self.slots(a), &self.slots(b)),
            Operation::Fold(operator, rows, None) => {
                self.slots(rows).iter().fold(ZERO, |so_far, slot| so_far.apply(operator, slot))
            }
            Operation::Fold(operator, rows, Some(function)) => {
                runs(&self.slots(rows)).fold(ZERO, |so_far, run| {
                    let image = run[0].select(&self.call(function, &run[0]), &ZERO);
                    run.iter().fold(so_far, |so_far, _| so_far.apply(operator, &image))
                })
            }
            Operation::All(rows, test) => {
                let slots = self.slots(rows);
                // Only computed rows can hold a fault, and one in any row comes before the tests.
                let is_given = matches!(self.expression.nodes[rows].operation, Operation::Rows(_));
                let mut all = if is_given { ONE } else { length(&slots).select(&ONE, &ONE) };
                for run in runs(&slots) {
                    if !all.is(0) {
                        all = all.select(&run[0].select(&self.call(test, &run[0]), &ONE), &ZERO);
                    }
                }
                all
            }
            Operation::Rows(_) | Operation::List(_) | Operation::Filter(..) => unreachable!("these are rows"),
        }
    }

    fn compute_rows(&mut self, operation: &Operation) -> Value {
        Value::Rows(match *operation {
            Operation::Rows(_) => {
                return self.rows.clone().expect("a batch starts with its one-sided values");
            }
            Operation::List(ref items) => items.iter().map(|&item| self.scalar(item)).collect(),
            Operation::Filter(rows, test) => (self.slots(rows).iter())
                .map(|slot| slot.select(&self.call(test, slot).select(slot, &ZERO), &ZERO))
                .collect(),
            Operation::If(test, then, otherwise) => {
                let (test, a, b) = (self.scalar(test), self.slots(then), self.slots(otherwise));
                // Even two empty branches need a slot, to carry a fault of the test.
                (0..a.len().max(b.len()).max(1))
                    .map(|slot| test.select(a.get(slot).unwrap_or(&ZERO), b.get(slot).unwrap_or(&ZERO)))
                    .collect()
            }
            _ => unreachable!("these are scalars"),
        })
    }

    /// A `let` can carry a function into another of the same depth, so the parameter is put back after.
    fn call(&mut self, function: Function, row: &Column) -> Column {
        if !Reads::parameter(function.depth).within(self.expression.nodes[function.body].reads) {
            return self.scalar(function.body);
        }
        let outer = self.bind(function.depth, row.clone());
        let image = self.scalar(function.body);
        self.bind(function.depth, outer);
        image
    }

    fn bind(&mut self, depth: usize, row: Column) -> Column {
        for &id in &self.expression.dependents[depth] {
            self.known[id] = None;
        }
        std::mem::replace(&mut self.parameters[depth], row)
    }
}

/// Groups the slots that hold one length in every lane, so that a function is called once for them all.
fn runs(slots: &[Column]) -> impl Iterator<Item = &[Column]> {
    slots.chunk_by(|a, b| matches!(*a, Column::Same(row) if b.is(row)))
}

fn length(slots: &[Column]) -> Column {
    slots.iter().fold(ZERO, |count, slot| count.apply(Operator::Add, &slot.select(&ONE, &ZERO)))
}

fn row_at(slots: &[Column], index: &Column) -> Column {
    let length = length(slots);
    let from_end = index.apply(Operator::Less, &ZERO);
    let mut ahead = from_end.select(&index.apply(Operator::Add, &length), index);
    // Zero, or the fault of the index or of any row.
    let mut row = ahead.apply(Operator::Equal, &length).select(&ZERO, &ZERO);
    for slot in slots {
        row = row.apply(Operator::Add, &ahead.select(&ZERO, slot));
        // Stopping at -1 keeps a huge negative index from overflowing.
        ahead = ahead.apply(Operator::Max, &Column::Same(-1));
        ahead = ahead.apply(Operator::Subtract, &slot.select(&ONE, &ZERO));
    }
    row
}

/// Equality in any order: as many rows, and each row of one as often in the other.
fn same_rows(a: &[Column], b: &[Column]) -> Column {
    let copies = |slots: &[Column], row: &Column| {
        slots.iter().fold(ZERO, |count, slot| count.apply(Operator::Add, &slot.apply(Operator::Equal, row)))
    };
    let fewer = if a.len() <= b.len() { a } else { b };
    fewer.iter().fold(length(a).apply(Operator::Equal, &length(b)), |same, row| {
        let as_often = copies(a, row).apply(Operator::Equal, &copies(b, row));
        same.select(&row.select(&as_often, &ONE), &ZERO)
    })
}
