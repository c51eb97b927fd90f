//! Turns a figure into a file. The font is built in, so a PNG looks the same on every machine.

use std::ops::{Range, RangeInclusive};

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::raster::Raster;
use crate::error::{Error, ErrorKind, Result};

/// An SVG file names these families, and the first is the one that is built in.
const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

const EDGES: RangeInclusive<u32> = 100..=8000;
const LONGEST_TITLE: usize = 200;

/// The height that a heading takes.
pub(super) const HEADING: u32 = 36;

pub(super) type Canvas<B> = DrawingArea<B, Shift>;
pub(super) type Drawn<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Draws plots and heat maps, as the bytes of a PNG or SVG file. It needs the feature `pictures`.
///
/// ```
/// use spicy_nim::{Family, Oracle, Picture, Rules};
///
/// let family = Family::new("x,y,?;3,1", [("x", 0..=15), ("y", 0..=15)])?;
/// let file = Picture::png().size(400, 300)?.of_family(&family, &Oracle::new(Rules::default()), None)?;
/// assert!(file.starts_with(b"\x89PNG"));
/// # Ok::<(), spicy_nim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture {
    is_svg: bool,
    size: Option<[u32; 2]>,
    title: Option<String>,
}

/// Sizes letters and margins to the picture, and keeps the rasters that are put in after all else is drawn.
pub(super) struct Pen {
    zoom: f64,
    rasters: Vec<(Raster, [Range<usize>; 2])>,
}

impl Pen {
    /// What a length in a figure of its own size comes to.
    pub fn length(&self, pixels: u32) -> u32 {
        (f64::from(pixels) * self.zoom).round().max(1.0) as u32
    }

    pub fn font(&self, pixels: u32) -> TextStyle<'static> {
        (FONT, self.length(pixels)).into()
    }

    /// Writes a heading, smaller if it would not fit, and gives the room below. An empty one takes none.
    pub fn heading<B: Backend>(&self, canvas: &Canvas<B>, text: &str) -> Drawn<Canvas<B>> {
        if text.is_empty() {
            return Ok(canvas.clone());
        }
        let width = canvas.dim_in_pixel().0;
        let font = self.font(24).font;
        let fit = 0.94 * f64::from(width) / f64::from(font.box_size(text)?.0.max(1));
        let style = TextStyle::from(font.resize((font.get_size() * fit.min(1.0)).floor().max(1.0)));
        let centre = (width as i32 / 2, self.length(26) as i32);
        canvas.draw_text(text, &style.pos(Pos::new(HPos::Center, VPos::Center)), centre)?;
        Ok(canvas.margin(self.length(HEADING), 0, 0, 0))
    }

    pub fn fill(&mut self, (across, down): (Range<i32>, Range<i32>), raster: Raster) {
        self.rasters.push((raster, [across, down].map(|range| range.start as usize..range.end as usize)));
    }
}

pub(super) trait Backend: DrawingBackend<ErrorType: 'static> {}

impl<B: DrawingBackend<ErrorType: 'static>> Backend for B {}

pub(super) trait Figure {
    fn size(&self) -> [u32; 2];
    fn title(&self) -> &str;
    fn draw<B: Backend>(self, canvas: &Canvas<B>, pen: &mut Pen) -> Drawn;
}

impl Picture {
    /// A PNG file, of the size and title that suit what is drawn.
    pub fn png() -> Self {
        Self { is_svg: false, size: None, title: None }
    }

    /// The same as an SVG file.
    pub fn svg() -> Self {
        Self { is_svg: true, ..Self::png() }
    }

    /// Sets the size, from 100 to 8000 pixels each way.
    pub fn size(self, width: u32, height: u32) -> Result<Self> {
        if !(EDGES.contains(&width) && EDGES.contains(&height)) {
            let (least, most) = EDGES.into_inner();
            return Err(Error::input(format!("a picture has {least} to {most} pixels each way")));
        }
        Ok(Self { size: Some([width, height]), ..self })
    }

    /// Sets the title: one line of at most 200 characters. An empty one takes no room.
    pub fn title(self, title: &str) -> Result<Self> {
        // XML cannot hold these, even escaped.
        let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        if title.contains(is_unwritable) || title.chars().count() > LONGEST_TITLE {
            return Err(Error::input(format!(
                "a title is one line of at most {LONGEST_TITLE} characters, with no control character"
            )));
        }
        Ok(Self { title: Some(title.to_owned()), ..self })
    }

    /// Whether it is an SVG file.
    pub fn is_svg(&self) -> bool {
        self.is_svg
    }

    pub(super) fn render(&self, figure: impl Figure) -> Result<Vec<u8>> {
        self.file(figure).map_err(|cause| match cause.downcast::<Error>() {
            Ok(error) => *error,
            Err(cause) => Error::new(ErrorKind::Io, format!("cannot draw: {cause}")),
        })
    }

    fn file(&self, figure: impl Figure) -> Drawn<Vec<u8>> {
        plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| "the built-in font is unreadable")?;
        let [width, height] = self.size.unwrap_or(figure.size());
        if !self.is_svg {
            let mut pixels = Raster::blank([width as usize, height as usize]);
            let pen = self.draw(figure, BitMapBackend::with_buffer(pixels.bytes_mut(), (width, height)))?;
            pen.rasters.into_iter().for_each(|(raster, place)| pixels.paste(&raster, place));
            return Ok(pixels.png()?);
        }
        let mut text = String::new();
        let pen = self.draw(figure, SVGBackend::with_string(&mut text, (width, height)))?;
        let end = text.split_off(text.rfind("</svg>").expect("the backend closes its element"));
        for (raster, place) in pen.rasters {
            text += &raster.svg(place)?;
        }
        Ok((text + &end).into_bytes())
    }

    fn draw(&self, figure: impl Figure, backend: impl Backend) -> Drawn<Pen> {
        let canvas = backend.into_drawing_area();
        let [own_width, own_height] = figure.size().map(f64::from);
        let (width, height) = canvas.dim_in_pixel();
        let ratio = (f64::from(width) / own_width).min(f64::from(height) / own_height);
        // A large picture is the same one, finer. In a small one the letters shrink less, to stay legible.
        let mut pen = Pen { zoom: ratio.max(ratio.sqrt().min(2.0 * ratio)), rasters: Vec::new() };
        canvas.fill(&WHITE)?;
        let below = pen.heading(&canvas, self.title.as_deref().unwrap_or(figure.title()))?;
        figure.draw(&below, &mut pen)?;
        canvas.present()?;
        Ok(pen)
    }
}
