//! Arithmetic on one value for each lane of a batch.
//!
//! A failed operation leaves a reserved number in its lane, which later operations pass on. So both
//! branches of an `if` can be computed for all lanes without branching, and a fault in the branch not
//! taken disappears.

use std::sync::Arc;

use super::fault::{Fault, OVERFLOW, UNDEFINED};
use crate::bits::Isa;

#[inline(always)]
fn failed(lane: i64) -> bool {
    lane <= UNDEFINED
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Xor,
    BitAnd,
    BitOr,
    Equal,
    Less,
    AtMost,
    Min,
    Max,
    /// The minimum, where zero stands for no row.
    Shorter,
    /// The maximum, where zero stands for no row.
    Longer,
    /// A conjunction in which false, on either side, hides a fault.
    Both,
}

/// Integers, or booleans as 0 and 1.
#[derive(Clone, Debug)]
pub(crate) enum Column {
    Same(i64),
    Each(Arc<Vec<i64>>),
}

impl Column {
    /// Like a fault, this spoils exactly the results that use it.
    pub const UNKNOWN: Self = Self::Same(OVERFLOW);

    /// A lane for each number. One that is missing or too large spoils the results that use it.
    pub fn of_numbers(numbers: impl Iterator<Item = Option<i128>>) -> Self {
        let lane = |number: Option<i128>| i64::try_from(number?).ok();
        Self::new(numbers.map(|number| lane(number).map_or(OVERFLOW, in_range)).collect())
    }

    /// The same for one number, in every lane.
    pub fn of_number(number: u64) -> Self {
        Self::Same(number.try_into().unwrap_or(OVERFLOW))
    }

    /// Notices when all lanes agree, which makes later operations free.
    pub fn new(lanes: Vec<i64>) -> Self {
        match lanes.first() {
            Some(&first) if lanes.iter().all(|&lane| lane == first) => Self::Same(first),
            _ => Self::Each(Arc::new(lanes)),
        }
    }

    /// The same for zeros and ones, at least one. Outcomes mostly agree, and then no lane is made.
    pub fn of_truths(truths: &[u8]) -> Self {
        if truths.iter().fold(0, |differ, truth| differ | (truth ^ truths[0])) == 0 {
            return Self::Same(truths[0].into());
        }
        Self::Each(Arc::new(truths.iter().copied().map(i64::from).collect()))
    }

    pub fn lane(&self, lane: usize) -> i64 {
        match self {
            Self::Same(value) => *value,
            Self::Each(lanes) => lanes[lane],
        }
    }

    pub fn pick(&self, lanes: &[u16]) -> Self {
        match self {
            Self::Same(_) => self.clone(),
            Self::Each(values) => Self::new(lanes.iter().map(|&lane| values[usize::from(lane)]).collect()),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + if let Self::Each(lanes) = self { size_of_val(&lanes[..]) } else { 0 }
    }

    pub fn is(&self, value: i64) -> bool {
        matches!(self, Self::Same(own) if *own == value)
    }

    /// How many of the `width` lanes of a boolean column are true, or the first lane with a fault.
    pub fn count_true(&self, width: usize) -> Result<u64, (usize, Fault)> {
        let (count, bits) = match self {
            Self::Same(value) => (value.wrapping_mul(width as i64), *value),
            Self::Each(lanes) => Isa::best().run(
                #[inline(always)]
                || sum_and_union(lanes),
            ),
        };
        if bits >= 0 {
            return Ok(count as u64);
        }
        Err((0..width)
            .find_map(|lane| Some((lane, Fault::of(self.lane(lane))?)))
            .expect("a lane is negative"))
    }

    /// The lanes that are not zero.
    pub fn true_lanes(&self, width: usize) -> impl Iterator<Item = usize> {
        (0..if self.is(0) { 0 } else { width }).filter(|&lane| self.lane(lane) != 0)
    }

    /// How many lanes there are, unless all hold one value.
    pub(super) fn width(&self) -> Option<usize> {
        if let Self::Each(lanes) = self { Some(lanes.len()) } else { None }
    }

    /// True in the lanes that are true here, and in which `other` passes a test. No fault is passed on.
    pub fn and_where(&self, other: &Self, test: impl Fn(i64) -> bool) -> Self {
        match zip(self, other, |own, other| i64::from(own == 1 && test(other))) {
            Self::Each(lanes) => Self::new(Arc::unwrap_or_clone(lanes)),
            same => same,
        }
    }

    pub fn not(&self) -> Self {
        self.apply(Operator::Equal, &Self::Same(0))
    }

    pub fn apply(&self, operator: Operator, right: &Self) -> Self {
        match (operator, self, right) {
            (Operator::Add | Operator::Xor, Self::Same(0), other)
            | (Operator::Add | Operator::Xor, other, Self::Same(0))
            | (Operator::Both, Self::Same(1), other)
            | (Operator::Both, other, Self::Same(1)) => other.clone(),
            (Operator::Both, Self::Same(0), _) | (Operator::Both, _, Self::Same(0)) => Self::Same(0),
            _ => Isa::best().run(
                #[inline(always)]
                || apply(operator, self, right),
            ),
        }
    }

    /// `then` in the lanes where this column is not zero, `otherwise` in the others.
    pub fn select(&self, then: &Self, otherwise: &Self) -> Self {
        match self {
            Self::Same(0) => otherwise.clone(),
            Self::Same(test) if failed(*test) => self.clone(),
            Self::Same(_) => then.clone(),
            Self::Each(tests) => Self::Each(Arc::new(Isa::best().run(
                #[inline(always)]
                || select(tests, then, otherwise),
            ))),
        }
    }
}

#[inline(always)]
fn sum_and_union(lanes: &[i64]) -> (i64, i64) {
    let mut sum = 0i64;
    let mut union = 0;
    for &lane in lanes {
        sum = sum.wrapping_add(lane);
        union |= lane;
    }
    (sum, union)
}

#[inline(always)]
fn select(tests: &[i64], then: &Column, otherwise: &Column) -> Vec<i64> {
    #[inline(always)]
    fn fill(tests: &[i64], then: impl Fn(usize) -> i64, otherwise: impl Fn(usize) -> i64) -> Vec<i64> {
        let mut out = tests.to_vec();
        for (lane, test) in out[..tests.len()].iter_mut().enumerate() {
            let then = then(lane);
            let otherwise = otherwise(lane);
            let chosen = if *test != 0 { then } else { otherwise };
            *test = if failed(*test) { *test } else { chosen };
        }
        out
    }
    let width = tests.len();
    match (then, otherwise) {
        (&Column::Same(a), &Column::Same(b)) => fill(tests, |_| a, |_| b),
        (&Column::Same(a), Column::Each(b)) => {
            let b = &b[..width];
            fill(tests, |_| a, |lane| b[lane])
        }
        (Column::Each(a), &Column::Same(b)) => {
            let a = &a[..width];
            fill(tests, |lane| a[lane], |_| b)
        }
        (Column::Each(a), Column::Each(b)) => {
            let a = &a[..width];
            let b = &b[..width];
            fill(tests, |lane| a[lane], |lane| b[lane])
        }
    }
}

#[inline(always)]
fn apply(operator: Operator, left: &Column, right: &Column) -> Column {
    let power_of_two = match *right {
        Column::Same(divisor) if divisor > 0 && divisor.count_ones() == 1 => Some(divisor.trailing_zeros()),
        _ => None,
    };
    match (operator, power_of_two) {
        (Operator::Add, _) => strict(left, right, |a, b| {
            let sum = a.wrapping_add(b);
            if (a ^ sum) & (b ^ sum) < 0 { OVERFLOW } else { in_range(sum) }
        }),
        (Operator::Subtract, _) => strict(left, right, |a, b| {
            let difference = a.wrapping_sub(b);
            if (a ^ b) & (a ^ difference) < 0 { OVERFLOW } else { in_range(difference) }
        }),
        (Operator::Multiply, _) => strict(left, right, |a, b| a.checked_mul(b).map_or(OVERFLOW, in_range)),
        (Operator::Divide, Some(shift)) => strict(left, right, |a, _| a >> shift),
        (Operator::Remainder, Some(_)) => strict(left, right, |a, b| a & b.wrapping_sub(1)),
        (Operator::Divide, None) => strict(left, right, |a, b| divide_down(a, b).0),
        (Operator::Remainder, None) => strict(left, right, |a, b| divide_down(a, b).1),
        (Operator::ShiftLeft, _) => strict(left, right, shift_left),
        (Operator::ShiftRight, _) => {
            strict(left, right, |a, b| if b < 0 { UNDEFINED } else { a >> b.min(63) })
        }
        (Operator::Xor, _) => strict(left, right, |a, b| in_range(a ^ b)),
        (Operator::BitAnd, _) => strict(left, right, |a, b| in_range(a & b)),
        (Operator::BitOr, _) => strict(left, right, |a, b| a | b),
        (Operator::Equal, _) => strict(left, right, |a, b| i64::from(a == b)),
        (Operator::Less, _) => strict(left, right, |a, b| i64::from(a < b)),
        (Operator::AtMost, _) => strict(left, right, |a, b| i64::from(a <= b)),
        (Operator::Min, _) => strict(left, right, i64::min),
        (Operator::Max, _) => strict(left, right, i64::max),
        (Operator::Shorter, _) => strict(left, right, |a, b| if a == 0 || b == 0 { a | b } else { a.min(b) }),
        (Operator::Longer, _) => strict(left, right, |a, b| if a == 0 || b == 0 { a | b } else { a.max(b) }),
        (Operator::Both, _) => zip(left, right, |a, b| if a == 0 || b == 0 { 0 } else { a.min(b) }),
    }
}

#[inline(always)]
fn in_range(result: i64) -> i64 {
    if failed(result) { OVERFLOW } else { result }
}

#[inline(always)]
fn shift_left(a: i64, b: i64) -> i64 {
    if b < 0 {
        return UNDEFINED;
    }
    i64::try_from(i128::from(a) << b.min(64)).map_or(OVERFLOW, in_range)
}

/// The quotient rounded down, and the remainder with the sign of the divisor.
#[inline(always)]
fn divide_down(a: i64, b: i64) -> (i64, i64) {
    if b == 0 {
        return (UNDEFINED, UNDEFINED);
    }
    let quotient = a.wrapping_div(b);
    let remainder = a.wrapping_rem(b);
    let rounded_up = remainder != 0 && (remainder ^ b) < 0;
    if rounded_up { (quotient - 1, remainder + b) } else { (in_range(quotient), remainder) }
}

/// Applies an operation that passes on the fault of either operand.
#[inline(always)]
fn strict(left: &Column, right: &Column, operation: impl Fn(i64, i64) -> i64) -> Column {
    zip(
        left,
        right,
        #[inline(always)]
        |a, b| {
            let lower = a.min(b);
            let result = operation(a, b);
            if failed(lower) { lower } else { result }
        },
    )
}

#[inline(always)]
fn zip(left: &Column, right: &Column, operation: impl Fn(i64, i64) -> i64) -> Column {
    let mut out;
    match (left, right) {
        (&Column::Same(a), &Column::Same(b)) => return Column::Same(operation(a, b)),
        (&Column::Same(a), Column::Each(right)) => {
            out = right.to_vec();
            for b in &mut out {
                *b = operation(a, *b);
            }
        }
        (Column::Each(left), &Column::Same(b)) => {
            out = left.to_vec();
            for a in &mut out {
                *a = operation(*a, b);
            }
        }
        (Column::Each(left), Column::Each(right)) => {
            out = left.to_vec();
            for (a, &b) in out.iter_mut().zip(right.iter()) {
                *a = operation(*a, b);
            }
        }
    }
    Column::Each(Arc::new(out))
}
