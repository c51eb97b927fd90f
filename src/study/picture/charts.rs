//! The parts of a figure: a plot, a heat map, and the key to its colours.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::axis::Axis;
use super::raster::{Colour, Raster};
use super::render::{Backend, Canvas, Drawn, Pen};
use crate::error::Error;

pub(super) const GREY: Colour = [215; 3];
const INK: RGBColor = RGBColor(54, 92, 141);
/// The height of a label, and the width of one of its characters.
const LETTER: u32 = 19;
const DIGIT: u32 = 11;
/// Up to this many points are joined by a line, and drawn large.
const FEW_POINTS: usize = 300;
/// Up to this many whole values have a step each in the key.
const FEW_COLOURS: usize = 32;

type Chart<'a, B> = ChartContext<'a, B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// The room that an upright axis takes, with its name.
fn beside(axis: &Axis) -> u32 {
    38 + DIGIT * axis.digits()
}

/// Draws the axes, and gives the chart between them. With no axis across, its room is left empty.
fn frame<'a, B: Backend>(
    canvas: &'a Canvas<B>,
    pen: &Pen,
    (across, up): (Option<&Axis>, &Axis),
    [x_extent, y_extent]: [Range<f64>; 2],
    has_grid: bool,
) -> Drawn<Chart<'a, B>> {
    let digits = across.map_or(0, Axis::digits);
    let [edge, right, left, below] =
        [15, 15.max(5 + DIGIT * digits / 2), beside(up), 52].map(|room| pen.length(room));
    let (width, height) = canvas.dim_in_pixel();
    if width < edge + left + right + pen.length(10) || height < 2 * edge + below + pen.length(10) {
        return Err(Error::input("the picture is too small for its labels; choose a larger size").into());
    }
    let mut chart = ChartBuilder::on(canvas)
        .margin(edge)
        .margin_right(right)
        .margin_bottom(if across.is_some() { edge } else { edge + below })
        .x_label_area_size(if across.is_some() { below } else { 0 })
        .y_label_area_size(left)
        .build_cartesian_2d(x_extent, y_extent)?;
    let (width, height) = chart.plotting_area().dim_in_pixel();
    let x_label = |&at: &f64| across.map(|axis| axis.label(at)).unwrap_or_default();
    let y_label = |&at: &f64| up.label(at);
    let mut mesh = chart.configure_mesh();
    if !has_grid {
        mesh.disable_mesh();
    }
    (mesh.max_light_lines(0).label_style(pen.font(LETTER)))
        .axis_style(BLACK.stroke_width(pen.length(1)))
        .bold_line_style(BLACK.mix(0.12).stroke_width(pen.length(1)))
        .set_all_tick_mark_size(pen.length(5))
        .x_desc(across.map_or("", |axis| &axis.name))
        .y_desc(&up.name)
        .x_labels(across.map_or(0, |axis| axis.ticks(width / pen.length(DIGIT * digits + 20))))
        .y_labels(up.ticks(height / pen.length(2 * LETTER)))
        .x_label_formatter(&x_label)
        .y_label_formatter(&y_label)
        .draw()?;
    Ok(chart)
}

/// The points are coordinates on the axes, from left to right.
pub(super) fn plot<B: Backend>(
    canvas: &Canvas<B>,
    pen: &Pen,
    [x, y]: &[Axis; 2],
    points: &[(f64, f64)],
) -> Drawn {
    let extents =
        [x.extent((x.count() as f64 * 0.01).max(0.5)), y.extent((y.count() as f64 * 0.04).max(0.5))];
    let mut chart = frame(canvas, pen, (Some(x), y), extents, true)?;
    let are_few = points.len() <= FEW_POINTS;
    if are_few {
        chart
            .draw_series(LineSeries::new(points.iter().copied(), INK.mix(0.3).stroke_width(pen.length(1))))?;
    }
    let apart = points.iter().copied().unique_by(|point| chart.backend_coord(point)).collect_vec();
    let radius = pen.length(if are_few { 3 } else { 1 });
    chart.draw_series(apart.into_iter().map(|point| Circle::new(point, radius, INK.filled())))?;
    Ok(())
}

/// The raster has a cell for each pair of numbers on the axes.
pub(super) fn heat_map<B: Backend>(
    canvas: &Canvas<B>,
    pen: &mut Pen,
    [x, y]: &[Axis; 2],
    cells: Raster,
) -> Drawn {
    let chart = frame(canvas, pen, (Some(x), y), [x.extent(0.5), y.extent(0.5)], false)?;
    pen.fill(chart.plotting_area().get_pixel_range(), cells);
    Ok(())
}

/// The meaning of a heat map's colours.
pub(super) struct Palette {
    pub axis: Axis,
    /// Whether only whole values occur.
    pub is_whole: bool,
}

impl Palette {
    /// The colour of a coordinate on the axis.
    pub fn colour(&self, at: f64) -> Colour {
        let Range { start, end } = self.axis.extent(0.0);
        shade((at - start) / (end - start).max(1.0))
    }

    /// Draws the key on the right, and gives the room that is left.
    pub fn draw_key<B: Backend>(&self, canvas: &Canvas<B>, pen: &mut Pen, below: u32) -> Drawn<Canvas<B>> {
        let room = pen.length(beside(&self.axis) + 56);
        let (rest, key) = canvas.split_horizontally(canvas.dim_in_pixel().0.saturating_sub(room));
        let has_steps = self.is_whole && self.axis.count() <= FEW_COLOURS;
        let (shades, room) = if has_steps { (self.axis.count(), 0.5) } else { (256, 0.0) };
        let key = key.margin(below, 0, 0, 0);
        let chart = frame(&key, pen, (None, &self.axis), [0.0..1.0, self.axis.extent(room)], false)?;
        let mut bar = Raster::blank([1, shades]);
        (0..shades).for_each(|up| bar.set([0, up], shade(up as f64 / (shades - 1).max(1) as f64)));
        pen.fill(chart.plotting_area().get_pixel_range(), bar);
        Ok(rest)
    }
}

fn shade(share: f64) -> Colour {
    let RGBColor(red, green, blue) = ViridisRGB::get_color(share.clamp(0.0, 1.0));
    [red, green, blue]
}
