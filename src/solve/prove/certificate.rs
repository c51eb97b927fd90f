//! The proof of an automaton, as JSON. `docs/provers.md` gives the format.

use std::io::{self, Read, Write};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::game::sticks;
use crate::solve::prove::automaton::{Automaton, State};
use crate::solve::prove::shifts::Shifts;
use crate::solve::prove::views::{ProvedAutomaton, View, check};
use crate::solve::solvers::effort::Effort;
use crate::solve::solvers::memory;

const FORMAT: &str = "spicy-nim shift certificate 1";
/// The prover's 2 million views take less.
const MOST_BYTES: u64 = 1 << 30;
/// Twice what the prover reads. With the longest take it still fits a byte.
const LONGEST: usize = 200;

/// The views are parsed one at a time, as there may be millions.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Certificate<Views> {
    /// Its name and version.
    format: String,
    /// The fixed bland rows.
    rows: Vec<u64>,
    /// All that moves can leave of those.
    parts: Vec<Vec<u64>>,
    /// The automaton, which starts in the first.
    states: Vec<StateEntry>,
    /// The cases of the induction.
    views: Views,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StateEntry {
    /// One for each part.
    shifts: Vec<i8>,
    /// Where the rows 1, 2, 3 and so on lead.
    first: Vec<State>,
    /// Where the rows after those lead, over and over.
    repeated: Vec<State>,
}

/// A state, the capped sticks, and for each amount from 1 the states that taking it can leave.
#[derive(Serialize, Deserialize)]
struct ViewEntry(State, u8, Vec<Vec<State>>);

impl ViewEntry {
    fn of(view: &View, longest_take: u8) -> Self {
        let left_by = |taken| view.moves.iter().filter(move |(_, takes)| takes >> taken & 1 == 1);
        let moves = (1..=longest_take).map(|taken| left_by(taken).map(|&(state, _)| state).collect());
        Self(view.state, view.sticks, moves.collect())
    }

    fn view(&self, longest_take: u8) -> Option<View> {
        let Self(state, sticks, moves) = self;
        (moves.len() == usize::from(longest_take)).then(|| {
            let each = (1..)
                .zip(moves)
                .flat_map(|(taken, states)| states.iter().map(move |&state| (state, 1 << taken)));
            let mut view = View { state: *state, sticks: *sticks, moves: each.collect() };
            view.merge_moves();
            view
        })
    }
}

/// Writes the entries as they are made.
struct Listed<I>(I);

impl<I: Iterator<Item = ViewEntry> + Clone> Serialize for Listed<I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::input(format!("the certificate does not hold: {}", fault()))) }
}

fn malformed(cause: serde_json::Error) -> Error {
    Error::input(format!("this is not a certificate: {cause}"))
}

impl ProvedAutomaton {
    pub fn write_certificate(&self, mut out: impl Write) -> io::Result<()> {
        let Self { automaton, shifts, views } = self;
        let entry = |(next, &label): (&Vec<State>, _)| {
            let (first, repeated) = next.split_at(usize::from(automaton.longest - automaton.modulus));
            StateEntry {
                shifts: shifts.of_label(label).to_vec(),
                first: first.to_vec(),
                repeated: repeated.to_vec(),
            }
        };
        let certificate = Certificate {
            format: FORMAT.into(),
            rows: self.rows().to_vec(),
            parts: shifts.parts().to_vec(),
            states: automaton.next.iter().zip(&automaton.labels).map(entry).collect(),
            views: Listed(views.iter().map(|view| ViewEntry::of(view, shifts.longest_take()))),
        };
        serde_json::to_writer(&mut out, &certificate)?;
        writeln!(out)
    }

    /// Trusts nothing in it: the whole induction is checked again.
    pub fn from_certificate(input: impl Read, effort: &mut Effort) -> Result<Self> {
        let mut bytes = Vec::new();
        input.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| match cause.kind() {
            io::ErrorKind::OutOfMemory => memory::refused(),
            _ => Error::new(ErrorKind::Io, format!("cannot read the certificate: {cause}")),
        })?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Error::input("a certificate may have 1 GiB at most"));
        }
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let certificate: Certificate<Vec<&serde_json::value::RawValue>> =
            serde_json::from_slice(text).map_err(malformed)?;
        let (automaton, mut shifts) = certificate.automaton()?;
        let checked = check(&automaton, &mut shifts, effort)?;
        require(checked.failures.is_empty(), || {
            format!("the recurrence fails at the spicy rows ({})", checked.failures[0].iter().join(","))
        })?;
        let views = checked.views;
        let mut is_listed = vec![false; views.len()];
        for (number, entry) in certificate.views.iter().enumerate() {
            let entry: ViewEntry = serde_json::from_str(entry.get())
                .map_err(|cause| malformed(cause).about(format_args!("view {number}")))?;
            let at = entry.view(shifts.longest_take()).and_then(|view| views.get_index_of(&view));
            let is_new = at.is_some_and(|at| !std::mem::replace(&mut is_listed[at], true));
            require(is_new, || format!("view {number} is that of no spicy rows, or is listed twice"))?;
        }
        require(certificate.views.len() == views.len(), || "some views are missing".into())?;
        let reached: FxHashSet<State> = views.iter().map(|view| view.state).collect();
        require(reached.len() == automaton.next.len(), || "some state is never reached".into())?;
        Ok(Self { automaton, shifts, views })
    }
}

impl<Views> Certificate<Views> {
    /// Checks that it is an automaton, but not yet that it is right.
    fn automaton(&self) -> Result<(Automaton, Shifts)> {
        if self.format != FORMAT {
            return Err(Error::input(format!("this is not a certificate: its `format` is not `{FORMAT}`")));
        }
        let Self { rows, parts, states, .. } = self;
        require(
            !rows.contains(&0) && rows.is_sorted() && sticks(rows) <= Shifts::MOST_STICKS.into(),
            || format!("`rows` must be positive and rising, with {} sticks at most", Shifts::MOST_STICKS),
        )?;
        let mut shifts = Shifts::new(rows);
        require(parts == shifts.parts(), || "`parts` is not what moves can leave of `rows`".into())?;
        require((1..=usize::from(State::MAX)).contains(&states.len()), || {
            format!("there must be 1 to {} states", State::MAX)
        })?;
        let modulus = states[0].repeated.len();
        let longest = states[0].first.len() + modulus;
        require(modulus > 0 && longest <= LONGEST, || {
            format!("`repeated` must not be empty, and with `first` may have {LONGEST} rows at most")
        })?;
        let mut automaton = Automaton {
            longest: longest as u8,
            modulus: modulus as u8,
            next: Vec::new(),
            labels: Vec::new(),
        };
        for (number, state) in states.iter().enumerate() {
            let next = [&state.first[..], &state.repeated].concat();
            require(next.len() == longest && state.repeated.len() == modulus, || {
                format!("state {number} reads other rows than state 0")
            })?;
            require(next.iter().all(|&target| usize::from(target) < states.len()), || {
                format!("state {number} leads to a state that is not there")
            })?;
            let label = shifts.label_of(&state.shifts);
            require(label.is_some(), || format!("state {number} needs a shift in range for each part"))?;
            automaton.labels.extend(label);
            automaton.next.push(next);
        }
        Ok((automaton, shifts))
    }
}
