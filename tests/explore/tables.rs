//! The server's table, as it changes.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::Value;
use spicy_nim::{GenerateOptions, generate};

use crate::Server;

/// Of total 27, and settled by no theorem.
const STORED: &str = "3,5,8;6,4,1";

fn table_of(server: &Server) -> PathBuf {
    server.dir.path().join("spicy-nim-table")
}

fn source(server: &Server) -> Value {
    let answer = server.ask("position", &[("position", STORED)]);
    assert_eq!(answer["outcome"], "N");
    answer["source"].clone()
}

#[test]
fn it_follows_a_table_that_appears_grows_is_replaced_and_goes() {
    let server = Server::start();
    let table = table_of(&server);
    assert_eq!(source(&server), "solver");
    for (total, is_new, expected) in
        [(20, false, "solver"), (30, false, "table"), (28, true, "table"), (9, true, "solver")]
    {
        if is_new {
            fs::remove_dir_all(&table).unwrap();
        }
        generate(&table, &GenerateOptions::new(total)).unwrap();
        assert_eq!(source(&server), expected);
        assert_eq!(server.ask("census", &[])["table"]["max_total"], total);
    }
    fs::remove_dir_all(&table).unwrap();
    assert_eq!(server.ask("table", &[]), Value::Null);
}

#[test]
fn a_damaged_table_is_an_error_until_it_is_mended_or_left_out() {
    let server = Server::with_table(28);
    let files = table_of(&server).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let parts = files.filter(|path| path.extension().is_some_and(|extension| extension == "part"));
    let parts = parts.map(|path| (fs::read(&path).unwrap(), path)).collect_vec();
    for (bytes, path) in &parts {
        fs::write(path, vec![7; bytes.len()]).unwrap();
    }
    let reply = server.get(&format!("/api/position?position={STORED}"));
    assert!(reply.status == 500 && reply.body.contains("damaged"), "{}", reply.body);
    assert_eq!(server.ask("position", &[("position", STORED), ("table", "false")])["source"], "solver");
    for (bytes, path) in &parts {
        fs::remove_file(path).unwrap();
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(source(&server), "table");
}
