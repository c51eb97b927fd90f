//! Turns a figure into a file. The font is built in, so a PNG looks the same on every machine.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::raster::Raster;
use crate::error::{Error, ErrorKind, Result};

/// An SVG file names these families, and the first is the one that is built in.
const FONT: &str = "DejaVu Sans, Verdana, sans-serif";

/// The height that a heading takes.
pub(super) const HEADING: u32 = 36;

pub(super) type Canvas<B> = DrawingArea<B, Shift>;
pub(super) type Drawn<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PictureFormat {
    Png,
    Svg,
}

/// How a picture is wanted. What is left out is the figure's own.
pub(crate) struct Look {
    pub format: PictureFormat,
    pub size: Option<[u32; 2]>,
    pub title: Option<String>,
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
        let (width, font) = (canvas.dim_in_pixel().0, self.font(24).font);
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

impl Look {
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
        if self.format == PictureFormat::Png {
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
        let (canvas, [own_width, own_height]) = (backend.into_drawing_area(), figure.size().map(f64::from));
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
