//! A position and its outcome.

use std::fmt;

use itertools::Itertools;
use smallvec::SmallVec;

/// A list that nearly always has one item, which then costs no allocation. Files hold millions of positions.
pub(super) type MostlyOne<T> = SmallVec<[T; 1]>;

/// Whether the last move was spicy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Heat {
    /// Any row may be played.
    Cold,
    /// The last move was spicy, so the next one may not be.
    Hot,
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move loses: a P-position.
    Null,
    /// The player to move wins: an N-position.
    NonNull,
}

impl Outcome {
    pub(crate) fn null_if(null: bool) -> Self {
        if null { Self::Null } else { Self::NonNull }
    }

    /// The outcome of a position that has a move, if the outcomes after all its moves give it. `None` is unknown.
    #[cfg(any(feature = "cli", target_family = "wasm"))]
    pub(crate) fn from_moves(results: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mut outcome = Some(Self::Null);
        for result in results {
            match result {
                Some(Self::Null) => return Some(Self::NonNull),
                Some(Self::NonNull) => {}
                None => outcome = None,
            }
        }
        outcome
    }

    /// The letter of CSV and JSON output.
    #[cfg(any(feature = "cli", target_family = "wasm"))]
    pub(crate) fn letter(self) -> &'static str {
        if self == Self::Null { "P" } else { "N" }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Null { "null" } else { "non-null" })
    }
}

/// The number of sticks in some rows. It cannot overflow.
pub(crate) fn sticks(rows: &[u64]) -> u128 {
    rows.iter().map(|&row| u128::from(row)).sum()
}

/// One term of a sum: rows that share a heat.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Component {
    bland: Vec<u64>,
    /// Never empty. A spice that runs out keeps its place, so that the others keep their numbers.
    spices: MostlyOne<Vec<u64>>,
    hot: Option<usize>,
}

impl Component {
    pub fn new(mut bland: Vec<u64>, spices: impl IntoIterator<Item = Vec<u64>>, hot: Option<usize>) -> Self {
        let mut spices = MostlyOne::from_iter(spices);
        bland.retain(|&row| row > 0);
        bland.sort_unstable();
        if spices.is_empty() {
            spices.push(Vec::new());
        }
        for rows in &mut spices {
            rows.retain(|&row| row > 0);
            rows.sort_unstable_by(|a, b| b.cmp(a));
        }
        debug_assert!(hot.is_none_or(|spice| spice < spices.len()));
        Self { bland, spices, hot }
    }

    /// Shortest first.
    pub fn bland(&self) -> &[u64] {
        &self.bland
    }

    /// The rows of each spice, longest first. There is at least one spice, perhaps with no rows.
    pub fn spices(&self) -> &[Vec<u64>] {
        &self.spices
    }

    /// The spice that may not be played now, counted from 0.
    pub fn hot(&self) -> Option<usize> {
        self.hot
    }

    /// The bland rows, then those of each spice.
    pub fn groups(&self) -> impl Iterator<Item = (Option<usize>, &[u64])> {
        let spices = self.spices.iter().enumerate().map(|(spice, rows)| (Some(spice), &rows[..]));
        std::iter::once((None, &self.bland[..])).chain(spices)
    }

    pub fn is_bland(&self) -> bool {
        self.spices.iter().all(Vec::is_empty)
    }

    /// The same game without the spices that have run out.
    pub fn without_empty_spices(&self) -> Self {
        let left = || self.spices.iter().enumerate().filter(|(_, rows)| !rows.is_empty());
        let hot = left().position(|(spice, _)| Some(spice) == self.hot);
        Self::new(self.bland.clone(), left().map(|(_, rows)| rows.clone()), hot)
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The formatter takes longer over a number than a lookup does, so it gets all the rows at once.
        let mut text = SmallVec::<[u8; 128]>::new();
        for (spice, rows) in self.groups() {
            text.push(spice.map_or(b'(', |spice| if spice == 0 { b';' } else { b'|' }));
            for (index, &row) in rows.iter().enumerate() {
                if index > 0 {
                    text.push(b',');
                }
                itoa::Buffer::new().format(row).bytes().for_each(|digit| text.push(digit));
            }
        }
        text.push(b')');
        f.write_str(str::from_utf8(&text).expect("it is ASCII"))?;
        match self.hot {
            None => Ok(()),
            Some(_) if self.spices.len() == 1 => f.write_str("H"),
            Some(spice) => write!(f, "H{}", spice + 1),
        }
    }
}

/// Bland rows, spicy rows, and the heat.
///
/// Parsing also gives positions with several spices, `(1,2;4,3|5)H2`, and sums, `(1,2;3) + (4;1)H`.
///
/// ```
/// let position: spicy_nim::Position = "9 2 / 4 6 h".parse()?;
/// assert_eq!(position.to_string(), "(2,9;6,4)H");
/// # Ok::<(), spicy_nim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// Never empty.
    components: MostlyOne<Component>,
}

impl Position {
    /// The position with these rows, given in any order. Empty rows are dropped.
    pub fn new(
        bland: impl IntoIterator<Item = u64>,
        spicy: impl IntoIterator<Item = u64>,
        heat: Heat,
    ) -> Self {
        let hot = (heat == Heat::Hot).then_some(0);
        Self::of(Component::new(bland.into_iter().collect(), [spicy.into_iter().collect()], hot))
    }

    pub(crate) fn of(component: Component) -> Self {
        Self { components: [component].into() }
    }

    pub(crate) fn sum(components: impl IntoIterator<Item = Component>) -> Self {
        let components = MostlyOne::from_iter(components);
        if components.is_empty() { Self::new([], [], Heat::Cold) } else { Self { components } }
    }

    /// The bland rows, shortest first. In a sum, those of the first component.
    pub fn bland(&self) -> &[u64] {
        &self.components[0].bland
    }

    /// The spicy rows, longest first. With several spices or components, those of the first.
    pub fn spicy(&self) -> &[u64] {
        &self.components[0].spices[0]
    }

    /// Whether the last move was spicy. In a sum, the last move in the first component.
    pub fn heat(&self) -> Heat {
        if self.components[0].hot.is_some() { Heat::Hot } else { Heat::Cold }
    }

    /// Whether there is one spice and no sum, so that [`bland`](Self::bland), [`spicy`](Self::spicy) and
    /// [`heat`](Self::heat) describe the whole position. Tables hold no others.
    pub fn is_simple(&self) -> bool {
        matches!(&self.components[..], [only] if only.spices.len() == 1)
    }

    /// The position in which no row may be played twice running: each bland row becomes a spice of its own.
    #[must_use]
    pub fn no_repeat(&self) -> Self {
        let convert = |component: &Component| {
            if component.bland.is_empty() {
                return component.clone();
            }
            let own = component.bland.iter().map(|&row| vec![row]);
            if component.is_bland() {
                return Component::new(Vec::new(), own, None);
            }
            Component::new(Vec::new(), component.spices.iter().cloned().chain(own), component.hot)
        };
        Self::sum(self.components.iter().map(convert))
    }

    pub(crate) fn components(&self) -> &[Component] {
        &self.components
    }

    /// Each component of a sum, as a position.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Self> {
        self.components.iter().cloned().map(Self::of)
    }

    /// The XOR of all rows.
    pub(crate) fn xor(&self) -> u64 {
        self.components
            .iter()
            .flat_map(Component::groups)
            .flat_map(|(_, rows)| rows)
            .fold(0, |xor, row| xor ^ row)
    }

    /// What it costs to copy, counted in rows. Empty components and spices take room too.
    pub(crate) fn size(&self) -> usize {
        let groups = || self.components.iter().flat_map(Component::groups);
        groups().count() / 2 + groups().map(|(_, rows)| rows.len()).sum::<usize>()
    }

    /// The number of sticks.
    pub fn total(&self) -> u128 {
        self.components.iter().flat_map(Component::groups).map(|(_, rows)| sticks(rows)).sum()
    }

    /// Whether no spicy stick is left.
    pub(crate) fn is_bland(&self) -> bool {
        self.components.iter().all(Component::is_bland)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.components.iter().format(" + "))
    }
}
