//! What becomes of a table of format 1 or 2.

use std::fs;
use std::path::{Path, PathBuf};

use spicy_nim::{GenerateOptions, Interrupt, Outcome, Table, generate};

use super::{FIXTURES, MANIFEST, compact, contents, copy_of, parts, run, scratch, table_of, verified_digest};

const KINDS: [&str; 10] = [
    "1/plain",
    "1/compact",
    "1/misere",
    "1/bounded",
    "2/plain",
    "2/compact",
    "2/from-format-1",
    "2/compact-misere",
    "2/compact-rows",
    "2/longest",
];

fn fixture(name: &str) -> PathBuf {
    Path::new(FIXTURES).join(name)
}

/// It must be the table that is made afresh, with no file of the old one left.
#[track_caller]
fn assert_converted(dir: &Path, old: &Table, max_total: u32) {
    assert_eq!(Table::open(dir).unwrap().format(), 3, "{old:?}");
    assert_eq!(verified_digest(dir), table_of(old.space(), max_total).1.digest(), "{old:?}");
    let files = contents(dir);
    assert!(contents(old.dir()).values().all(|bytes| !files.values().any(|left| left == bytes)), "{old:?}");
}

#[test]
fn a_healthy_table_that_is_large_enough_is_left_untouched() {
    for original in KINDS.map(fixture) {
        let dir = copy_of(&original);
        run("generate --max-total 12", &dir).succeeds();
        assert!(contents(&dir) == contents(original));
    }
}

#[test]
fn extending_converts_it_and_keeps_its_form() {
    for old in KINDS.map(|name| Table::open(fixture(name)).unwrap()) {
        let dir = copy_of(old.dir());
        let new = generate(&dir, &GenerateOptions::new(old.max_total() + 1)).unwrap();
        assert_eq!(new.is_compact(), old.is_compact());
        assert_converted(dir.path(), &old, old.max_total() + 1);
    }
}

#[test]
fn a_repair_converts_it_and_keeps_its_total() {
    for old in KINDS.map(|name| Table::open(fixture(name)).unwrap()) {
        for lost in contents(old.dir()).into_keys() {
            let dir = copy_of(old.dir());
            fs::remove_file(dir.path().join(&lost)).unwrap();
            run("generate --max-total 0", &dir).succeeds();
            assert_converted(dir.path(), &old, old.max_total());
        }
    }
}

#[test]
fn a_converted_table_is_repaired_like_any_other() {
    let old = Table::open(fixture("1/plain")).unwrap();
    let dir = copy_of(old.dir());
    for lost in [MANIFEST, MANIFEST, "spicy-nim-census-12.3.json", "spicy-nim-000001.part", MANIFEST] {
        fs::remove_file(dir.path().join(lost)).unwrap();
        run("generate --max-total 0", &dir).succeeds();
        assert_converted(dir.path(), &old, 12);
        assert_eq!(parts(&dir).len(), 1, "{lost}");
    }
}

#[test]
fn a_compact_copy_is_converted_and_leaves_its_original_alone() {
    for old in KINDS.map(|name| Table::open(fixture(name)).unwrap()) {
        let dir = copy_of(old.dir());
        for max_total in [9, old.max_total()] {
            let copy = scratch();
            compact(&format!("--max-total {max_total}"), &dir, &copy).succeeds();
            assert!(Table::open(&copy).unwrap().is_compact());
            assert_converted(copy.path(), &old, max_total);
        }
        assert!(contents(&dir) == contents(old.dir()));
    }
}

/// Edits a sealed file of format 2, and seals it again. Gives its new text.
fn forge(path: &Path, edit: impl FnOnce(&mut serde_json::Value)) -> String {
    let mut table =
        serde_json::from_slice::<serde_json::Value>(&fs::read(path).unwrap()).unwrap()["table"].take();
    edit(&mut table);
    let checksum = xxhash_rust::xxh3::xxh3_64_with_seed(table.to_string().as_bytes(), 2);
    let text = format!(r#"{{"format":2,"checksum":"{checksum:016x}","table":{table}}}"#);
    fs::write(path, &text).unwrap();
    text
}

#[test]
fn a_table_whose_census_is_not_the_computed_one_is_not_replaced() {
    for name in ["2/plain", "2/misere"] {
        let dir = copy_of(fixture(name));
        let census = forge(&dir.path().join("spicy-nim-census-12.json"), |census| {
            census["layers"][10]["nulls"][0][0] = 1000.into();
        });
        forge(&dir.path().join(MANIFEST), |manifest| {
            manifest["census"]["bytes"] = census.len().into();
            manifest["census"]["checksum"] =
                format!("{:016x}", xxhash_rust::xxh3::xxh3_64(census.as_bytes())).into();
        });
        let before = contents(&dir);
        run("verify", &dir).succeeds();
        run("verify --deep", &dir).fails(1, "its census does not follow");
        let copy = scratch();
        compact("", &dir, &copy).fails(1, "its census does not follow");
        assert!(!copy.path().join(MANIFEST).exists());
        // The second run finds the parts that the first has left.
        for _ in 0..2 {
            run("generate --max-total 14", &dir).fails(1, "not those that the table had");
            assert!(before.iter().all(|(name, bytes)| contents(&dir)[name] == *bytes));
        }
    }
}

#[test]
fn an_interrupted_conversion_leaves_the_old_table_whole_and_goes_on() {
    for old in ["1/plain", "2/extended", "2/compact-misere"].map(|name| Table::open(fixture(name)).unwrap()) {
        let dir = copy_of(old.dir());
        let interrupt = Interrupt::new();
        let options =
            GenerateOptions::new(40).checkpoint_every(std::time::Duration::ZERO).interrupt(interrupt.clone());
        let stop_halfway = move |event| {
            if matches!(event, spicy_nim::Event::Computed { done, total, .. } if 2 * done > total) {
                interrupt.raise();
            }
        };
        let stopped = generate(&dir, &options.listener(stop_halfway)).unwrap_err();
        assert_eq!(stopped.kind(), spicy_nim::ErrorKind::Interrupted);
        assert!(parts(&dir).len() > parts(old.dir()).len(), "it had stored something");
        let left = contents(&dir);
        assert!(contents(old.dir()).iter().all(|(name, bytes)| left[name] == *bytes));
        run(&format!("verify --deep --digest {}", old.digest()), &dir).succeeds();
        run("generate --max-total 40", &dir).succeeds();
        assert_converted(dir.path(), &old, 40);
    }
}

#[test]
fn an_old_digest_counts_only_where_it_is_recorded_and_the_checksums_match() {
    for name in ["1/plain", "2/plain"] {
        let dir = copy_of(fixture(name));
        let old = Table::open(&dir).unwrap();
        let args = format!("verify --digest {}", old.digest());
        assert!(run(&args, &dir).succeeds().contains("has recorded the digest"));
        run(&args, table_of(old.space(), 12).0.path()).fails(1, "a digest of format 1 or 2");
        run(&args, fixture("2/cut")).fails(1, "the digest is not");
        let mut part = fs::read(&parts(&dir)[0]).unwrap();
        part[20] ^= 1;
        fs::write(&parts(&dir)[0], part).unwrap();
        run(&args, &dir).fails(1, "damaged");
        spicy_nim::Audit::new().has_digest(&old, old.digest()).unwrap_err();
    }
}

#[test]
fn a_reader_goes_on_when_the_parts_that_it_knows_are_replaced() {
    // The last two change their layout.
    for name in ["1/bounded", "1/plain", "2/plain"] {
        let dir = copy_of(fixture(name));
        let [looking, counting] = [(); 2].map(|()| Table::open(&dir).unwrap());
        let census = Table::open(&dir).unwrap().census().unwrap();
        run(&format!("generate --max-total {}", looking.max_total() + 2), &dir).succeeds();
        assert_eq!(looking.outcome(&"(1,2;3)".parse().unwrap()).unwrap(), Some(Outcome::Null));
        assert_eq!(counting.census().unwrap(), census);
        // Windows may list a removed file until it is closed.
        drop((looking, counting));
        assert!(!dir.path().join("spicy-nim-000000.part").exists());
    }
}
