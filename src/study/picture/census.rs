//! The share of null positions for each bland and spicy total, cold beside hot.

use super::axis::Axis;
use super::charts::{GREY, Palette, heat_map};
use super::raster::Raster;
use super::render::{Backend, Canvas, Drawn, Figure, HEADING, Pen, Picture};
use crate::error::Result;
use crate::table::{SidesCensus, Table};

impl Picture {
    /// Heat maps of the share of null positions for each bland and spicy total, cold beside hot.
    pub fn of_census(&self, table: &Table) -> Result<Vec<u8>> {
        self.render(Shares(table.census_by_sides()?.iter().filter(|row| row.positions > 0).collect()))
    }
}

struct Shares<'a>(Vec<&'a SidesCensus>);

/// The logarithm of the share, cold and hot, where there is any null position.
fn exponents(row: &SidesCensus) -> [Option<f64>; 2] {
    [row.cold_null, row.hot_null].map(|null| (null > 0).then(|| (null as f64 / row.positions as f64).log10()))
}

impl Figure for Shares<'_> {
    fn size(&self) -> [u32; 2] {
        [1400, 660]
    }

    fn title(&self) -> &str {
        ""
    }

    fn draw<B: Backend>(self, canvas: &Canvas<B>, pen: &mut Pen) -> Drawn {
        let lowest = self.0.iter().flat_map(|row| exponents(row)).flatten().fold(-1.0, f64::min).floor();
        let axis =
            Axis::new("share of null positions (grey: none)", lowest as i128..=0).spelled(|exponent| {
                match exponent as i32 + 2 {
                    power @ -4.. => format!("{}%", 10f32.powi(power)),
                    power => format!("1e{power}%"),
                }
            });
        let palette = Palette { axis, is_whole: false };
        let extent =
            |side: fn(&SidesCensus) -> u32| 0..=self.0.iter().map(|row| side(row).into()).max().unwrap_or(0);
        let axes = [
            Axis::new("bland sticks", extent(|row| row.bland)),
            Axis::new("spicy sticks", extent(|row| row.spicy)),
        ];
        let panels = palette.draw_key(canvas, pen, pen.length(HEADING))?.split_evenly((1, 2));
        for (heat, heading) in ["Cold positions", "Hot positions"].into_iter().enumerate() {
            let mut cells = Raster::blank(axes.each_ref().map(Axis::count));
            for row in &self.0 {
                let colour = |exponent| palette.colour(palette.axis.at(0) + exponent);
                cells
                    .set([row.bland as usize, row.spicy as usize], exponents(row)[heat].map_or(GREY, colour));
            }
            heat_map(&pen.heading(&panels[heat], heading)?, pen, &axes, cells)?;
        }
        Ok(())
    }
}
