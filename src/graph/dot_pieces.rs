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
