//! The flags of the commands that draw, and the files that they write.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use crate::cli::save::save;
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
    /// Replaces no file but another picture.
    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        if fs::metadata(self.path).is_ok_and(|file| file.is_file() && file.len() > 0) {
            let mut start = Vec::new();
            let read = File::open(self.path).and_then(|file| file.take(1024).read_to_end(&mut start));
            read.map_err(|cause| Error::io(self.path, cause))?;
            let is_svg = self.picture.is_svg();
            if !(start.starts_with(b"\x89PNG\r\n\x1a\n")
                || is_svg && String::from_utf8_lossy(&start).contains("<svg"))
            {
                let kind = if is_svg { "an SVG" } else { "a PNG" };
                return Err(Error::input(format!("this file is not {kind} picture, so it is not replaced"))
                    .at(self.path));
            }
        }
        save(self.path, |out| out.write_all(bytes))
    }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let edge = |digits: &str| digits.trim().parse().ok();
    (text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([edge(width)?, edge(height)?])))
        .ok_or("a size is written 800x600")
}
