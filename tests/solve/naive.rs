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
}

impl Naive {
    pub fn new(misere: bool, takes: &[u64]) -> Self {
        Self { misere, takes: takes.to_vec(), values: FxHashMap::default() }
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
}

/// Every multiset of rows with this many sticks, each shortest first.
pub fn partitions(sticks: u64) -> Vec<Vec<u64>> {
    fn capped(sticks: u64, longest: u64) -> Vec<Vec<u64>> {
        let with = |row| capped(sticks - row, row).into_iter().map(move |rest| [rest, vec![row]].concat());
        if sticks == 0 { vec![vec![]] } else { (1..=longest.min(sticks)).flat_map(with).collect() }
    }
    capped(sticks, sticks)
}

/// The bland and spicy rows of every position up to a total.
pub fn sides(max_total: u64) -> Vec<(Vec<u64>, Vec<u64>)> {
    let totals = (0..=max_total).flat_map(|total| (0..=total).map(move |bland| (bland, total - bland)));
    totals
        .flat_map(|(bland, spicy)| partitions(bland).into_iter().cartesian_product(partitions(spicy)))
        .collect()
}

/// Every position up to a total, cold and hot.
pub fn games(max_total: u64) -> Vec<Game> {
    let both = |(bland, spicy): (Vec<_>, Vec<_>)| [false, true].map(|hot| Game::simple(&bland, &spicy, hot));
    sides(max_total).into_iter().flat_map(both).collect()
}
