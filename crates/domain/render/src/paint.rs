//! Draws the board: its squares, hexagons, pipes or points, their labels, and the marks on them.

use std::collections::BTreeMap;

use boardcount_board::Square;
use boardcount_board::grid::SIDES;
use boardcount_piece::Offset;
use colorous::Color;

use super::Picture;
use super::geometry::{CellStyle, HEXAGON_RADIUS};
use super::heat_map::{self, SHADE_COUNT};
use super::marks::{BLUE, DARK_SQUARE, FOREGROUND, INACTIVE_GREY, LIGHT_SQUARE, Mark, WHITE};
use super::scene::{Align, CHARACTER_WIDTH, Point, Scene, Shape};

/// Smaller cells have no chequer pattern or grid lines.
const MIN_DETAILED_CELL_SIZE: f32 = 10.0;
const MIN_LABEL_FONT_SIZE: f32 = 8.0;

/// The disc that numbers a square of a path: its radius in cells, and the width of its digits in radii.
const PATH_LABEL_RADIUS: f32 = 0.21;
const PATH_LABEL_WIDTH: f32 = 1.4;

/// Smaller hexagons show no corners, so they are drawn as rectangles.
const MIN_HEXAGON_SIZE: f32 = 4.0;

/// The number of pixels by which a hexagon extends beyond its cell.
const HEXAGON_OVERLAP_PIXELS: f32 = 0.6;

/// The fill of a square.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fill {
    Default,
    Dark,
    Wall,
    /// A shade of the heat map.
    Shade(u8),
}

impl Fill {
    fn to_colour(self, default_colour: Color) -> Color {
        match self {
            Self::Default => default_colour,
            Self::Dark => DARK_SQUARE,
            Self::Wall => FOREGROUND,
            Self::Shade(shade) => heat_map::shade_to_colour(shade),
        }
    }
}

pub(super) struct Painter<'a> {
    pub(super) picture: &'a Picture<'a>,
    /// The board's top left corner on the page.
    pub(super) board_origin: Point,
    pub(super) base_font_size: f32,
    pub(super) scene: &'a mut Scene,
}

impl Painter<'_> {
    pub(super) fn draw_board(&mut self) {
        let geometry = &self.picture.geometry;
        match geometry.cell_style {
            CellStyle::Pipes => self.draw_pipes(),
            CellStyle::Points(_) => self.draw_points(),
            CellStyle::Hexagons { .. } if geometry.cell_size >= MIN_HEXAGON_SIZE => self.draw_hexagons(),
            CellStyle::Squares | CellStyle::Hexagons { .. } => self.draw_squares(),
        }
        for (mark, squares) in &self.picture.marks {
            let centres = squares.iter().map(|&square| self.locate_centre(square)).collect();
            let pairs = squares.windows(2).step_by(if *mark == Mark::Guard { 2 } else { 1 });
            let drawn_pairs = pairs.filter(|_| matches!(mark, Mark::Route | Mark::Path | Mark::Guard));
            let strokes = drawn_pairs.flat_map(|pair| self.build_strokes(pair[0], pair[1]));
            mark.draw_at_centres(centres, strokes.collect(), geometry.cell_size, self.base_font_size, self.scene);
            if *mark == Mark::Path {
                self.draw_path_numbers(squares);
            }
        }
        self.draw_labels();
    }

    /// Numbers the squares of `path`, because a rider's moves overlap. A cycle's repeated start is numbered once.
    fn draw_path_numbers(&mut self, path: &[Square]) {
        let is_closed = path.len() > 1 && path.first() == path.last();
        let squares = &path[..path.len() - usize::from(is_closed)];
        let radius = PATH_LABEL_RADIUS * self.picture.geometry.cell_size;
        let digit_count = squares.len().to_string().len().max(2);
        let font_size = PATH_LABEL_WIDTH * radius / (digit_count as f32 * CHARACTER_WIDTH);
        if font_size < MIN_LABEL_FONT_SIZE {
            return;
        }
        let centres: Vec<Point> = squares.iter().map(|&square| self.locate_centre(square)).collect();
        self.scene.add_shape(Shape::Discs { centres: centres.clone(), radius }, BLUE);
        for (visit_number, centre) in (1u64..).zip(centres) {
            self.scene.add_text(&visit_number.to_string(), centre, Align::Centred, font_size, WHITE);
        }
    }

    fn locate_centre(&self, square: Square) -> Point {
        self.board_to_page(self.picture.geometry.locate_centre(square))
    }

    fn board_to_page(&self, [x, y]: Point) -> Point {
        [self.board_origin[0] + x, self.board_origin[1] + y]
    }

    /// A move across a wrapped edge is drawn as two strokes: out to that edge, and in from the opposite edge.
    fn build_strokes(&self, from: Square, to: Square) -> Vec<Vec<Point>> {
        let (geometry, direct_offset) = (&self.picture.geometry, Offset::new(to.row - from.row, to.col - from.col));
        let Some(wrapped_offset) =
            geometry.grid.normalize_offset(direct_offset).filter(|&wrapped_offset| wrapped_offset != direct_offset)
        else {
            return vec![vec![self.locate_centre(from), self.locate_centre(to)]];
        };
        let build_half_stroke = |end: Square, sign: f32| {
            let (origin, direction) = (
                [end.row, end.col].map(|x| x as f32),
                [wrapped_offset.rows, wrapped_offset.cols].map(|delta| sign * delta as f32),
            );
            let axis_lengths = [geometry.grid.rows.len, geometry.grid.cols.len].map(|len| len as f32);
            let get_edge_coordinate = |axis: usize| if direction[axis] > 0.0 { axis_lengths[axis] - 0.5 } else { -0.5 };
            let compute_fraction_to_edge =
                |axis: usize| ((get_edge_coordinate(axis) - origin[axis]) / direction[axis]).abs();
            let fraction = compute_fraction_to_edge(0).min(compute_fraction_to_edge(1)).min(1.0);
            vec![
                self.locate_centre(end),
                self.board_to_page(
                    geometry.grid_to_pixels(origin[0] + fraction * direction[0], origin[1] + fraction * direction[1]),
                ),
            ]
        };
        vec![build_half_stroke(from, 1.0), build_half_stroke(to, -1.0).into_iter().rev().collect()]
    }

    fn choose_fill(&self, square: Square) -> Fill {
        let (geometry, heat_map) = (&self.picture.geometry, &self.picture.heat_map);
        let is_chequered = heat_map.is_none()
            && geometry.cell_style == CellStyle::Squares
            && geometry.cell_size >= MIN_DETAILED_CELL_SIZE;
        match heat_map.as_ref().and_then(|heat_map| *heat_map.shades.get(geometry.grid.index_of(square))?) {
            Some(shade) => Fill::Shade(shade),
            None if !geometry.grid.is_open(square) => Fill::Wall,
            None if is_chequered && (geometry.grid.rows.len - square.row + square.col) % 2 == 1 => Fill::Dark,
            None => Fill::Default,
        }
    }

    fn group_by_fill(&self) -> BTreeMap<Fill, Vec<Square>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        self.picture
            .geometry
            .iter_visible_squares()
            .for_each(|square| groups.entry(self.choose_fill(square)).or_default().push(square));
        groups
    }

    fn draw_squares(&mut self) {
        let cell_size = self.picture.geometry.cell_size;
        let grid_line_width =
            if self.picture.heat_map.is_some() && cell_size >= MIN_DETAILED_CELL_SIZE { 1.0 } else { 0.0 };
        for (fill, squares) in self.group_by_fill() {
            let row_segments = squares.chunk_by(|a, b| grid_line_width == 0.0 && a.row == b.row && a.col + 1 == b.col);
            let rectangles = row_segments.map(|row_segment| {
                [
                    self.locate_centre(row_segment[0]).map(|x| x - cell_size / 2.0),
                    [row_segment.len() as f32 * cell_size - grid_line_width, cell_size - grid_line_width],
                ]
            });
            self.scene.add_shape(Shape::Rectangles(rectangles.collect()), fill.to_colour(LIGHT_SQUARE));
        }
    }

    fn draw_hexagons(&mut self) {
        let geometry = &self.picture.geometry;
        let mut radius = HEXAGON_RADIUS * geometry.cell_size + HEXAGON_OVERLAP_PIXELS;
        // A background layer shows through as grid lines. Without grid lines the hexagons overlap, which hides the
        // seams.
        if geometry.cell_size >= MIN_DETAILED_CELL_SIZE {
            let centres = geometry.iter_visible_squares().map(|square| self.locate_centre(square)).collect();
            self.scene.add_shape(Shape::Hexagons { centres, radius }, INACTIVE_GREY);
            radius -= 2.0 * HEXAGON_OVERLAP_PIXELS;
        }
        for (fill, squares) in self.group_by_fill() {
            let centres = squares.into_iter().map(|square| self.locate_centre(square)).collect();
            self.scene.add_shape(Shape::Hexagons { centres, radius }, fill.to_colour(LIGHT_SQUARE));
        }
    }

    fn draw_points(&mut self) {
        for (fill, points) in self.group_by_fill() {
            let centres = points.into_iter().map(|point| self.locate_centre(point)).collect();
            self.scene.add_shape(
                Shape::Discs { centres, radius: 0.46 * self.picture.geometry.cell_size },
                fill.to_colour(DARK_SQUARE),
            );
        }
    }

    /// A pipe is drawn as a centre with an arm towards each open side.
    fn draw_pipes(&mut self) {
        let geometry = &self.picture.geometry;
        let arm_length = (geometry.cell_size / 3.0).round();
        let pipe_width = geometry.cell_size - 2.0 * arm_length;
        self.scene.add_shape(Shape::Rectangles(vec![[self.board_origin, geometry.size]]), LIGHT_SQUARE);
        for (fill, squares) in self.group_by_fill().into_iter().filter(|(fill, _)| *fill != Fill::Wall) {
            // The shade of a very thin pipe is visible only on a dark background.
            if matches!(fill, Fill::Shade(_)) && geometry.cell_size < MIN_DETAILED_CELL_SIZE {
                let background_rectangles = squares.iter().map(|&square| {
                    [self.locate_centre(square).map(|x| x - geometry.cell_size / 2.0), [geometry.cell_size; 2]]
                });
                self.scene.add_shape(Shape::Rectangles(background_rectangles.collect()), FOREGROUND);
            }
            let mut rectangles = Vec::new();
            for &square in &squares {
                let [x, y] = self.locate_centre(square).map(|x| x - pipe_width / 2.0);
                let [north, east, south, west] =
                    SIDES.map(|(side, ..)| if geometry.grid.cell_at(square) & side != 0 { arm_length } else { 0.0 });
                rectangles.extend(
                    (north + south > 0.0).then_some([[x, y - north], [pipe_width, north + pipe_width + south]]),
                );
                rectangles
                    .extend((west + east > 0.0).then_some([[x - west, y], [west + pipe_width + east, pipe_width]]));
            }
            self.scene.add_shape(
                Shape::Rectangles(rectangles),
                fill.to_colour(if self.picture.heat_map.is_some() { INACTIVE_GREY } else { BLUE }),
            );
        }
    }

    fn draw_labels(&mut self) {
        let (geometry, Some(heat_map)) = (&self.picture.geometry, &self.picture.heat_map) else { return };
        let max_label_len = heat_map.labels.iter().map(String::len).max().unwrap_or(0).max(2);
        let font_size = (0.8 * geometry.cell_size / (max_label_len as f32 * CHARACTER_WIDTH))
            .min(0.36 * geometry.cell_size)
            .min(20.0);
        let route_squares =
            self.picture.marks.iter().filter(|(mark, _)| *mark == Mark::Route).flat_map(|(_, squares)| squares);
        // In small squares, the numbers would hide the route.
        let shows_labels = font_size >= MIN_LABEL_FONT_SIZE
            && (geometry.cell_size >= 4.0 * MIN_DETAILED_CELL_SIZE || route_squares.clone().next().is_none());
        for (square, label) in geometry.grid.squares().zip(&heat_map.labels).filter(|_| shows_labels) {
            let Fill::Shade(shade) = self.choose_fill(square) else { continue };
            let centre = self.locate_centre(square);
            // On a pipe or over the route, the label needs a background disc in its own shade.
            if geometry.has_pipes() || route_squares.clone().any(|&other| other == square) {
                let radius =
                    (0.5 * label.len() as f32 * CHARACTER_WIDTH * font_size + 3.0).max(0.27 * geometry.cell_size);
                self.scene.add_shape(Shape::Discs { centres: vec![centre], radius }, heat_map::shade_to_colour(shade));
            }
            self.scene.add_text(
                label,
                centre,
                Align::Centred,
                font_size,
                if shade < SHADE_COUNT / 2 { WHITE } else { FOREGROUND },
            );
        }
    }
}
