//! Evaluates an expression on a batch of positions, one node at a time.
//!
//! The cost of walking the graph is shared by up to a thousand lanes, and each node is a vectorised loop.
//! Most nodes are computed for all lanes, needed or not. A question about another position may be slow or
//! out of reach, so the evaluator tracks the lanes that are **wanted**, and asks only for those.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::column::{Column, Operator};
use super::fault::Fault;
use super::graph::{Expression, Function, MAX_FUNCTION_DEPTH, Measure, NodeId, Operation, Reads, Type};
use super::question::{Ask, Question, Unanswered};
use super::rows::{self, RowOperator, length, row_at, runs, same_rows};
use crate::game::Position;
use crate::rank::Side;

const ZERO: Column = Column::Same(0);
const ONE: Column = Column::Same(1);

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Scalar(Column),
    /// Slots, as [`rows`] describes them.
    Rows(Arc<[Column]>),
}

impl Value {
    fn map(&self, change: impl Fn(&Column) -> Column) -> Self {
        match self {
            Self::Scalar(column) => Self::Scalar(change(column)),
            Self::Rows(slots) => Self::Rows(slots.iter().map(change).filter(|slot| !slot.is(0)).collect()),
        }
    }

    fn scalar(self) -> Column {
        match self {
            Self::Scalar(column) => column,
            Self::Rows(_) => unreachable!("types were checked"),
        }
    }

    fn slots(self) -> Arc<[Column]> {
        match self {
            Self::Rows(slots) => slots,
            Self::Scalar(_) => unreachable!("types were checked"),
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
    pub measures: [Option<Column>; Measure::ALL.len()],
}

impl Facts {
    /// One lane's facts, in every lane.
    pub fn spread(&self, lane: usize) -> Self {
        let spread = |fact: &Option<Column>| fact.as_ref().map(|fact| Column::Same(fact.lane(lane)));
        Self { null: spread(&self.null), measures: self.measures.each_ref().map(spread) }
    }
}

/// The inputs of one batch, and the values of the nodes computed so far.
pub(crate) struct Evaluator<'a> {
    expression: &'a Expression,
    totals: [u32; 2],
    /// The rows of each side. A batch has none, and is given what depends on them instead.
    rows: [Option<Value>; 2],
    facts: Facts,
    variables: &'a [Column],
    parameters: [Column; MAX_FUNCTION_DEPTH],
    known: Vec<Option<Value>>,
    asked: Option<&'a dyn Ask>,
    /// True in the lanes that need the node at hand. An answer in any other may be unknown.
    wanted: Column,
    /// For each known node that depends on answers, the lanes that were wanted.
    known_for: FxHashMap<NodeId, Column>,
    unanswered: Option<Unanswered>,
    /// With one lane nothing unused is computed, so this is why the result is undefined if it is.
    first_fault: Option<Fault>,
}

impl<'a> Evaluator<'a> {
    /// Starts with nothing known but the bland and spicy totals.
    pub fn new(expression: &'a Expression, totals: [u32; 2]) -> Self {
        Self {
            expression,
            totals,
            rows: [None, None],
            facts: Facts::default(),
            variables: &[],
            parameters: [ZERO; MAX_FUNCTION_DEPTH],
            known: vec![None; expression.nodes.len()],
            asked: None,
            wanted: ZERO,
            known_for: FxHashMap::default(),
            unanswered: None,
            first_fault: None,
        }
    }

    /// Starts on one position of a scan.
    pub fn at(expression: &'a Expression, position: &Position, facts: Facts) -> Self {
        let sides = [position.bland(), position.spicy()];
        let slots = |rows: &[u64]| Value::Rows(rows.iter().map(|&row| Column::Same(row as i64)).collect());
        let totals = sides.map(|rows| rows.iter().sum::<u64>() as u32);
        Self { rows: sides.map(slots).map(Some), facts, ..Self::new(expression, totals) }
    }

    /// Says what answers the questions of [`Self::result_for`] and [`Self::terms_for`].
    pub fn asking(self, asked: &'a dyn Ask) -> Self {
        Self { asked: Some(asked), ..self }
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
        evaluator
            .start_batch(unknown, &Facts { null, measures: Measure::ALL.map(|_| Some(Column::UNKNOWN)) });
        evaluator
    }

    /// Computes what depends on this side alone, for [`Self::start_batch`].
    pub fn one_sided(&mut self, side: Side, rows: &Value) -> Vec<Value> {
        self.rows[side as usize] = Some(rows.clone());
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

    /// The value in every lane. What needs an answer about another position is unknown.
    pub fn result(&mut self) -> Column {
        self.scalar(self.expression.root)
    }

    /// The same, with the answers that the `wanted` lanes need.
    pub fn result_for(&mut self, wanted: &Column) -> Result<Column, Unanswered> {
        self.wanting(wanted, Self::result)
    }

    /// All the [terms](Self::terms), with the answers that are needed in the lanes where `open` is not false.
    pub fn terms_for(&mut self, open: &Column) -> Result<Column, Unanswered> {
        self.wanting(&ONE.and_where(open, |open| open != 0), |evaluator| evaluator.terms(None))
    }

    /// Puts the value of an expression about one member in `rows`. A number is one row.
    pub fn result_as_rows(&mut self, rows: &mut Vec<u64>) -> Result<(), Fault> {
        let slots = match self.value(self.expression.root) {
            Value::Scalar(row) => [row].into(),
            Value::Rows(slots) => slots,
        };
        rows::read(&slots, 0, rows).map_err(|fault| self.explain(fault))
    }

    /// The cause of a fault in the result of an evaluator of one lane.
    pub fn explain(&self, fault: Fault) -> Fault {
        self.first_fault.filter(|_| fault == Fault::Undefined).unwrap_or(fault)
    }

    fn wanting(
        &mut self,
        wanted: &Column,
        run: impl FnOnce(&mut Self) -> Column,
    ) -> Result<Column, Unanswered> {
        self.wanted = wanted.clone();
        let result = run(self);
        self.wanted = ZERO;
        self.unanswered.take().map_or(Ok(result), Err)
    }

    /// The value of a node, which is needed only in the wanted lanes where `guard` passes a test.
    fn guarded(&mut self, id: NodeId, guard: &Column, test: fn(i64) -> bool) -> Value {
        if !self.expression.nodes[id].asks() {
            return self.value(id);
        }
        let narrower = self.wanted.and_where(guard, test);
        let outer = std::mem::replace(&mut self.wanted, narrower);
        let value = self.value(id);
        self.wanted = outer;
        value
    }

    /// The conjunction of the outermost `&&` terms: all of them, or those that need only some inputs.
    /// A false term hides a fault in any other, so the order in which they are tried does not show.
    pub fn terms(&mut self, available: Option<Reads>) -> Column {
        let mut all = ONE;
        for &term in &self.expression.terms {
            if !all.is(0) && available.is_none_or(|inputs| self.expression.nodes[term].reads.within(inputs)) {
                all = all.apply(Operator::Both, &self.guarded(term, &all, |open| open != 0).scalar());
            }
        }
        all
    }

    fn scalar(&mut self, id: NodeId) -> Column {
        self.value(id).scalar()
    }

    fn slots(&mut self, id: NodeId) -> Arc<[Column]> {
        self.value(id).slots()
    }

    fn value(&mut self, id: NodeId) -> Value {
        let asks = self.expression.nodes[id].asks();
        let lanes = match &self.known[id] {
            None if !asks => return self.compute(id),
            None => self.wanted.clone(),
            Some(value) if !asks || self.wanted.and_where(&self.known_for[&id], |was| was == 0).is(0) => {
                return value.clone();
            }
            // The lanes of a node only grow, so a shared one is not computed again for each path to it.
            Some(_) => self.wanted.apply(Operator::BitOr, &self.known_for[&id]),
        };
        let outer = std::mem::replace(&mut self.wanted, lanes);
        let value = self.compute(id);
        self.known_for.insert(id, std::mem::replace(&mut self.wanted, outer));
        value
    }

    fn compute(&mut self, id: NodeId) -> Value {
        let node = &self.expression.nodes[id];
        let value = match node.kind {
            Type::Rows => self.compute_rows(&node.operation),
            Type::Number | Type::Boolean => Value::Scalar(self.compute_scalar(&node.operation)),
        };
        self.known[id] = Some(value.clone());
        value
    }

    fn note(&mut self, fault: Fault) {
        if fault != Fault::Overflow {
            self.first_fault.get_or_insert(fault);
        }
    }

    fn binary(&mut self, operator: Operator, a: NodeId, b: NodeId) -> Column {
        let result = self.scalar(a).apply(operator, &self.scalar(b));
        if result.is(Fault::Undefined.lane()) {
            let shifts = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
            self.note(if shifts { Fault::NegativeShift } else { Fault::DivisionByZero });
        }
        result
    }

    fn ask(&mut self, question: Question, bland: NodeId, spicy: NodeId) -> Column {
        let sides = [self.slots(bland), self.slots(spicy)];
        if self.wanted.is(0) || self.unanswered.is_some() {
            return Column::UNKNOWN;
        }
        let asked = self.asked.expect("an evaluator that wants answers has something to ask");
        let wanted = self.wanted.clone();
        let answers = question.put(asked, [&sides[0], &sides[1]], &wanted, |fault| self.note(fault));
        answers.unwrap_or_else(|unanswered| {
            self.unanswered = Some(unanswered);
            Column::UNKNOWN
        })
    }

    /// The two branches of an `if`, whose test is not the same truth value in all lanes.
    fn branches(&mut self, test: &Column, then: NodeId, otherwise: NodeId) -> [Value; 2] {
        [self.guarded(then, test, |test| test == 1), self.guarded(otherwise, test, |test| test == 0)]
    }

    fn compute_scalar(&mut self, operation: &Operation) -> Column {
        match *operation {
            Operation::Constant(value) => Column::Same(value),
            Operation::Null => self.facts.null.clone().expect("the scan supplies outcomes that are read"),
            Operation::Measure(measure) => {
                self.facts.measures[measure as usize].clone().expect("the scan supplies values that are read")
            }
            Operation::Ask(question, bland, spicy) => self.ask(question, bland, spicy),
            Operation::Variable(index) => self.variables[index].clone(),
            Operation::Total(side) => Column::Same(self.totals[side as usize].into()),
            Operation::Parameter(depth) => self.parameters[depth].clone(),
            Operation::Binary(operator, a, b) => self.binary(operator, a, b),
            Operation::If(test, then, otherwise) => match self.scalar(test) {
                Column::Same(0) => self.scalar(otherwise),
                Column::Same(1) => self.scalar(then),
                test => {
                    let [then, otherwise] = self.branches(&test, then, otherwise).map(Value::scalar);
                    test.select(&then, &otherwise)
                }
            },
            Operation::Index(rows, index) => row_at(&self.slots(rows), &self.scalar(index)),
            Operation::SameRows(a, b) => same_rows(&self.slots(a), &self.slots(b)),
            Operation::Fold(operator, rows, None) => {
                self.slots(rows).iter().fold(ZERO, |so_far, slot| so_far.apply(operator, slot))
            }
            Operation::Fold(operator, rows, Some(function)) => {
                runs(&self.slots(rows)).fold(ZERO, |so_far, run| {
                    let image = run[0].select(&self.call(function, &run[0], &ONE), &ZERO);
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
                        all = all.select(&run[0].select(&self.call(test, &run[0], &all), &ONE), &ZERO);
                    }
                }
                all
            }
            Operation::Rows(_) | Operation::List(_) | Operation::RowBinary(..) | Operation::Filter(..) => {
                unreachable!("these are rows")
            }
        }
    }

    fn compute_rows(&mut self, operation: &Operation) -> Value {
        Value::Rows(match *operation {
            Operation::Rows(side) => {
                return self.rows[side as usize].clone().expect("a batch starts with its one-sided values");
            }
            Operation::RowBinary(operator, left, right) => {
                let left = self.slots(left);
                let right = match operator {
                    RowOperator::Repeat => [self.scalar(right)].into(),
                    RowOperator::Add | RowOperator::Subtract => self.slots(right),
                };
                operator.apply(&left, &right, |fault| self.note(fault))
            }
            Operation::List(ref items) => items.iter().map(|&item| self.scalar(item)).collect(),
            Operation::Filter(rows, test) => (self.slots(rows).iter())
                .map(|slot| slot.select(&self.call(test, slot, &ONE).select(slot, &ZERO), &ZERO))
                .collect(),
            Operation::If(test, then, otherwise) => {
                let test = match self.scalar(test) {
                    Column::Same(0) => return self.value(otherwise),
                    Column::Same(1) => return self.value(then),
                    test => test,
                };
                let [a, b] = self.branches(&test, then, otherwise).map(Value::slots);
                // Even two empty branches need a slot, to carry a fault of the test.
                (0..a.len().max(b.len()).max(1))
                    .map(|slot| test.select(a.get(slot).unwrap_or(&ZERO), b.get(slot).unwrap_or(&ZERO)))
                    .collect()
            }
            _ => unreachable!("these are scalars"),
        })
    }

    /// A function's values, which are needed in the lanes that have a row and are `open`.
    fn call(&mut self, function: Function, row: &Column, open: &Column) -> Column {
        if row.is(0) {
            return ZERO;
        }
        let body = &self.expression.nodes[function.body];
        let is_row = |row| row != 0 && Fault::of(row).is_none();
        let needed = if body.asks() { open.and_where(row, is_row) } else { ONE };
        // A `let` can carry a function into another of the same depth, so the parameter is put back after.
        let reads_row = Reads::parameter(function.depth).within(body.reads);
        let outer = reads_row.then(|| self.bind(function.depth, row.clone()));
        let image = self.guarded(function.body, &needed, |needed| needed == 1).scalar();
        if let Some(outer) = outer {
            self.bind(function.depth, outer);
        }
        image
    }

    fn bind(&mut self, depth: usize, row: Column) -> Column {
        for &id in &self.expression.dependents[depth] {
            self.known[id] = None;
        }
        std::mem::replace(&mut self.parameters[depth], row)
    }
}
