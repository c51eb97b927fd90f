//! What the server lets in, and how it starts and stops.

use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Reply, Server, program};

/// It takes the general solver several seconds.
const HEAVY: &str = "/api/position?position=14,15,16;14,13%7C12,11";

fn files_under(dir: &Path) -> Vec<PathBuf> {
    let paths = dir.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn it_serves_each_file_of_the_page_and_no_other() {
    let (server, page) = (Server::start(), Path::new(env!("CARGO_MANIFEST_DIR")).join("web/page"));
    for path in files_under(&page) {
        let reply = server.get(&format!("/{}", path.strip_prefix(&page).unwrap().display()));
        assert!(reply.body == std::fs::read_to_string(&path).unwrap(), "{path:?}");
    }
    let entry = server.get("/?position=%3Cscript%3E");
    assert_eq!(entry.body, server.get("/index.html").body);
    assert!(entry.head.contains("content-security-policy: default-src 'self';"));
    std::fs::write(server.dir.path().join("notes.js"), "private").unwrap();
    for target in ["/notes.js", "/views/../notes.js", "/api/notes.js", "/api/%FF", "/views"] {
        assert_eq!(server.get(target).status, 404, "{target}");
    }
}

#[test]
fn it_listens_on_loopback_and_refuses_a_foreign_host() {
    let server = Server::start();
    assert!(server.address.starts_with("127.0.0.1:"));
    for (hosts, status) in [
        (["localhost", "LOCALHOST:8000", "127.0.0.1:1", "[::1]:7464"], 200),
        (["other.test", "localhost.other.test", "127.0.0.1.other.test:80", ""], 403),
    ] {
        for (host, target) in itertools::iproduct!(hosts, ["/", "/api/table"]) {
            assert_eq!(Reply::read(server.send(host, target)).status, status, "{host}");
        }
    }
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let server = Server::start();
    let port = server.address.split_once(':').unwrap().1;
    let output = program(server.dir.path()).args(["serve", "--port", port]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8(output.stderr).unwrap().contains(&format!("port {port} of 127.0.0.1 is in use"))
    );
}

#[test]
fn a_light_question_passes_heavy_ones_and_ctrl_c_waits_for_none() {
    let mut server = Server::start();
    let heavy = [(); 8].map(|()| server.send("localhost", HEAVY));
    assert_eq!(server.ask("position", &[("position", "3,5,8;6,4,1")])["source"], "solver");
    for stream in &heavy {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.peek(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", server.child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(server.child.wait().unwrap().signal(), Some(libc::SIGINT));
}
