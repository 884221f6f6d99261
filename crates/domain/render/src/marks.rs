//! The colour palette, and the marks that are drawn on squares and in the legend.

use colorous::Color;

use super::scene::{Point, Scene, Shape};

const fn hex_to_colour(hex: u32) -> Color {
    Color { r: (hex >> 16) as u8, g: (hex >> 8) as u8, b: hex as u8 }
}

pub(super) const WHITE: Color = hex_to_colour(0xffffff);
pub(super) const FOREGROUND: Color = hex_to_colour(0x1c1c1c);
pub(super) const MUTED_FOREGROUND: Color = hex_to_colour(0x666666);
pub(super) const LIGHT_SQUARE: Color = hex_to_colour(0xf3f1ec);
pub(super) const DARK_SQUARE: Color = hex_to_colour(0xe2dfd6);
pub(super) const INACTIVE_GREY: Color = hex_to_colour(0xb8b8b8);
// From the colour-blind safe palette of Okabe and Ito.
pub(super) const BLUE: Color = hex_to_colour(0x0072b2);
pub(super) const VERMILION: Color = hex_to_colour(0xd55e00);

const MIN_ARROW_CELL_SIZE: f32 = 12.0;

/// A symbol or line that is drawn on top of a list of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    MoveAndCapture,
    Move,
    Capture,
    /// Its squares come in pairs: a piece, and a square that it guards.
    Guard,
    Piece,
    FixedOccupied,
    FixedEmpty,
    /// A line through the squares, in order.
    Route,
    /// Like `Route`, but with arrowheads, and with a thinner line that stays legible where it crosses itself.
    Path,
    Start,
    End,
}

impl Mark {
    pub(super) fn legend_label(self) -> &'static str {
        match self {
            Self::MoveAndCapture => "moves and captures",
            Self::Move => "only moves",
            Self::Capture => "only captures",
            Self::Piece => "piece",
            Self::Guard => "guarded",
            Self::FixedOccupied => "fixed",
            Self::FixedEmpty => "kept empty",
            Self::Route => "route",
            Self::Path => "move",
            Self::Start => "start",
            Self::End => "end",
        }
    }

    /// Draws the mark at `centres`. Only routes, paths and guards use `strokes`, the polylines between squares. A route
    /// and its ends must be visible on a large board, so they scale with `base_font_size`. All sizes are in pixels.
    pub(super) fn draw_at_centres(
        self,
        centres: Vec<Point>,
        strokes: Vec<Vec<Point>>,
        cell_size: f32,
        base_font_size: f32,
        scene: &mut Scene,
    ) {
        let mark_size = cell_size.max(1.6 * base_font_size);
        let build_polylines = |corners: &[Point], scale: f32| -> Vec<Vec<Point>> {
            centres
                .iter()
                .map(|[x, y]| corners.iter().map(|[dx, dy]| [x + dx * scale, y + dy * scale]).collect())
                .collect()
        };
        // A white outline keeps a stroke visible on any shade.
        let mut draw_outlined = |build_shape: &dyn Fn(f32) -> Shape, stroke_width: f32| {
            scene.add_shape(build_shape(stroke_width + 2.5), WHITE);
            scene.add_shape(build_shape(stroke_width), VERMILION);
        };
        let stroke_width = (mark_size / 14.0).min(4.0).max(base_font_size / 5.0);
        match self {
            Self::Guard => {
                scene.add_shape(
                    Shape::Polylines { polylines: strokes, stroke_width: (0.05 * cell_size).max(0.7) },
                    VERMILION,
                );
                scene.add_shape(Shape::Discs { centres, radius: (0.11 * cell_size).max(1.0) }, VERMILION);
            }
            Self::FixedOccupied => scene.add_shape(
                Shape::Rings { centres, radius: 0.43 * cell_size, stroke_width: (0.07 * cell_size).max(1.0) },
                FOREGROUND,
            ),
            Self::Start => draw_outlined(
                &|stroke_width| Shape::Rings { centres: centres.clone(), radius: 0.42 * mark_size, stroke_width },
                stroke_width,
            ),
            Self::End => {
                let polylines = build_polylines(
                    &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]],
                    0.4 * mark_size,
                );
                draw_outlined(
                    &|stroke_width| Shape::Polylines { polylines: polylines.clone(), stroke_width },
                    stroke_width,
                );
            }
            Self::Route => {
                draw_outlined(
                    &|stroke_width| Shape::Polylines { polylines: strokes.clone(), stroke_width },
                    stroke_width,
                );
                // The line alone does not show where a leaper lands.
                if cell_size >= 4.0 * stroke_width {
                    draw_outlined(
                        &|stroke_width| Shape::Discs { centres: centres.clone(), radius: stroke_width / 2.0 },
                        2.2 * stroke_width,
                    );
                }
            }
            Self::Path => {
                let arrowheads = strokes
                    .iter()
                    .filter(|_| cell_size >= MIN_ARROW_CELL_SIZE)
                    .map(|stroke| build_arrowhead(stroke, cell_size));
                let polylines = strokes.iter().cloned().chain(arrowheads).collect();
                scene.add_shape(
                    Shape::Polylines { polylines, stroke_width: (0.04 * cell_size).max(0.3 * cell_size.min(4.0)) },
                    BLUE,
                );
                scene.add_shape(Shape::Discs { centres, radius: 0.085 * cell_size }, BLUE);
            }
            Self::Piece => scene.add_shape(Shape::Discs { centres, radius: (0.36 * cell_size).max(2.0) }, BLUE),
            Self::MoveAndCapture => {
                scene.add_shape(Shape::Discs { centres, radius: (0.27 * cell_size).max(1.5) }, BLUE)
            }
            Self::Move => scene.add_shape(
                Shape::Rings {
                    centres,
                    radius: (0.23 * cell_size).max(1.5),
                    stroke_width: (0.08 * cell_size).max(1.0),
                },
                BLUE,
            ),
            Self::Capture | Self::FixedEmpty => {
                let cross_corners = [[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [1.0, -1.0], [-1.0, 1.0]];
                scene.add_shape(
                    Shape::Polylines {
                        polylines: build_polylines(&cross_corners, (0.2 * cell_size).max(1.5)),
                        stroke_width: (0.08 * cell_size).max(1.0),
                    },
                    FOREGROUND,
                );
            }
        }
    }
}

/// Returns an arrowhead on `stroke`, slightly before its end.
fn build_arrowhead(stroke: &[Point], cell_size: f32) -> Vec<Point> {
    let ([from_x, from_y], [x, y]) = (stroke[0], stroke[stroke.len() - 1]);
    let length = libm::hypotf(x - from_x, y - from_y).max(f32::MIN_POSITIVE);
    let [along_x, along_y] = [x - from_x, y - from_y].map(|distance| distance / length * cell_size);
    let compute_corner = |back_offset: f32, side_offset: f32| {
        [x - back_offset * along_x - side_offset * along_y, y - back_offset * along_y + side_offset * along_x]
    };
    vec![compute_corner(0.42, 0.075), compute_corner(0.27, 0.0), compute_corner(0.42, -0.075)]
}
