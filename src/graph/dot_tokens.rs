//! The words of DOT, cut as Graphviz cuts them.

use std::borrow::Cow;

use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Strict,
    Graph,
    Digraph,
    Subgraph,
    Node,
    Edge,
    /// A word or a number.
    Bare,
    /// Text between `"` and `"`, or `<` and `>`.
    Quoted,
    Arrow,
    /// `--`, the edge of an undirected graph.
    Line,
    /// Any other character, or the first one of a string or comment that is never closed.
    Mark(u8),
    End,
}

const KEYWORDS: [(&str, Token); 6] = [
    ("strict", Token::Strict),
    ("graph", Token::Graph),
    ("digraph", Token::Digraph),
    ("subgraph", Token::Subgraph),
    ("node", Token::Node),
    ("edge", Token::Edge),
];

/// A place in a text, and the token that stands there.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    pub token: Token,
    start: usize,
    end: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, token: Token::End, start: 0, end: 0 };
        tokens.advance();
        tokens
    }

    pub fn advance(&mut self) {
        let rest = skip_comments(&self.text[self.end..]);
        let (token, length) = first_token(rest);
        self.start = self.text.len() - rest.len();
        (self.token, self.end) = (token, self.start + length);
    }

    pub fn following(mut self) -> Self {
        self.advance();
        self
    }

    /// Passes the token if it is this one.
    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    pub fn is_name(&self) -> bool {
        matches!(self.token, Token::Bare | Token::Quoted)
    }

    /// What a name stands for: `a`, `"a"` and `<a>` are all `a`.
    pub fn name(&self) -> Cow<'a, str> {
        let text = &self.text[self.start..self.end];
        if self.token == Token::Bare {
            return text.into();
        }
        let inside = &text[1..text.len() - 1];
        if text.starts_with('"') && inside.contains('\\') { unescape(inside).into() } else { inside.into() }
    }

    /// The two names as they are written, if this one and `next` are bare and touch, as in `2b` or `s-1`.
    pub fn glued_to(&self, next: &Self) -> Option<&'a str> {
        let glued = (self.token, next.token, self.end) == (Token::Bare, Token::Bare, next.start);
        glued.then(|| &self.text[self.start..next.end])
    }

    pub fn line(&self) -> usize {
        self.text[..self.start].matches('\n').count() + 1
    }

    /// How many lines further on this is than an earlier place.
    pub fn lines_since(&self, earlier: &Self) -> usize {
        self.text[earlier.start..self.start].bytes().filter(|&byte| byte == b'\n').count()
    }

    pub fn error(&self, message: &str) -> Error {
        Error::input(format!("line {}: {message}", self.line()))
    }

    /// The error for a token that is not the `wanted` one.
    pub fn unexpected(&self, wanted: &str) -> Error {
        let rest = &self.text[self.start..];
        let fault = match self.token {
            Token::Line => return self.error("moves have a direction; write `->` for `--`"),
            Token::End => format!("{wanted} is missing"),
            Token::Mark(b'"' | b'<') => "a string is never closed".to_owned(),
            Token::Mark(b'/') if rest.starts_with("/*") => "a comment is never closed".to_owned(),
            _ => {
                let near: String = rest.chars().take_while(|&c| c != '\n').take(40).collect();
                format!("expected {wanted} at `{near}`")
            }
        };
        self.error(&format!("this is not valid DOT: {fault}"))
    }
}

fn skip_comments(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_ascii_start();
        rest = match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => rest.split_once('\n').map_or("", |(_, after)| after),
            [b'/', b'*', ..] if let Some((_, after)) = rest[2..].split_once("*/") => after,
            _ => return rest,
        };
    }
}

/// The token at the start of the text, and its length.
fn first_token(text: &str) -> (Token, usize) {
    let bytes = text.as_bytes();
    let digits_end =
        |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let string =
        |length: Option<usize>| length.map_or((Token::Mark(bytes[0]), 1), |at| (Token::Quoted, at + 2));
    match bytes {
        [] => (Token::End, 0),
        [b'-', b'>', ..] => (Token::Arrow, 2),
        [b'-', b'-', ..] => (Token::Line, 2),
        [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..] => {
            let whole = digits_end(usize::from(bytes[0] == b'-'));
            (Token::Bare, if bytes.get(whole) == Some(&b'.') { digits_end(whole + 1) } else { whole })
        }
        [first, ..] if is_word_byte(first) => {
            let length = bytes.iter().take_while(|byte| is_word_byte(byte)).count();
            let keyword = KEYWORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text[..length]));
            (keyword.map_or(Token::Bare, |&(_, token)| token), length)
        }
        [b'"', inside @ ..] => {
            let mut escaped = false;
            string(inside.iter().position(|&byte| {
                let closes = !escaped && byte == b'"';
                escaped = !escaped && byte == b'\\';
                closes
            }))
        }
        [b'<', inside @ ..] => {
            let mut depth = 0;
            string(inside.iter().position(|&byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth < 0
            }))
        }
        [other, ..] => (Token::Mark(*other), 1),
    }
}

/// Every character past ASCII is a letter.
fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}

/// `\"` is a quote, and a backslash that ends a line joins it to the next. `\\` stays as it is.
fn unescape(quoted: &str) -> String {
    let mut chars = quoted.chars();
    let mut name = String::new();
    while let Some(c) = chars.next() {
        match if c == '\\' { chars.next() } else { None } {
            Some('\n') => {}
            Some('"') => name.push('"'),
            other => name.extend([c].into_iter().chain(other)),
        }
    }
    name
}
