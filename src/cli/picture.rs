//! The flags of the commands that draw, and the files that they write.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use crate::cli::save::{FileKind, save};
use crate::cli::status::note;
use crate::error::{Error, Result};
use crate::study::Picture;

#[derive(Args)]
#[command(next_help_heading = "Picture", group(ArgGroup::new("drawn").args(["picture", "png"])))]
pub struct PictureArgs {
    /// Draw the result, as PNG or SVG by the extension of FILE
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Draw it as PNG, whatever the name
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Its width and height in pixels, such as 800x600
    #[arg(long, value_name = "WxH", requires = "drawn", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Its title; '' for none
    #[arg(long, value_name = "TEXT", requires = "drawn", allow_hyphen_values = true)]
    title: Option<String>,
}

/// A picture that is to be drawn, and where it goes.
pub struct PictureFile<'a> {
    path: &'a Path,
    pub picture: Picture,
}

impl PictureArgs {
    /// The picture that the flags ask for, if any.
    pub fn wanted(&self) -> Result<Option<PictureFile<'_>>> {
        let Some(path) = self.picture.as_deref().or(self.png.as_deref()) else { return Ok(None) };
        let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default().to_lowercase();
        let mut picture = match &*extension {
            "png" => Picture::png(),
            "svg" if self.picture.is_some() => Picture::svg(),
            _ if self.picture.is_some() => {
                return Err(Error::input(
                    "a picture's name must end in .png or .svg, which chooses its format",
                )
                .advise("for PDF or EPS, convert the SVG file")
                .at(path));
            }
            _ => {
                if extension.starts_with(char::is_alphabetic) {
                    note(format_args!(
                        "spicy-nim: warning: {} will hold a PNG picture, despite its extension; --picture writes PNG or SVG",
                        path.display()
                    ));
                }
                Picture::png()
            }
        };
        if let Some([width, height]) = self.size {
            picture = picture.size(width, height)?;
        }
        if let Some(title) = &self.title {
            picture = picture.title(title)?;
        }
        Ok(Some(PictureFile { path, picture }))
    }
}

impl PictureFile<'_> {
    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        let kind = if self.picture.is_svg() { FileKind::SVG } else { FileKind::PNG };
        save(self.path, kind, |out| out.write_all(bytes))
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let edge = |digits: &str| digits.trim().parse().ok();
    (text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([edge(width)?, edge(height)?])))
        .ok_or("a size is written 800x600")
}
