//! The pixel position of each square or point of a board.

use boardcount_board::grid::{BLOCKED, OPEN};
use boardcount_board::{Board, Grid, Layout, Outline, Square};
use boardcount_math::decimal::Decimal;
use boardcount_runtime::error::{message, option};
use boardcount_runtime::{Error, Result};

use super::scene::Point;

/// The largest board that is drawn: its side length in squares, or its number of points.
const MAX_SIDE: i64 = 2048;
const MAX_POINTS: usize = 10_000;

/// The rightward and upward offset per unit of z (an oblique projection). It keeps the points of a small cubic lattice
/// apart.
const Z_SLANT: [f64; 2] = [0.29, 0.19];

/// The target size of the board in pixels, unless its squares would be too small.
const TARGET_SIDE_PIXELS: f32 = 640.0;

/// The distance between two rows of hexagons, if a hexagon's width is 1.
const HEXAGON_ROW_PITCH: f32 = 0.866_025_4;
/// The distance from a hexagon's centre to a corner, if its width is 1.
pub(super) const HEXAGON_RADIUS: f32 = 0.577_350_3;

/// The shape and the pixel dimensions of a board in a picture.
pub(super) struct Geometry<'a> {
    pub(super) grid: Grid<'a>,
    pub(super) outline: Outline,
    pub(super) cell_style: CellStyle,
    /// The width of a square or a hexagon, or the spacing around a point, in pixels.
    pub(super) cell_size: f32,
    /// The width and height of the board, in pixels.
    pub(super) size: Point,
}

/// How the board's cells are drawn.
#[derive(PartialEq)]
pub(super) enum CellStyle {
    Squares,
    Pipes,
    /// Each row starts half a cell further right. `left_offset` is the distance, in cells, of the board's left edge
    /// from the left edge of square 0,0.
    Hexagons {
        left_offset: f32,
    },
    /// Holds the centre of each point.
    Points(Vec<Point>),
}

impl<'a> Geometry<'a> {
    pub(super) fn new(board: &'a Board) -> Result<Self> {
        let grid = board.as_grid();
        match &board.layout {
            Layout::Plane => Err(Error::invalid("the plane is infinite and cannot be drawn")
                .with_advice(message!["give a board such as 21x21, with ", option("from").with_square(10, 10)])),
            Layout::Graph(_) => Err(Error::invalid(
                "a graph has no coordinates, so it cannot be drawn; a picture needs a board of squares or points",
            )),
            Layout::Points(points) if points.len() <= MAX_POINTS => Ok(Self::from_points(points, grid)),
            Layout::Rectangle { .. } if grid.rows.len.max(grid.cols.len) <= MAX_SIDE => {
                Ok(Self::from_grid(grid, board.outline))
            }
            _ => Err(Error::too_large(format!(
                "a picture has at most {MAX_SIDE} squares a side, or {MAX_POINTS} points"
            ))),
        }
    }

    fn from_grid(grid: Grid<'a>, outline: Outline) -> Self {
        let (row_count, col_count) = (grid.rows.len as f32, grid.cols.len as f32);
        let has_pipes =
            grid.cells.is_some_and(|cells| cells.iter().any(|cell_flags| ![OPEN, BLOCKED].contains(cell_flags)));
        // A pipe needs three pixels for a bend.
        let (cell_style, min_cell_size) = if has_pipes { (CellStyle::Pipes, 3.0) } else { (CellStyle::Squares, 2.0) };
        let cell_size = choose_cell_size([col_count, row_count]).max(min_cell_size);
        Self { grid, outline, cell_style, cell_size, size: [col_count * cell_size, row_count * cell_size] }
    }

    /// Converts square cells to hexagons. Returns `self` unchanged for pipes, points or an empty board.
    pub(super) fn into_hexagons(self) -> Self {
        let (row_count, col_count) = (self.grid.rows.len, self.grid.cols.len);
        if self.cell_style != CellStyle::Squares || row_count == 0 || col_count == 0 {
            return self;
        }
        let (mut left_offset, mut right_offset) = (f32::MAX, 0.0f32);
        for row in 0..row_count {
            let (col_range, row_shift) = (self.outline.col_range(row, col_count), row as f32 / 2.0);
            (left_offset, right_offset) = (
                left_offset.min(col_range.start as f32 + row_shift),
                right_offset.max(col_range.end as f32 + row_shift),
            );
        }
        let size_in_cells =
            [right_offset - left_offset, (row_count - 1) as f32 * HEXAGON_ROW_PITCH + 2.0 * HEXAGON_RADIUS];
        let cell_size = choose_cell_size(size_in_cells).max(2.0);
        Self {
            cell_style: CellStyle::Hexagons { left_offset },
            cell_size,
            size: size_in_cells.map(|side_length| (side_length * cell_size).ceil()),
            ..self
        }
    }

    fn from_points(points: &[[Decimal; 3]], grid: Grid<'a>) -> Self {
        let positions: Vec<[f64; 2]> = points.iter().map(project_point).collect();
        let find_extreme = |select: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| positions.iter().map(|position| position[axis]).reduce(select).unwrap_or(0.0))
        };
        let (min_corner, max_corner) = (find_extreme(f64::min), find_extreme(f64::max));
        let max_extent = (max_corner[0] - min_corner[0]).max(max_corner[1] - min_corner[1]).max(f64::MIN_POSITIVE);
        let to_pixels = |position: &[f64; 2]| {
            [0, 1].map(|axis| ((position[axis] - min_corner[axis]) / max_extent) as f32 * 0.85 * TARGET_SIDE_PIXELS)
        };
        let pixel_positions: Vec<Point> = positions.iter().map(to_pixels).collect();
        let pair_distances = pixel_positions
            .iter()
            .enumerate()
            .flat_map(|(index, a)| pixel_positions[..index].iter().map(move |b| (a[0] - b[0]).hypot(a[1] - b[1])));
        let cell_size = pair_distances.fold(64.0, f32::min).max(6.0);
        let size = to_pixels(&max_corner).map(|side_length| (side_length + cell_size).ceil());
        let centres = pixel_positions.into_iter().map(|point| point.map(|x| x + cell_size / 2.0));
        Self { grid, outline: Outline::Rectangle, cell_style: CellStyle::Points(centres.collect()), cell_size, size }
    }

    pub(super) fn has_pipes(&self) -> bool {
        self.cell_style == CellStyle::Pipes
    }

    /// Returns the squares that are drawn, in row-major order.
    pub(super) fn iter_visible_squares(&self) -> impl Iterator<Item = Square> {
        let outline =
            if matches!(self.cell_style, CellStyle::Hexagons { .. }) { self.outline } else { Outline::Rectangle };
        let iter_row_squares =
            move |row| outline.col_range(row, self.grid.cols.len).map(move |col| Square::new(row, col));
        (0..self.grid.rows.len).flat_map(iter_row_squares)
    }

    /// Returns the centre of `square`, relative to the board's top left corner.
    pub(super) fn locate_centre(&self, square: Square) -> Point {
        match &self.cell_style {
            CellStyle::Points(centres) => centres[square.col as usize],
            _ => self.grid_to_pixels(square.row as f32, square.col as f32),
        }
    }

    /// Converts grid coordinates to pixels. `row` and `col` may be fractional or outside the board.
    pub(super) fn grid_to_pixels(&self, row: f32, col: f32) -> Point {
        let position_in_cells = match self.cell_style {
            CellStyle::Hexagons { left_offset: left } => {
                [col + row / 2.0 - left + 0.5, row * HEXAGON_ROW_PITCH + HEXAGON_RADIUS]
            }
            _ => [col + 0.5, row + 0.5],
        };
        position_in_cells.map(|x| x * self.cell_size)
    }
}

/// Projects `point` onto the page. Its y axis points up, and its z axis slants up and to the right.
pub fn project_point(point: &[Decimal; 3]) -> [f64; 2] {
    let [x, y, z] = point.each_ref().map(Decimal::to_f64);
    [x + Z_SLANT[0] * z, -y - Z_SLANT[1] * z]
}

/// Returns the cell size in pixels for a board of `width` by `height` cells.
fn choose_cell_size([width, height]: [f32; 2]) -> f32 {
    let (long_side, short_side) = (width.max(height).max(1.0), width.min(height).max(1.0));
    // The long side of a thin board may exceed `TARGET_SIDE_PIXELS`.
    let thin_board_cell_size =
        (3.0 * TARGET_SIDE_PIXELS / long_side).min(TARGET_SIDE_PIXELS / 3.0 / short_side).min(16.0);
    (TARGET_SIDE_PIXELS / long_side).max(thin_board_cell_size).min(72.0).floor()
}
