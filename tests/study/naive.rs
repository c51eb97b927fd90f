//! Every position of a small space with its outcome, straight from the rules.

use std::collections::HashMap;

use spicy_nim::{Heat, Position};

fn partitions(total: u64, longest: u64) -> Vec<Vec<u64>> {
    if total == 0 {
        return vec![vec![]];
    }
    let starting_with =
        |row| partitions(total - row, row).into_iter().map(move |rest| [vec![row], rest].concat());
    (1..=longest.min(total)).flat_map(starting_with).collect()
}

pub fn total(position: &Position) -> u64 {
    position.bland().iter().chain(position.spicy()).sum()
}

fn reductions(rows: &[u64]) -> Vec<Vec<u64>> {
    let with = |index: usize, left| [&rows[..index], &[left], &rows[index + 1..]].concat();
    (0..rows.len()).flat_map(|index| (0..rows[index]).map(move |left| with(index, left))).collect()
}

/// Whether each position is null, hot and cold ones alike.
pub fn solve(max_total: u64, misere: bool) -> HashMap<Position, bool> {
    let mut null = HashMap::<Position, bool>::new();
    for (total, spice) in (0..=max_total).flat_map(|total| (0..=total).map(move |spice| (total, spice))) {
        for (bland, spicy) in itertools::iproduct!(partitions(total - spice, total), partitions(spice, total))
        {
            for heat in [Heat::Cold, Heat::Hot] {
                let mut moves: Vec<_> = reductions(&bland)
                    .into_iter()
                    .map(|rows| Position::new(rows, spicy.clone(), Heat::Cold))
                    .collect();
                if heat == Heat::Cold {
                    moves.extend(
                        reductions(&spicy)
                            .into_iter()
                            .map(|rows| Position::new(bland.clone(), rows, Heat::Hot)),
                    );
                }
                let loses = if moves.is_empty() { !misere } else { moves.iter().all(|next| !null[next]) };
                null.insert(Position::new(bland.clone(), spicy.clone(), heat), loses);
            }
        }
    }
    null
}
