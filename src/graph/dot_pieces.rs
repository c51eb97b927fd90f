//! DOT text, cut into small graphs for the parser.
//!
//! A syntax tree is some sixty times the size of its text. Small ones stay in the cache, and can be made
//! on all cores.

use std::ops::Range;

/// A stretch of a file, with what makes it a graph of its own.
pub(super) struct Piece {
    pub text: String,
    /// See [`mask`].
    pub masked: String,
    /// The part of `text` that is the file's. An empty subgraph outside it stands for the end of an
    /// edge that is in the neighbouring piece.
    pub body: Range<usize>,
    /// Where the body starts in the file.
    pub offset: usize,
}

/// A name in a piece, with its quotes if it has any.
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub follows_arrow: bool,
}

impl Piece {
    /// The names of an inner piece that is only a list of edges, as the bulk of a large file is. The
    /// parser takes ten times as long over these. All else, faults included, is left to it.
    pub fn bare_edges(&self) -> Option<Vec<Word<'_>>> {
        const KEYWORDS: [&str; 6] = ["digraph", "edge", "graph", "node", "strict", "subgraph"];
        let closing = self.text.len() - self.body.end;
        if self.body.start == 0 || closing == 0 {
            return None;
        }
        let (mut rest, mut words) = (self.masked[self.body.start..].trim_ascii_start(), Vec::new());
        while rest.len() > closing {
            let follows_arrow = rest.starts_with("->");
            rest = rest.strip_prefix("->").unwrap_or(rest).trim_ascii_start();
            let length = match rest.strip_prefix('"') {
                Some(inside) => inside.find('"')? + 2,
                None => rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?,
            };
            let text = &self.text[self.text.len() - rest.len()..][..length];
            let is_name = text.starts_with(|c: char| !c.is_ascii_digit())
                && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
            if text.is_empty() || !(is_name || text.bytes().all(|byte| byte.is_ascii_digit())) {
                return None;
            }
            words.push(Word { text, follows_arrow });
            rest = rest[length..].trim_ascii_start();
            if let Some(next) = rest.strip_prefix(';') {
                rest = Some(next.trim_ascii_start()).filter(|next| !next.starts_with("->"))?;
            }
        }
        Some(words)
    }
}

/// Cuts as soon as it can after every `size` bytes: between the graph's own statements, or at their arrows.
pub(super) fn pieces(text: &str, size: usize) -> impl Iterator<Item = Piece> {
    let masked = mask(text);
    let (mut next, mut depth) = (Some((0, "")), 0);
    std::iter::from_fn(move || {
        let (start, opening) = next.take()?;
        let (mut end, mut closing) = (masked.len(), "");
        for (at, byte) in (start..).zip(masked[start..].bytes()) {
            depth += i32::from(matches!(byte, b'{' | b'[')) - i32::from(matches!(byte, b'}' | b']'));
            if depth != 1 || at - start < size {
                continue;
            }
            let name_follows =
                || masked[at + 1..].trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '"');
            if byte == b'-' && masked[at..].starts_with("->") {
                (end, closing, next) = (at, "->{}}", Some((at, "digraph{{}")));
                break;
            } else if matches!(byte, b';' | b']') && name_follows() {
                (end, closing, next) = (at + 1, "}", Some((at + 1, "digraph{")));
                break;
            }
        }
        Some(Piece {
            text: [opening, &text[start..end], closing].concat(),
            masked: [opening, &masked[start..end], closing].concat(),
            body: opening.len()..opening.len() + end - start,
            offset: start,
        })
    })
}

/// The text with its comments and the insides of its strings blanked, each byte in its place. The grammar
/// would take the inside of `"#ff0000"` for a comment, and knows no string that runs over a line's end.
fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    while let Some(start) = text[masked.len()..].find(['"', '<', '#', '/']) {
        masked.push_str(&text[masked.len()..][..start]);
        let rest = &text[masked.len()..];
        let (mut escaped, mut depth) = (false, 0);
        let end = match rest.as_bytes() {
            [b'"', inside @ ..] => inside.iter().position(|&byte| {
                let closes = !escaped && byte == b'"';
                escaped = !escaped && byte == b'\\';
                closes
            }),
            [b'<', inside @ ..] => inside.iter().position(|&byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth < 0
            }),
            [b'/', b'*', ..] => rest[2..].find("*/").map(|inside| inside + 4),
            [b'#', ..] | [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            _ => None,
        };
        match end {
            Some(inside) if rest.starts_with(['"', '<']) => {
                masked.extend([&rest[..1], &"x".repeat(inside), &rest[inside + 1..][..1]]);
            }
            Some(comment) => masked.push_str(&" ".repeat(comment)),
            // Unclosed or stray: the parser reports the first character, and need not see the rest.
            None => return masked + &rest[..1],
        }
    }
    let rest = &text[masked.len()..];
    masked + rest
}
