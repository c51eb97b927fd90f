//! `spicy-nim serve`, as a client sees it. The page has its own tests, in `web/tests`.
#![cfg(all(unix, feature = "serve"))]

#[path = "../common/mod.rs"]
mod common;

mod answers;
mod server;
mod tables;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use common::program::program_in as program;
use serde_json::Value;

/// A server on a free port, in a directory of its own.
struct Server {
    dir: tempfile::TempDir,
    child: Child,
    /// With the port.
    address: String,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start() -> Self {
        Self::start_in(tempfile::tempdir().unwrap())
    }

    fn with_table(max_total: u32) -> Self {
        let dir = tempfile::tempdir().unwrap();
        spicy_nim::generate(dir.path().join("spicy-nim-table"), &spicy_nim::GenerateOptions::new(max_total))
            .unwrap();
        Self::start_in(dir)
    }

    fn start_in(dir: tempfile::TempDir) -> Self {
        let mut command = program(dir.path());
        command.args(["serve", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split_once("http://").unwrap().1.trim_end_matches('/').to_owned();
        Self { dir, child, address }
    }

    /// Sends a request, and leaves its reply unread.
    fn send(&self, host: &str, target: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {target} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream
    }

    fn get(&self, target: &str) -> Reply {
        Reply::read(self.send(&self.address, target))
    }

    /// An answer, or an error with status 400.
    fn ask(&self, topic: &str, query: &[(&str, &str)]) -> Value {
        let reply = self.get(&format!("/api/{topic}?{}", serde_urlencoded::to_string(query).unwrap()));
        let answer: Value = serde_json::from_str(&reply.body).unwrap();
        assert_eq!(reply.status, if answer["error"].is_string() { 400 } else { 200 }, "{answer}");
        answer
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }
}
