//! The files of the page, embedded so that an installed program needs nothing beside it.
//!
//! They are listed, since on stable Rust `include_dir` does not notice a changed file.

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[
            $(($name, include_str!(concat!("../../../web/page/", $name))),)*
            // A served page has no code but the project's. The static site writes a longer file.
            ("licences.txt", include_str!("../../../LICENSE-MIT")),
        ]
    };
}

/// Each name, with its text.
pub const FILES: &[(&str, &str)] = embedded![
    "address.js",
    "art/bland.svg",
    "art/icon.svg",
    "art/spicy.svg",
    "board.js",
    "chart.js",
    "dom.js",
    "echo.js",
    "engine.js",
    "forms.js",
    "index.html",
    "main.js",
    "messages.js",
    "plot.js",
    "questions.js",
    "save.js",
    "style/base.css",
    "style/board.css",
    "style/plot.css",
    "style/views.css",
    "task.js",
    "views/analysis.js",
    "views/census.js",
    "views/edit.js",
    "views/explore.js",
    "views/family.js",
    "views/learn.js",
    "views/patterns.js",
    "views/play.js",
    "views/players.js",
    "views/review.js",
    "views/setup.js",
    "views/view.js",
    "words.js",
];

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("txt") => "text/plain; charset=utf-8",
        _ => unreachable!("the page has no other kind of file"),
    }
}
