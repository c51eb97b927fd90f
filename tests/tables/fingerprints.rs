//! Fingerprints depend on the game alone: not on the layout, the format or the form.

use itertools::Itertools;
use spicy_nim::{Space, Table};

use super::naive::Solution;
use super::{FIXTURES, run, scratch, table_of, verified_digest};

const PRIME: u128 = (1 << 61) - 1;

fn key(code: u64) -> u128 {
    let mixed = code.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    u128::from(mixed ^ (mixed >> 31)) % PRIME
}

/// By their definition.
pub fn fingerprints_of(solution: &Solution, max_total: u32) -> Vec<u64> {
    let mut sums = vec![0; max_total as usize + 1];
    for ((bland, spicy), _) in solution.iter().filter(|(_, (is_null_when_cold, _))| *is_null_when_cold) {
        let codes = bland.iter().map(|row| 2 * row).chain(spicy.iter().map(|row| 2 * row + 1));
        sums[bland.iter().chain(spicy).sum::<u64>() as usize] +=
            codes.fold(1, |product, code| product * key(code) % PRIME);
    }
    sums.into_iter().map(|sum| (sum % PRIME) as u64).collect()
}

#[test]
fn stats_gives_the_known_fingerprints_in_every_format() {
    let known = std::fs::read_to_string(format!("{FIXTURES}/../expected/fingerprints.csv")).unwrap();
    let new = scratch();
    run("generate --max-total 56", &new).succeeds();
    let old = ["1/plain", "1/compact", "2/extended", "2/cut"].map(|name| format!("{FIXTURES}/{name}").into());
    for dir in old.into_iter().chain([new.path().to_owned()]) {
        let found = run("stats --fingerprint --format csv", &dir).succeeds();
        let found = found.lines().map(|line| line.split(',').collect_vec());
        let found = found.map(|fields| [fields[0], fields[2], fields[4]].join(",")).collect_vec();
        assert_eq!(
            found,
            known.lines().take(Table::open(&dir).unwrap().max_total() as usize + 2).collect_vec()
        );
    }
    assert!(run("stats --fingerprint", &new).succeeds().contains("1fe30325453173c3"));
    run("stats --fingerprint --by sides", &new).fails(2, "only a whole total");
}

/// A bound on the number of rows gives the sided layout, even if it excludes nothing.
#[test]
fn the_two_layouts_have_the_same_fingerprints_and_census() {
    let all = Space::default();
    for (space, max_total) in [
        (all, 42),
        (all.longest_spicy(2), 48),
        (all.longest_bland(9).longest_spicy(6), 48),
        (all.longest_bland(3).longest_spicy(5), 70),
        (all.longest_bland(2).longest_spicy(1), 150),
        (all.spicy_rows(0), 46),
    ] {
        let [reduced, sided] = [space, space.bland_rows(max_total)].map(|space| {
            let (dir, table) = table_of(space, max_total);
            verified_digest(&dir);
            (table.fingerprints().unwrap(), table.census_by_sides().unwrap())
        });
        assert!(reduced == sided, "{space}");
    }
}

#[test]
fn the_digest_is_the_hash_of_the_space_the_total_and_the_fingerprints() {
    let (_dir, table) = table_of(Space::default().misere().bland_rows(3).longest_spicy(5), 14);
    let mut bytes = [3, -1, -1, 5, 1].map(i64::to_le_bytes).concat();
    bytes.extend(14u32.to_le_bytes());
    bytes.extend(table.fingerprints().unwrap().into_iter().flat_map(u64::to_le_bytes));
    assert_eq!(table.digest(), format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&bytes)));
}

#[test]
fn a_space_of_few_bland_sticks_reaches_a_high_total() {
    let all = Space::default();
    for space in
        [all.bland_rows(0), all.bland_rows(2).longest_bland(9), all.misere().bland_rows(2).longest_bland(9)]
    {
        let [(dir, high), (_dir, low)] = [400, 16].map(|max_total| table_of(space, max_total));
        verified_digest(&dir);
        assert_eq!(high.fingerprints().unwrap()[..=16], low.fingerprints().unwrap(), "{space}");
    }
}
