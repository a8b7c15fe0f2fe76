//! A figure on a plotters backend.

use cliffscope_core::Set;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::{Axis, Figure, Ink, Layer, Marks, Region, Theme};

/// Sizes in CSS pixels.
const FONT: f64 = 12.0;
const LEGEND_HEIGHT: f64 = 26.0;
/// The mean width of a letter. Measuring text would cost a browser a layout each time.
const LETTER: f64 = 0.56 * FONT;

type Drawn<T, B> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;
type Plot<B> = DrawingArea<B, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// Where a figure's axes came to lie, in CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    ranges: [[f64; 2]; 2],
    pixels: [[f64; 2]; 2],
}

impl Placement {
    /// The pixel of a point.
    pub fn pixel(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| rescale(point[axis], self.ranges[axis], self.pixels[axis]))
    }

    /// The same, for a drawing that is shown so many times as large.
    pub fn zoomed(self, factor: f64) -> Self {
        Self {
            pixels: self.pixels.map(|ends| ends.map(|end| end * factor)),
            ..self
        }
    }

    /// The box between two pixels.
    pub fn region(&self, corners: [[f64; 2]; 2]) -> Region {
        let [x, y] = [0, 1].map(|axis| {
            let [a, b] =
                corners.map(|pixel| rescale(pixel[axis], self.pixels[axis], self.ranges[axis]));
            [a.min(b), a.max(b)]
        });
        Region { x, y }
    }
}

fn rescale(value: f64, from: [f64; 2], to: [f64; 2]) -> f64 {
    to[0] + (value - from[0]) / (from[1] - from[0]) * (to[1] - to[0])
}

impl Figure {
    /// Draws on a backend that has `scale` pixels for each CSS pixel.
    pub fn draw<B: DrawingBackend>(
        &self,
        backend: B,
        theme: Theme,
        scale: f64,
    ) -> Drawn<Placement, B> {
        let root = backend.into_drawing_area();
        let pen = Pen { theme, scale };
        root.fill(&Ink::Paper.colour(theme))?;
        let has_axes = !self.x.label.is_empty();
        let longest = self
            .y
            .ticks(8)
            .iter()
            .map(|tick| tick.1.chars().count())
            .max();
        let left = if has_axes {
            32.0 + LETTER * longest.unwrap_or(0) as f64
        } else {
            6.0
        };
        let last = self
            .x
            .ticks(8)
            .last()
            .map_or(0, |tick| tick.1.chars().count());
        let right = (4.0 + LETTER * last as f64 / 2.0).max(12.0);
        let legend_rows = pen.legend(&root, &self.layers, left)?;
        let (top, bottom) = (
            LEGEND_HEIGHT * legend_rows,
            if has_axes { 42.0 } else { 6.0 },
        );
        let chart = ChartBuilder::on(&root)
            .margin_top(pen.px(top.max(10.0)))
            .margin_bottom(pen.px(bottom))
            .margin_left(pen.px(left))
            .margin_right(pen.px(right))
            .build_cartesian_2d(
                self.x.range[0]..self.x.range[1],
                self.y.range[0]..self.y.range[1],
            )?;
        let plot = chart.plotting_area();
        if has_axes {
            pen.axes(&root, plot, self)?;
        }
        let dots = self.dots().count();
        let radius = if dots < 500 {
            3.2
        } else if dots < 2500 {
            2.4
        } else {
            1.9
        };
        for layer in &self.layers {
            pen.layer(plot, layer, radius)?;
        }
        root.present()?;

        let (x, y) = plot.get_pixel_range();
        let pixels = [[x.start, x.end - 1], [y.end - 1, y.start]];
        Ok(Placement {
            ranges: [self.x.range, self.y.range],
            pixels: pixels.map(|ends| ends.map(|end| f64::from(end) / scale)),
        })
    }

    /// The figure as an SVG file on white, `size` CSS pixels large.
    pub fn svg(&self, size: [f64; 2]) -> Result<String, String> {
        // plotters rounds to whole pixels, so the drawing is made finer than it is shown.
        const FINENESS: f64 = 4.0;
        let [width, height] = size.map(|side| (side.round() * FINENESS) as u32);
        let mut svg = String::new();
        let backend = SVGBackend::with_string(&mut svg, (width, height));
        self.draw(backend, Theme::Light, FINENESS)
            .map_err(|error| error.to_string())?;
        let shown = format!(
            r#"class="figure" width="{:.0}" height="{:.0}""#,
            size[0], size[1]
        );
        let svg = svg.replacen(&format!(r#"width="{width}" height="{height}""#), &shown, 1);
        // Its SVG backend shrinks type by 1.24 against the canvas.
        let style = format!(
            "<style>.figure text{{font-size:{}px}}</style></svg>",
            FONT * FINENESS
        );
        Ok(svg.replace("</svg>", &style))
    }
}

impl Axis {
    fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if !self.categories.is_empty() {
            return (0..)
                .map(f64::from)
                .zip(self.categories.iter().cloned())
                .collect();
        }
        let points = RangedCoordf64::from(self.range[0]..self.range[1]).key_points(most);
        let step = points
            .get(1)
            .map_or(self.range[1] - self.range[0], |second| second - points[0]);
        let decimals = (-(step * 1.001).log10().floor()).max(0.0) as usize;
        let label = |point: f64| {
            let text = match point.abs() {
                size if size < 1e-3 * step => "0".into(),
                size if size >= 1e6 || decimals > 5 => format!("{point:.1e}"),
                _ => format!("{point:.decimals$}"),
            };
            (point, text.replace('-', "−"))
        };
        points.into_iter().map(label).collect()
    }
}

struct Pen {
    theme: Theme,
    scale: f64,
}

impl Pen {
    fn px(&self, size: f64) -> i32 {
        (size * self.scale).round() as i32
    }

    fn stroke(&self, ink: Ink, opacity: f64, width: f64) -> ShapeStyle {
        ink.colour(self.theme)
            .mix(opacity)
            .stroke_width(self.px(width).max(1) as u32)
    }

    fn font(&self, ink: Ink, across: HPos) -> TextStyle<'static> {
        let font = ("sans-serif", FONT * self.scale).into_font();
        font.color(&ink.colour(self.theme))
            .pos(Pos::new(across, VPos::Center))
    }

    /// Draws the legend, and gives its height in rows.
    fn legend<B: DrawingBackend>(
        &self,
        root: &DrawingArea<B, Shift>,
        layers: &[Layer],
        left: f64,
    ) -> Drawn<f64, B> {
        let right = f64::from(root.dim_in_pixel().0) / self.scale;
        let (mut x, mut rows) = (f64::INFINITY, 0.0);
        for layer in layers.iter().filter(|layer| !layer.name.is_empty()) {
            let width = 14.0 + LETTER * layer.name.chars().count() as f64;
            if x + width > right {
                (x, rows) = (left, if rows == 0.0 { 1.0 } else { rows + 0.7 });
            }
            let at = |x| (self.px(x), self.px(LEGEND_HEIGHT * rows - 15.0));
            let key = match layer.marks {
                Marks::Rings(_) => self.stroke(layer.ink, 1.0, 1.5),
                Marks::Density(_) => self.stroke(layer.ink, 0.4, 1.0).filled(),
                _ => self.stroke(layer.ink, 1.0, 1.0).filled(),
            };
            root.draw(&Circle::new(at(x + 5.0), self.px(4.5), key))?;
            root.draw_text(&layer.name, &self.font(Ink::Text, HPos::Left), at(x + 14.0))?;
            x += width + 12.0;
        }
        Ok(rows)
    }

    fn axes<B: DrawingBackend>(
        &self,
        root: &DrawingArea<B, Shift>,
        plot: &Plot<B>,
        Figure { x, y, .. }: &Figure,
    ) -> Drawn<(), B> {
        let (across, down) = plot.get_pixel_range();
        let line =
            |from, to, ink| plot.draw(&PathElement::new([from, to], self.stroke(ink, 1.0, 1.0)));
        for (tick, label) in x.ticks((across.len() / self.px(48.0) as usize).max(4)) {
            if x.categories.is_empty() {
                line((tick, y.range[0]), (tick, y.range[1]), Ink::Grid)?;
            }
            let at = (
                plot.map_coordinate(&(tick, y.range[0])).0,
                down.end + self.px(12.0),
            );
            root.draw_text(&label, &self.font(Ink::Muted, HPos::Center), at)?;
        }
        for (tick, label) in y.ticks(8) {
            line((x.range[0], tick), (x.range[1], tick), Ink::Grid)?;
            let at = (
                across.start - self.px(6.0),
                plot.map_coordinate(&(x.range[0], tick)).1,
            );
            root.draw_text(&label, &self.font(Ink::Muted, HPos::Right), at)?;
        }
        let corner = (x.range[0], y.range[0]);
        line(corner, (x.range[1], y.range[0]), Ink::Muted)?;
        line(corner, (x.range[0], y.range[1]), Ink::Muted)?;

        let fit = |label: &str, pixels: usize| {
            let room = (pixels as f64 / self.scale / LETTER) as usize + 8;
            (label.char_indices().nth(room))
                .map_or(label.into(), |(end, _)| format!("{}…", &label[..end]))
        };
        let font = self.font(Ink::Text, HPos::Center);
        let below = (across.start.midpoint(across.end), down.end + self.px(31.0));
        root.draw_text(&fit(&x.label, across.len()), &font, below)?;
        let beside = (self.px(11.0), down.start.midpoint(down.end));
        root.draw_text(
            &fit(&y.label, down.len()),
            &font.transform(FontTransform::Rotate270),
            beside,
        )
    }

    fn layer<B: DrawingBackend>(&self, plot: &Plot<B>, layer: &Layer, radius: f64) -> Drawn<(), B> {
        let fill = |opacity| layer.ink.colour(self.theme).mix(opacity).filled();
        let point = |&[x, y]: &[f64; 2]| (x, y);
        let block = |Region { x, y }: &Region, opacity| {
            Rectangle::new([(x[0], y[1]), (x[1], y[0])], fill(opacity))
        };
        match &layer.marks {
            Marks::Density(cells) => {
                let most = cells.iter().map(|cell| cell.1).fold(2.0, f64::max);
                let shade = |count: f64| 0.10 + 0.55 * count.ln() / most.ln();
                cells
                    .iter()
                    .try_for_each(|(cell, count)| plot.draw(&block(cell, shade(*count))))
            }
            Marks::Bars(bars) => bars.iter().try_for_each(|bar| plot.draw(&block(bar, 0.85))),
            Marks::Dots(dots) => (dots.iter()).try_for_each(|dot| {
                plot.draw(&Circle::new(point(&dot.at), self.px(radius), fill(0.8)))
            }),
            Marks::Rings(centres) => centres.iter().try_for_each(|centre| {
                let ring = |ink, width| {
                    Circle::new(point(centre), self.px(7.0), self.stroke(ink, 1.0, width))
                };
                plot.draw(&ring(Ink::Paper, 5.0))?;
                plot.draw(&ring(layer.ink, 2.0))
            }),
            Marks::Curve(points) => {
                let line: Vec<(f64, f64)> = points.iter().map(point).collect();
                let floor = [line.last(), line.first()]
                    .into_iter()
                    .flatten()
                    .map(|end| (end.0, 0.0));
                let area: Vec<_> = line.iter().copied().chain(floor).collect();
                plot.draw(&Polygon::new(area, fill(0.1)))?;
                plot.draw(&PathElement::new(line, self.stroke(layer.ink, 1.0, 2.0)))
            }
            Marks::Trace { points, dashed } => {
                let line: Vec<(f64, f64)> = points.iter().map(point).collect();
                if *dashed {
                    let style = self.stroke(layer.ink, 0.9, 1.0);
                    return plot.draw(&DashedPathElement::new(
                        line,
                        self.px(4.0),
                        self.px(3.0),
                        style,
                    ));
                }
                if let Some(&end) = line.last() {
                    plot.draw(&Circle::new(end, self.px(2.5), fill(1.0)))?;
                }
                plot.draw(&PathElement::new(line, self.stroke(layer.ink, 0.9, 2.0)))
            }
            Marks::Labelled(points) => points.iter().try_for_each(|(at, label)| {
                let text = Text::new(
                    label.clone(),
                    (self.px(8.0), 0),
                    self.font(Ink::Muted, HPos::Left),
                );
                plot.draw(
                    &(EmptyElement::at(point(at))
                        + Circle::new((0, 0), self.px(5.0), fill(0.9))
                        + text),
                )
            }),
            Marks::Lines(lines) => {
                let opacity = match layer.ink {
                    Ink::Text | Ink::Set(Set::Test) => 1.0,
                    _ => 0.4,
                };
                let style = self.stroke(layer.ink, opacity, 1.0);
                (lines.iter()).try_for_each(|ends| {
                    plot.draw(&PathElement::new(ends.each_ref().map(point), style))
                })
            }
        }
    }
}
