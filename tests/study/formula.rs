//! Random well-typed expressions, each as text and as a closure that evaluates it on one position.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use itertools::Itertools;

use crate::common::naive::{Game, Naive};

thread_local! {
    static SOLVERS: RefCell<[Naive; 2]> = RefCell::new([false, true].map(|misere| Naive::new(misere, &[])));
}

/// Whether the position with these rows is null, by the function of this name.
fn is_null(function: &str, bland: &[i128], spicy: &[i128]) -> bool {
    let [bland, spicy] = [bland, spicy].map(|rows| rows.iter().map(|&row| row as u64).sorted().collect_vec());
    let game = Game::simple(&bland, &spicy, function == "hot_null");
    SOLVERS.with_borrow_mut(|solvers| solvers[usize::from(function == "misere_null")].is_null(&game))
}

fn none_negative(rows: Vec<i128>) -> Option<Vec<i128>> {
    rows.iter().all(|&row| row > 0).then_some(rows)
}

pub struct Scope {
    pub bland: Vec<i128>,
    pub spicy: Vec<i128>,
    pub null: bool,
    /// The values of `v0`, `v1`, ... A `let` whose value fails does harm only where it is used.
    pub variables: Vec<Option<i128>>,
}

type Evaluate<T> = Rc<dyn Fn(&mut Scope) -> Option<T>>;

pub struct Formula<T> {
    pub text: String,
    /// `None` is a fault, such as a division by zero or an overflow.
    pub value: Evaluate<T>,
}

fn formula<T>(text: impl ToString, value: impl Fn(&mut Scope) -> Option<T> + 'static) -> Formula<T> {
    Formula { text: text.to_string(), value: Rc::new(value) }
}

impl<T> Formula<T> {
    fn given(&self, scope: &mut Scope, variable: Option<i128>) -> Option<T> {
        scope.variables.push(variable);
        let value = (self.value)(scope);
        scope.variables.pop();
        value
    }
}

fn in_range(value: i128) -> Option<i128> {
    (i128::from(i64::MIN) + 2..=i128::from(i64::MAX)).contains(&value).then_some(value)
}

fn floor_divide(a: i128, b: i128) -> Option<i128> {
    if b < 0 { (-a).checked_div_euclid(-b) } else { a.checked_div_euclid(b) }
}

pub struct Generator {
    pub random: Rng,
    pub variables: usize,
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Generates with one more variable in scope, and gives its name too.
    fn under<T>(&mut self, depth: u32, body: fn(&mut Self, u32) -> Formula<T>) -> (String, Formula<T>) {
        self.variables += 1;
        let body = body(self, depth);
        self.variables -= 1;
        (format!("v{}", self.variables), body)
    }

    fn compound<T: 'static>(&mut self, depth: u32, part: fn(&mut Self, u32) -> Formula<T>) -> Formula<T> {
        if self.random.bool() {
            let (test, a, b) = (self.boolean(depth), part(self, depth), part(self, depth));
            let text = format!("(if {} then {} else {})", test.text, a.text, b.text);
            return formula(text, move |s| if (test.value)(s)? { (a.value)(s) } else { (b.value)(s) });
        }
        let (bound, (name, body)) = (self.number(depth), self.under(depth, part));
        formula(format!("(let {name} = {} in {})", bound.text, body.text), move |s| {
            let bound = (bound.value)(s);
            body.given(s, bound)
        })
    }

    /// The two sides of a position that the naive solver answers quickly.
    fn position(&mut self, depth: u32) -> Formula<[Vec<i128>; 2]> {
        let computed = self.random.usize(..2);
        let sides = [0, 1].map(|side| self.rows(depth.min((side == computed).into())));
        let text = sides.iter().map(|rows| format!("filter({}, r -> r < 4)", rows.text)).join(", ");
        formula(text, move |s| {
            let mut short = |side: usize| {
                none_negative((sides[side].value)(s)?.into_iter().filter(|&row| row < 4).collect())
            };
            Some([short(0)?, short(1)?])
        })
    }

    pub fn rows(&mut self, depth: u32) -> Formula<Vec<i128>> {
        match self.random.u32(..if depth == 0 { 6 } else { 13 }) {
            0..3 => formula("bland", |s| Some(s.bland.clone())),
            3..6 => formula("spicy", |s| Some(s.spicy.clone())),
            6 => {
                let items = (0..self.random.u32(..4)).map(|_| self.number(depth - 1)).collect_vec();
                formula(format!("[{}]", items.iter().map(|item| &item.text).join(",")), move |s| {
                    items.iter().map(|item| (item.value)(s)).filter(|&row| row != Some(0)).collect()
                })
            }
            7 => self.compound(depth - 1, Self::rows),
            8 => {
                let (a, b) = (self.rows(depth - 1), self.rows(depth - 1));
                formula(format!("({} + {})", a.text, b.text), move |s| {
                    none_negative([(a.value)(s)?, (b.value)(s)?].concat())
                })
            }
            9 => {
                let (a, b) = (self.rows(depth - 1), self.rows(depth - 1));
                formula(format!("({} - [max({})])", a.text, b.text), move |s| {
                    let mut rows = none_negative((a.value)(s)?)?;
                    if let Some(taken) = (b.value)(s)?.into_iter().max() {
                        rows.remove(rows.iter().position(|&row| row == taken)?);
                    }
                    Some(rows)
                })
            }
            10 => {
                let (rows, copies) = (self.rows(depth - 1), self.number(depth - 1));
                formula(format!("({} * min({}, 2))", rows.text, copies.text), move |s| {
                    Some(none_negative((rows.value)(s)?)?.repeat((copies.value)(s)?.min(2).try_into().ok()?))
                })
            }
            _ => {
                let (rows, (name, test)) = (self.rows(depth - 1), self.under(depth - 1, Self::boolean));
                formula(format!("filter({}, {name} -> {})", rows.text, test.text), move |s| {
                    let rows = (rows.value)(s)?.into_iter();
                    let kept = rows.map(|row| Some(test.given(s, Some(row))?.then_some(row)));
                    Some(kept.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
                })
            }
        }
    }

    pub fn number(&mut self, depth: u32) -> Formula<i128> {
        let less = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 5 } else { 16 }) {
            0 | 1 if self.variables > 0 => {
                let index = self.random.usize(..self.variables);
                formula(format!("v{index}"), move |s| s.variables[index])
            }
            0 | 2 => {
                let value = self.pick(&[0, 1, 1, 2, 2, 2, 3, 3, 4, 5, -1, -2, -3, 1 << 62]);
                formula(value, move |_| Some(value))
            }
            1 | 3 | 4 => {
                let (name, rows) = (self.pick(&["sum", "len", "xor", "min", "max"]), self.rows(less));
                formula(format!("{name}({})", rows.text), move |s| {
                    let rows = (rows.value)(s)?.into_iter();
                    match name {
                        "len" => Some(rows.len() as i128),
                        "min" => rows.min().or(Some(0)),
                        "max" => rows.max().or(Some(0)),
                        _ => combine(name, rows.map(Some)),
                    }
                })
            }
            5 => self.compound(less, Self::number),
            6 => {
                let (rows, index) = (self.rows(less), self.number(less));
                formula(format!("{}[{}]", rows.text, index.text), move |s| {
                    let (rows, index) = ((rows.value)(s)?, (index.value)(s)?);
                    let index = usize::try_from(if index < 0 { index + rows.len() as i128 } else { index });
                    Some(index.ok().and_then(|index| rows.get(index).copied()).unwrap_or(0))
                })
            }
            7 => {
                let (name, rows) = (self.pick(&["sum", "xor"]), self.rows(less));
                let (parameter, image) = self.under(less, Self::number);
                formula(format!("{name}({}, {parameter} -> {})", rows.text, image.text), move |s| {
                    combine(name, (rows.value)(s)?.into_iter().map(|row| image.given(s, Some(row))))
                })
            }
            8 => {
                let (rows, (name, test)) = (self.rows(less), self.under(less, Self::boolean));
                formula(format!("count({}, {name} -> {})", rows.text, test.text), move |s| {
                    (rows.value)(s)?.into_iter().map(|row| test.given(s, Some(row)).map(i128::from)).sum()
                })
            }
            14 => formula("total", |s| Some(s.bland.iter().chain(&s.spicy).sum())),
            15 => {
                let position = self.position(less);
                formula(format!("completion({})", position.text), move |s| {
                    let [bland, spicy] = (position.value)(s)?;
                    (0..).find(|&row| is_null("null", &[&bland[..], &[row]].concat(), &spicy))
                })
            }
            9 => {
                let a = self.number(less);
                formula(format!("abs({})", a.text), move |s| Some((a.value)(s)?.abs()))
            }
            _ => {
                let operator = self.pick(&["+", "-", "*", "/", "%", "^", "&", "|", "<<", ">>", "min", "max"]);
                let (a, b) = (self.number(less), self.number(less));
                let text = match operator.len() {
                    1 | 2 => format!("({} {operator} {})", a.text, b.text),
                    _ => format!("{operator}({}, {})", a.text, b.text),
                };
                formula(text, move |s| {
                    let (a, b) = ((a.value)(s)?, (b.value)(s)?);
                    in_range(match operator {
                        "+" => a + b,
                        "-" => a - b,
                        "*" => a * b,
                        "/" => floor_divide(a, b)?,
                        "%" => a - b * floor_divide(a, b)?,
                        "^" => a ^ b,
                        "&" => a & b,
                        "|" => a | b,
                        "<<" | ">>" if b < 0 => return None,
                        "<<" => (0..b.min(64)).fold(a, |a, _| 2 * a),
                        ">>" => (0..b.min(64)).fold(a, |a, _| a.div_euclid(2)),
                        "min" => a.min(b),
                        _ => a.max(b),
                    })
                })
            }
        }
    }

    pub fn boolean(&mut self, depth: u32) -> Formula<bool> {
        let less = depth.saturating_sub(1);
        match self.random.u32(..if depth == 0 { 4 } else { 13 }) {
            0 => formula("null", |s| Some(s.null)),
            1..4 => {
                let operator = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
                let (a, b) = (self.number(less), self.number(less));
                formula(format!("({} {operator} {})", a.text, b.text), move |s| {
                    let order = (a.value)(s)?.cmp(&(b.value)(s)?);
                    Some(match operator {
                        "==" => order.is_eq(),
                        "!=" => order.is_ne(),
                        "<" => order.is_lt(),
                        "<=" => order.is_le(),
                        ">" => order.is_gt(),
                        _ => order.is_ge(),
                    })
                })
            }
            4 => self.compound(less, Self::boolean),
            11 | 12 => {
                let (name, position) = (self.pick(&["null", "hot_null", "misere_null"]), self.position(less));
                formula(format!("{name}({})", position.text), move |s| {
                    let [bland, spicy] = (position.value)(s)?;
                    Some(is_null(name, &bland, &spicy))
                })
            }
            5 => {
                let (not, a) = (self.pick(&["!", "not "]), self.boolean(less));
                formula(format!("({not}{})", a.text), move |s| Some(!(a.value)(s)?))
            }
            6 => {
                let (a, b) = (self.rows(less), self.rows(less));
                formula(format!("({} == {})", a.text, b.text), move |s| {
                    Some((a.value)(s)?.iter().sorted().eq((b.value)(s)?.iter().sorted()))
                })
            }
            7 => {
                let (every, rows) = (self.random.bool(), self.rows(less));
                let (parameter, test) = self.under(less, Self::boolean);
                let name = if every { "all" } else { "any" };
                formula(format!("{name}({}, {parameter} -> {})", rows.text, test.text), move |s| {
                    let mut tests = (rows.value)(s)?.into_iter().map(|row| test.given(s, Some(row)));
                    tests.find(|&passed| passed != Some(every)).unwrap_or(Some(every))
                })
            }
            _ => {
                let operator = self.pick(&["&&", "and", "||", "or", "==", "^"]);
                let (a, b) = (self.boolean(less), self.boolean(less));
                formula(format!("({} {operator} {})", a.text, b.text), move |s| {
                    Some(match operator {
                        "&&" | "and" => (a.value)(s)? && (b.value)(s)?,
                        "||" | "or" => (a.value)(s)? || (b.value)(s)?,
                        "==" => (a.value)(s)? == (b.value)(s)?,
                        _ => (a.value)(s)? != (b.value)(s)?,
                    })
                })
            }
        }
    }
}

fn combine(name: &str, mut values: impl Iterator<Item = Option<i128>>) -> Option<i128> {
    values.try_fold(0, |all, value| in_range(if name == "sum" { all + value? } else { all ^ value? }))
}
