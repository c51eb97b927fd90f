//! Tables that earlier releases stored. They must open for ever, so they are never made again.

use spicy_nim::{Space, Table};

use super::answers::assert_holds;
use super::naive::{self, Limits, UNLIMITED};
use super::{copy_of, run, table_of, undisturbed_digest, verified_digest};

#[test]
fn every_table_of_format_1_opens_whole() {
    let (all, limits) = (Space::default(), |rows, longest| Limits { rows, longest });
    let one_stick = all.misere().bland_rows(1).longest_bland(1);
    let bounded = all.bland_rows(4).spicy_rows(1).longest_spicy(3);
    for (name, space, max_total, bland, spicy, misere) in [
        ("plain", all, 12, UNLIMITED, UNLIMITED, false),
        ("compact", all, 12, UNLIMITED, UNLIMITED, false),
        ("misere", all.misere(), 12, UNLIMITED, UNLIMITED, true),
        ("bounded", bounded, 44, limits(4, 44), limits(1, 3), false),
        ("many-frames", one_stick, 37, limits(1, 1), UNLIMITED, true),
        ("many-frames-compact", one_stick, 37, limits(1, 1), UNLIMITED, true),
    ] {
        let dir = format!("data/fixtures/1/{name}");
        let (stored, (_dir, fresh)) = (Table::open(&dir).unwrap(), table_of(space, max_total));
        assert_eq!((stored.space(), stored.digest()), (space, fresh.digest()), "{name}");
        assert_eq!(stored.census().unwrap(), fresh.census().unwrap(), "{name}");
        assert_holds(&stored, &naive::solve(12, bland, spicy, misere));
        run("verify --deep", &dir).succeeds();
    }
}

#[test]
fn a_plain_table_of_format_1_extends() {
    let dir = copy_of("data/fixtures/1/plain");
    run("generate --max-total 24", &dir).succeeds();
    assert_eq!(verified_digest(&dir), undisturbed_digest(24));
}
