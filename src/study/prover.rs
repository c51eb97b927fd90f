//! The provers as users call them: on a pattern, or on some bland rows.

use std::fmt;
use std::io::{self, Read, Write};
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;

use super::family::{Family, variables};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Heat, Position};
use crate::interrupt::Interrupt;
use crate::remedy::Remedy;
use crate::solve::{Effort, Oracle, ProvedAutomaton, ProvedPeriod};

/// Proves rules for infinitely many positions by a finite computation, in normal play with any amount taken.
///
/// Its rules are about F: the one bland row that makes the other rows null.
///
/// ```
/// let proof = spicy_nim::Prover::new().period("x,?;6,4")?;
/// assert_eq!((proof.period(), proof.preperiod()), (48, 121));
/// assert_eq!(proof.completion(2), 9);
///
/// let proof = spicy_nim::Prover::new().shift(&"2".parse()?)?;
/// assert_eq!(6 + 4 + proof.shift(&[6, 4]), 9);
/// # Ok::<(), spicy_nim::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Prover {
    max_steps: u64,
    interrupt: Interrupt,
    listener: Arc<dyn Fn(u64) + Send + Sync>,
}

impl Default for Prover {
    fn default() -> Self {
        Self { max_steps: Effort::DEFAULT_STEPS, interrupt: Interrupt::new(), listener: Arc::new(drop) }
    }
}

impl Prover {
    /// A prover that gives up after 20 billion steps, each about a nanosecond.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up after this many steps, with an error of kind [`ErrorKind::OutOfReach`]. That refutes nothing.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Self { max_steps, ..self }
    }

    /// Stops soon after this flag is raised.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Tells `listener` from time to time how many more steps are spent.
    pub fn listener(self, listener: impl Fn(u64) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Proves the period of F − x in a pattern such as `x,?;6,4`, where `?` is F and x is another bland row.
    pub fn period(&self, pattern: &str) -> Result<PeriodProof> {
        let ray: Ray = pattern.parse()?;
        let proved = self.search(|effort| ProvedPeriod::find(&ray.fixed, effort))?;
        let (period, preperiod) = proved.least();
        Ok(PeriodProof { ray, proved, period, preperiod })
    }

    /// Finds and proves an automaton that gives F beside these bland rows, for all spicy rows at once.
    pub fn shift(&self, bland: &Position) -> Result<ShiftProof> {
        if !(bland.is_simple() && bland.is_bland() && bland.heat() == Heat::Cold) {
            return Err(Error::input(format!(
                "{bland} is more than bland rows, such as 1,3: the automaton is for all spicy rows at once"
            )));
        }
        self.search(|effort| ProvedAutomaton::find(bland.bland(), effort)).map(Arc::new).map(ShiftProof)
    }

    /// Reads what [`ShiftProof::write_certificate`] wrote, and checks the whole proof again.
    ///
    /// # Errors
    ///
    /// Of kind [`ErrorKind::Input`] if it is no certificate, or does not hold.
    pub fn check_certificate(&self, certificate: impl Read) -> Result<ShiftProof> {
        self.search(|effort| ProvedAutomaton::from_certificate(certificate, effort))
            .map(Arc::new)
            .map(ShiftProof)
    }

    fn search<T>(&self, find: impl FnOnce(&mut Effort) -> Result<T>) -> Result<T> {
        let mut effort = Effort::new(self.max_steps, &self.interrupt).progress(&*self.listener);
        find(&mut effort).map_err(|error| match error.kind() {
            ErrorKind::OutOfReach if effort.left() == 0 => error.mended_by(Remedy::MoreSteps),
            _ => error,
        })
    }
}

/// What [`Prover::period`] proves. It is displayed as its pattern, with F in place of `?`.
pub struct PeriodProof {
    ray: Ray,
    proved: ProvedPeriod,
    period: u64,
    preperiod: u64,
}

impl PeriodProof {
    /// The least period of F − x.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// The least x from which it holds.
    pub fn preperiod(&self) -> u64 {
        self.preperiod
    }

    /// F at this x.
    pub fn completion(&self, x: u64) -> u128 {
        u128::from(x).saturating_add_signed(self.proved.difference(self.ray.fixed.bland(), x).into())
    }

    /// F − x for one whole period, from the preperiod on.
    pub fn values(&self) -> Vec<i64> {
        let xs = self.preperiod..self.preperiod + self.period;
        xs.map(|x| self.proved.difference(self.ray.fixed.bland(), x).into()).collect()
    }

    /// What the pattern calls x.
    pub fn variable(&self) -> &str {
        &self.ray.variable
    }
}

impl fmt::Display for PeriodProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ray.family.fmt(f)
    }
}

impl fmt::Debug for PeriodProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PeriodProof({self}: {} from {})", self.period, self.preperiod)
    }
}

/// What [`Prover::shift`] proves: an automaton that reads the spicy rows.
#[derive(Clone)]
pub struct ShiftProof(Arc<ProvedAutomaton>);

impl ShiftProof {
    /// The bland rows beside F, shortest first.
    pub fn rows(&self) -> &[u64] {
        self.0.rows()
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.0.states()
    }

    /// The number of states of the least automaton for the shift. The proof needs more, as it also follows the
    /// shifts beside all that moves can leave of the bland rows.
    pub fn least_states(&self) -> usize {
        self.0.least_states()
    }

    /// The number of cases in which the inductive step was checked.
    pub fn views(&self) -> usize {
        self.0.views()
    }

    /// F less the sticks of these spicy rows.
    pub fn shift(&self, spicy: &[u64]) -> i64 {
        self.0.shift(self.rows(), spicy).expect("the rows are a part of themselves").into()
    }

    /// The automaton in Graphviz's language.
    pub fn dot(&self) -> String {
        self.0.dot()
    }

    /// Writes the automaton and every case of its induction, as JSON.
    pub fn write_certificate(&self, out: impl Write) -> io::Result<()> {
        self.0.write_certificate(out)
    }
}

impl Oracle {
    /// Answers from this proof wherever moves can leave of its rows all the bland rows but the longest.
    ///
    /// # Errors
    ///
    /// In misère play, and with limited takes.
    pub fn proof(self, proof: &ShiftProof) -> Result<Self> {
        self.automaton(Arc::clone(&proof.0))
    }
}

impl fmt::Debug for ShiftProof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ShiftProof({:?}: {} states)", self.rows(), self.states())
    }
}

/// A pattern such as `x,?;6,4`, in which one bland row grows without end.
pub(crate) struct Ray {
    variable: String,
    /// The rows other than the variable and the one to be found.
    fixed: Position,
    family: Family,
}

impl FromStr for Ray {
    type Err = Error;

    fn from_str(pattern: &str) -> Result<Self> {
        let needs =
            |what| Error::input(format!("a period is proved for a pattern with {what}, as in 'x,?;6,4'"));
        let variable = variables(pattern)?.into_iter().exactly_one();
        let variable = variable.map_err(|_| needs("one variable, used once"))?;
        let family = Family::new(pattern, [(variable, 0..=0)])?;
        let fixed = family.position(&[0], 0);
        if !fixed.is_simple() {
            return Err(needs("one spice"));
        }
        if family.position(&[1], 0).spicy() != fixed.spicy() {
            return Err(needs("its variable among the bland rows"));
        }
        Ok(Self { variable: variable.to_owned(), fixed, family })
    }
}
