//! The coloured cells of a heat map. The plotting library would draw each as a shape of its own, which is slow,
//! and makes an SVG file of hundreds of megabytes.

use std::fmt::Write;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;

/// An SVG file has a rectangle for each of this many cells. More are embedded as pixels.
const MOST_SHAPES: usize = 128 * 128;
/// Embedded cells are enlarged to this many pixels an edge, so that a viewer's smoothing cannot blur them.
const SHARP: usize = 1024;
/// A longer edge is sampled, as in the largest PNG file. Viewers refuse much more.
const LONGEST: usize = 8000;

pub(super) type Colour = [u8; 3];
pub(super) const BLANK: Colour = [u8::MAX; 3];

pub(super) struct Raster {
    width: usize,
    /// By rows, from the top.
    cells: Vec<Colour>,
}

impl Raster {
    pub fn blank([width, height]: [usize; 2]) -> Self {
        Self { width, cells: vec![BLANK; width * height] }
    }

    fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    /// Cells are counted from the lower left.
    pub fn set(&mut self, [across, up]: [usize; 2], colour: Colour) {
        let down = self.height() - 1 - up;
        self.cells[down * self.width + across] = colour;
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.cells.as_flattened_mut()
    }

    /// Stretches `other` over some of the cells. Each takes the colour under its centre.
    pub fn paste(&mut self, other: &Self, [across, down]: [Range<usize>; 2]) {
        let under =
            |at: usize, range: &Range<usize>, cells| (2 * (at - range.start) + 1) * cells / (2 * range.len());
        for y in down.clone() {
            let row = &other.cells[under(y, &down, other.height()) * other.width..];
            for x in across.clone() {
                self.cells[y * self.width + x] = row[under(x, &across, other.width)];
            }
        }
    }

    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.cells.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }

    /// An SVG element that stretches the cells over these coordinates.
    pub fn svg(&self, [across, down]: [Range<usize>; 2]) -> Result<String, Box<dyn std::error::Error>> {
        let x = across.start;
        let y = down.start;
        let width = across.len();
        let height = down.len();
        if self.cells.len() > MOST_SHAPES {
            let size = [self.width, self.height()].map(|cells| LONGEST.min(cells * SHARP.div_ceil(cells)));
            let mut enlarged = Self::blank(size);
            enlarged.paste(self, size.map(|pixels| 0..pixels));
            return Ok(format!(
                "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" preserveAspectRatio=\"none\" \
                 xmlns:xlink=\"http://www.w3.org/1999/xlink\" xlink:href=\"data:image/png;base64,{}\"/>\n",
                BASE64_STANDARD.encode(enlarged.png()?)
            ));
        }
        let scale = [width as f64 / self.width as f64, height as f64 / self.height() as f64];
        let mut group = format!(
            "<g transform=\"translate({x} {y}) scale({} {})\" shape-rendering=\"crispEdges\">\n",
            scale[0], scale[1]
        );
        for (y, row) in self.cells.chunks(self.width).enumerate() {
            let mut x = 0;
            for (width, &colour) in row.iter().dedup_with_count() {
                if colour != BLANK {
                    let fill = format_args!("#{:02x}", colour.iter().format(""));
                    writeln!(group, r#"<rect x="{x}" y="{y}" width="{width}" height="1" fill="{fill}"/>"#)?;
                }
                x += width;
            }
        }
        Ok(group + "</g>\n")
    }
}
