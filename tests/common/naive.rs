//! A solver written straight from the rules. It shares nothing with the library but the printed notation.

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Group 0 is the bland rows, and the others are spices. `last` is the group that was played last.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    pub groups: Vec<Vec<u64>>,
    pub last: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Game(pub Vec<Part>);

impl Game {
    pub fn simple(bland: &[u64], spicy: &[u64], hot: bool) -> Self {
        Self(vec![Part { groups: vec![bland.to_vec(), spicy.to_vec()], last: hot.into() }])
    }

    pub fn random(rng: &mut Rng, parts: usize, spices: usize, most_rows: usize, longest: u64) -> Self {
        let mut part = || {
            let mut rows = || (0..rng.usize(0..=most_rows)).map(|_| rng.u64(1..=longest)).sorted().collect();
            Part { groups: (0..=spices).map(|_| rows()).collect(), last: rng.usize(0..=spices) }
        };
        Self((0..parts).map(|_| part()).collect())
    }

    pub fn text(&self) -> String {
        let part = |Part { groups, last }: &Part| {
            let spices = groups[1..].iter().map(|rows| rows.iter().join(",")).join("|");
            let heat = if *last == 0 { String::new() } else { format!("H{last}") };
            format!("({};{spices}){heat}", groups[0].iter().join(","))
        };
        self.0.iter().map(part).join("+")
    }
}

pub struct Naive {
    misere: bool,
    /// Empty for any amount.
    takes: Vec<u64>,
    values: FxHashMap<Game, u64>,
    lengths: FxHashMap<Game, u64>,
}

impl Naive {
    pub fn new(misere: bool, takes: &[u64]) -> Self {
        Self { misere, takes: takes.to_vec(), values: FxHashMap::default(), lengths: FxHashMap::default() }
    }

    pub fn options(&self, game: &Game) -> Vec<Game> {
        let mut options = Vec::new();
        for (p, part) in game.0.iter().enumerate() {
            for (g, rows) in part.groups.iter().enumerate().filter(|&(g, _)| g == 0 || g != part.last) {
                for (r, &row) in rows.iter().enumerate() {
                    for taken in (1..=row).filter(|taken| self.takes.is_empty() || self.takes.contains(taken))
                    {
                        let mut next = game.clone();
                        next.0[p].last = g;
                        let rows = &mut next.0[p].groups[g];
                        rows[r] -= taken;
                        rows.retain(|&row| row > 0);
                        rows.sort();
                        options.push(next);
                    }
                }
            }
        }
        options
    }

    /// The Grundy value; in misère play, some number that is 0 exactly for null positions.
    pub fn value(&mut self, game: &Game) -> u64 {
        if let Some(&value) = self.values.get(game) {
            return value;
        }
        let options = self.options(game).iter().map(|next| self.value(next)).collect_vec();
        let least_missing = (0..).find(|value| !options.contains(value)).unwrap();
        let value = if self.misere && options.is_empty() { 1 } else { least_missing };
        self.values.insert(game.clone(), value);
        value
    }

    pub fn is_null(&mut self, game: &Game) -> bool {
        self.value(game) == 0
    }

    /// The moves that are left, when the winner hurries and the loser stalls.
    pub fn remoteness(&mut self, game: &Game) -> u64 {
        if let Some(&length) = self.lengths.get(game) {
            return length;
        }
        let (wins, losses): (Vec<_>, Vec<_>) =
            self.options(game).into_iter().partition(|next| self.is_null(next));
        let fastest = wins.iter().map(|next| 1 + self.remoteness(next)).min();
        let slowest = losses.iter().map(|next| 1 + self.remoteness(next)).max();
        let length = fastest.or(slowest).unwrap_or(0);
        self.lengths.insert(game.clone(), length);
        length
    }
}

/// The rows of one side, shortest first.
pub type Rows = Vec<u64>;

/// For each pair of sides, whether it is null when cold and when hot.
pub type Solution = FxHashMap<(Rows, Rows), (bool, bool)>;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub rows: u32,
    pub longest: u32,
}

pub const UNLIMITED: Limits = Limits { rows: u32::MAX, longest: u32::MAX };

fn partitions_within(sticks: u32, Limits { rows, longest }: Limits) -> Vec<Rows> {
    if sticks == 0 || rows == 0 {
        return if sticks == 0 { vec![vec![]] } else { vec![] };
    }
    let ending_in = |last: u32| {
        let shorter = partitions_within(sticks - last, Limits { rows: rows - 1, longest: last });
        shorter.into_iter().map(move |rest| [rest, vec![last.into()]].concat())
    };
    (1..=longest.min(sticks)).flat_map(ending_in).collect()
}

/// Every multiset of rows with this many sticks.
pub fn partitions(sticks: u64) -> Vec<Rows> {
    partitions_within(sticks as u32, UNLIMITED)
}

fn sides_within(max_total: u32, bland: Limits, spicy: Limits) -> impl Iterator<Item = (Rows, Rows)> {
    let totals = (0..=max_total).flat_map(|total| (0..=total).map(move |own| (own, total - own)));
    totals.flat_map(move |(own, other)| {
        partitions_within(own, bland).into_iter().cartesian_product(partitions_within(other, spicy))
    })
}

/// The bland and spicy rows of every position up to a total.
pub fn sides(max_total: u64) -> Vec<(Rows, Rows)> {
    sides_within(max_total as u32, UNLIMITED, UNLIMITED).collect()
}

/// Solves every position of spicy nim within some limits.
pub fn solve(max_total: u32, bland: Limits, spicy: Limits, misere: bool) -> Solution {
    let mut naive = Naive::new(misere, &[]);
    let solved = |(bland, spicy): (Rows, Rows)| {
        let nulls = [false, true].map(|hot| naive.is_null(&Game::simple(&bland, &spicy, hot)));
        ((bland, spicy), nulls.into())
    };
    sides_within(max_total, bland, spicy).map(solved).collect()
}

/// Every position up to a total, cold and hot.
pub fn games(max_total: u64) -> Vec<Game> {
    let both = |(bland, spicy): (Vec<_>, Vec<_>)| [false, true].map(|hot| Game::simple(&bland, &spicy, hot));
    sides(max_total).into_iter().flat_map(both).collect()
}
