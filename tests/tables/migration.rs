//! What becomes of a table of format 1.

use std::fs;

use spicy_nim::{Outcome, Table};

use super::{
    FIXTURES, MANIFEST, compact, contents, copy_of, parts, run, scratch, undisturbed_digest, verified_digest,
};

const PLAIN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/fixtures/1/plain");

#[test]
fn a_healthy_table_that_is_large_enough_is_left_untouched() {
    let dir = copy_of(PLAIN);
    run("generate --max-total 12", &dir).succeeds();
    assert!(contents(&dir) == contents(PLAIN));
    let compact = copy_of(format!("{FIXTURES}/1/compact"));
    run("generate --max-total 12", &compact).fails(2, "read-only");
}

#[test]
fn a_repair_turns_it_into_format_2_and_keeps_its_digest_until_the_total_changes() {
    let published = verified_digest(PLAIN);
    for lost in ["spicy-nim-000000.part", MANIFEST] {
        let dir = copy_of(PLAIN);
        fs::remove_file(dir.path().join(lost)).unwrap();
        for lost_again in [MANIFEST, "spicy-nim-census-12.json", "spicy-nim-000001.part", MANIFEST] {
            run("generate --max-total 0", &dir).succeeds();
            assert!(run("info", &dir).succeeds().contains("format 2"));
            assert_eq!((verified_digest(&dir), parts(&dir).len()), (published.clone(), 1), "{lost}");
            fs::remove_file(dir.path().join(lost_again)).unwrap();
        }
        run("generate --max-total 13", &dir).succeeds();
        assert_eq!(verified_digest(&dir), undisturbed_digest(13));
    }
}

#[test]
fn a_compact_copy_keeps_the_digest_unless_it_is_cut_short() {
    for original in ["1/plain", "1/compact", "2/from-format-1"].map(|name| format!("{FIXTURES}/{name}")) {
        let (whole, short) = (scratch(), scratch());
        compact("--max-total 9", &original, &short).succeeds();
        assert_eq!(verified_digest(&short), undisturbed_digest(9));
        if original.contains("fixtures/1/") {
            compact("", &original, &whole).succeeds();
            assert_eq!(verified_digest(&whole), verified_digest(PLAIN));
        }
    }
}

#[test]
fn a_reader_goes_on_when_the_parts_that_it_knows_are_replaced() {
    let dir = copy_of(format!("{FIXTURES}/1/bounded"));
    let [looking, counting] = [(); 2].map(|()| Table::open(&dir).unwrap());
    let census = Table::open(&dir).unwrap().census().unwrap();
    run("generate --max-total 46", &dir).succeeds();
    assert_eq!(looking.outcome(&"(1,2;3)".parse().unwrap()).unwrap(), Some(Outcome::Null));
    assert_eq!(counting.census().unwrap(), census);
    // Windows may list a removed file until it is closed.
    drop((looking, counting));
    assert!(!dir.path().join("spicy-nim-000000.part").exists());
}
