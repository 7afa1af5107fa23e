//! Lines and bars as SVG. Nothing that a user wrote is drawn, so nothing needs escaping.

use std::error::Error;
use std::ops::Range;

use plotters::prelude::*;

/// Coordinates are whole numbers, so charts are drawn at about twice the size that they are shown.
const SIZE: (u32, u32) = (720, 280);
const INK: RGBColor = RGBColor(95, 105, 115);
const BARS: RGBColor = RGBColor(205, 213, 222);
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [(u8, u8, u8); 6] =
    [(0, 114, 178), (230, 159, 0), (0, 158, 115), (204, 121, 167), (86, 180, 233), (213, 94, 0)];

pub fn colour(chain: usize) -> (u8, u8, u8) {
    COLOURS[chain % COLOURS.len()]
}

pub struct Chart {
    pub x: Range<f64>,
    pub y: Range<f64>,
    pub has_y_axis: bool,
    /// Each bar's left, right and height.
    pub bars: Vec<[f64; 3]>,
    /// One for each chain.
    pub lines: Vec<Vec<(f64, f64)>>,
}

impl Chart {
    /// The chart, unless its ranges are too wide or too narrow for arithmetic.
    pub fn svg(&self) -> Option<String> {
        let is_usable = |range: &Range<f64>| (1e-290..1e290).contains(&(range.end - range.start));
        let mut svg = String::new();
        (is_usable(&self.x) && is_usable(&self.y) && self.draw(&mut svg).is_ok()).then_some(svg)
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn Error>> {
        let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
        let (x_axis, y_axis) = (Axis::new(&self.x), Axis::new(&self.y));
        let y_labels = y_axis.longest_label() * u32::from(self.has_y_axis);
        // An end label hangs half over the edge.
        let overhang = (9 * x_axis.longest_label()).max(44);
        let mut chart = ChartBuilder::on(&area)
            .margin_top(14)
            .margin_right(overhang)
            .margin_left(if self.has_y_axis { 0 } else { overhang })
            .x_label_area_size(40)
            .y_label_area_size(if self.has_y_axis { 24 + 16 * y_labels.max(6) } else { 0 })
            .build_cartesian_2d(x_axis.range(), y_axis.range())?;
        chart
            .configure_mesh()
            .disable_mesh()
            .axis_style(INK)
            .label_style(("sans-serif", 29).into_font().color(&INK))
            .x_labels((45 / x_axis.longest_label()).clamp(2, 6) as usize)
            .y_labels(5)
            .x_label_formatter(&|&at| x_axis.label(at))
            .y_label_formatter(&|&at| y_axis.label(at))
            .draw()?;
        let place = |x, y| (x_axis.place(x), y_axis.place(y));
        chart.draw_series(self.bars.iter().map(|&[left, right, height]| {
            Rectangle::new([place(left, 0.0), place(right, height)], BARS.filled())
        }))?;
        chart.draw_series(self.lines.iter().enumerate().map(|(chain, line)| {
            let (red, green, blue) = colour(chain);
            let finite = line.iter().filter(|(_, y)| y.is_finite());
            let points: Vec<_> = finite.map(|&(x, y)| place(x, y)).collect();
            PathElement::new(points, RGBAColor(red, green, blue, 0.75).stroke_width(2))
        }))?;
        Ok(area.present()?)
    }
}

/// An axis in units near its span, from a round origin, since the search for ticks assumes numbers
/// of everyday size.
struct Axis {
    values: Range<f64>,
    /// The unit is ten to this power.
    power: i32,
    origin: f64,
}

impl Axis {
    fn new(values: &Range<f64>) -> Self {
        let power = (values.end - values.start).log10().floor() as i32;
        let step = 10_f64.powi(power + 1);
        Self { values: values.clone(), power, origin: (values.start / step).floor() * step }
    }

    fn place(&self, value: f64) -> f64 {
        (value - self.origin) / 10_f64.powi(self.power)
    }

    fn range(&self) -> Range<f64> {
        self.place(self.values.start)..self.place(self.values.end)
    }

    /// The shortest text that is within a hundredth of a unit.
    fn label(&self, place: f64) -> String {
        let unit = 10_f64.powi(self.power);
        let value = self.origin + place * unit;
        let is_close =
            |text: &String| text.parse().is_ok_and(|x: f64| (x - value).abs() < unit / 100.0);
        let is_plain = (-4..6).contains(&self.power) || value.abs() < unit / 100.0;
        let mut texts = (0..17).map(|digits| match is_plain {
            true => format!("{value:.digits$}"),
            false => format!("{value:.digits$e}"),
        });
        let text = texts.find(is_close).unwrap_or_else(|| format!("{value:e}"));
        if text == "-0" { "0".into() } else { text }
    }

    fn longest_label(&self) -> u32 {
        let Range { start, end } = self.range();
        let ends = [start.floor() + 0.1, end.floor() + 0.1];
        ends.map(|place| self.label(place).len() as u32).into_iter().fold(1, u32::max)
    }
}
