//! A picture as primitive shapes, in pixels from the top left. Both SVG and PNG are generated from it.

use std::f32::consts::FRAC_PI_3;
use std::fmt::{self, Write};

use colorous::Color;

/// An `[x, y]` position or a `[width, height]` size, in pixels.
pub(super) type Point = [f32; 2];

/// The character width of the monospaced font, as a fraction of the font size.
pub(super) const CHARACTER_WIDTH: f32 = 0.602;

pub(super) enum Shape {
    /// Each rectangle is its top left corner and its size.
    Rectangles(Vec<[Point; 2]>),
    Discs {
        centres: Vec<Point>,
        radius: f32,
    },
    /// Each hexagon has a corner at the top, at distance `radius` from its centre.
    Hexagons {
        centres: Vec<Point>,
        radius: f32,
    },
    Rings {
        centres: Vec<Point>,
        radius: f32,
        stroke_width: f32,
    },
    Polylines {
        polylines: Vec<Vec<Point>>,
        stroke_width: f32,
    },
    /// `baseline_start` is the left end of the text's baseline.
    Text {
        text: String,
        baseline_start: Point,
        font_size: f32,
    },
}

#[derive(Default)]
pub(super) struct Scene {
    pub(super) title: String,
    pub(super) size: Point,
    /// In back-to-front order, on a white background.
    pub(super) shapes: Vec<(Shape, Color)>,
}

/// The horizontal alignment of text relative to its anchor point.
#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Centred,
    Right,
}

pub(super) fn measure_text_width(text: &str, font_size: f32) -> f32 {
    text.chars().count() as f32 * CHARACTER_WIDTH * font_size
}

impl Scene {
    pub(super) fn add_shape(&mut self, shape: Shape, colour: Color) {
        self.shapes.push((shape, colour));
    }

    /// The text is centred vertically on `y`.
    pub(super) fn add_text(&mut self, text: &str, [x, y]: Point, align: Align, font_size: f32, colour: Color) {
        let anchor_fraction = match align {
            Align::Left => 0.0,
            Align::Centred => 0.5,
            Align::Right => 1.0,
        };
        self.add_shape(
            Shape::Text {
                text: text.into(),
                baseline_start: [x - anchor_fraction * measure_text_width(text, font_size), y + 0.36 * font_size],
                font_size,
            },
            colour,
        );
    }
}

/// Escapes markup in user-supplied `text`, and replaces the characters that XML cannot represent.
fn escape_xml(text: &str) -> String {
    let sanitised_text = text
        .replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    sanitised_text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Rounds to two decimals, which is finer than any screen's resolution.
fn round_coordinate(coordinate: f32) -> f32 {
    (coordinate * 100.0).round() / 100.0
}

pub(super) fn compute_hexagon_corners([x, y]: Point, radius: f32) -> [Point; 6] {
    std::array::from_fn(|corner_index| {
        let (sine, cosine) = (corner_index as f32 * FRAC_PI_3).sin_cos();
        [x + radius * sine, y - radius * cosine]
    })
}

/// Returns the SVG path data of a circle around each of `centres`.
fn format_circles(centres: &[Point], radius: f32) -> String {
    let (r, d) = (round_coordinate(radius), 2.0 * round_coordinate(radius));
    centres
        .iter()
        .map(|[x, y]| {
            format!("M{} {}a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0 -{d} 0z", round_coordinate(x - r), round_coordinate(*y))
        })
        .collect()
}

/// Formats the scene as SVG.
impl fmt::Display for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        writeln!(
            formatter,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
        )?;
        writeln!(
            formatter,
            r#"font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" stroke-linecap="round" stroke-linejoin="round">"#
        )?;
        writeln!(formatter, "<title>{}</title>", escape_xml(&self.title))?;
        writeln!(formatter, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        for (shape, colour) in &self.shapes {
            let (fill_attribute, mut path_data) = (format!(r##"fill="#{colour:x}""##), String::new());
            let format_stroke = |stroke_width: &f32| {
                format!(r##"fill="none" stroke="#{colour:x}" stroke-width="{}""##, round_coordinate(*stroke_width))
            };
            let paint_attributes = match shape {
                Shape::Text { text, baseline_start: [x, y], font_size } => {
                    let [x, y, font_size] = [*x, *y, *font_size].map(round_coordinate);
                    writeln!(
                        formatter,
                        r#"<text x="{x}" y="{y}" font-size="{font_size}" {fill_attribute}>{}</text>"#,
                        escape_xml(text)
                    )?;
                    continue;
                }
                Shape::Rectangles(rectangles) => {
                    for [x, y, box_width, box_height] in rectangles.iter().map(|[[x, y], [box_width, box_height]]| {
                        [*x, *y, *box_width, *box_height].map(round_coordinate)
                    }) {
                        write!(path_data, "M{x} {y}h{box_width}v{box_height}h-{box_width}z")?;
                    }
                    fill_attribute + r#" shape-rendering="crispEdges""#
                }
                Shape::Discs { centres, radius } => {
                    path_data = format_circles(centres, *radius);
                    fill_attribute
                }
                Shape::Hexagons { centres, radius } => {
                    for &centre in centres {
                        let corners = compute_hexagon_corners(centre, *radius)
                            .map(|[x, y]| format!("{} {}", round_coordinate(x), round_coordinate(y)));
                        write!(path_data, "M{}z", corners.join(" "))?;
                    }
                    fill_attribute
                }
                Shape::Rings { centres, radius, stroke_width } => {
                    path_data = format_circles(centres, *radius);
                    format_stroke(stroke_width)
                }
                Shape::Polylines { polylines, stroke_width } => {
                    for (index, [x, y]) in polylines.iter().flat_map(|polyline| polyline.iter().enumerate()) {
                        write!(
                            path_data,
                            "{}{} {}",
                            if index == 0 { 'M' } else { 'L' },
                            round_coordinate(*x),
                            round_coordinate(*y)
                        )?;
                    }
                    format_stroke(stroke_width)
                }
            };
            if !path_data.is_empty() {
                writeln!(formatter, r#"<path {paint_attributes} d="{path_data}"/>"#)?;
            }
        }
        writeln!(formatter, "</svg>")
    }
}
