//! Lays out the page: the board, its title, the row and column labels, and the legend.

use std::collections::BTreeSet;

use boardcount_board::Outline;

use super::Picture;
use super::geometry::CellStyle;
use super::heat_map::{self, HeatMap, SHADE_COUNT};
use super::marks::{BLUE, DARK_SQUARE, FOREGROUND, INACTIVE_GREY, LIGHT_SQUARE, MUTED_FOREGROUND};
use super::paint::Painter;
use super::scene::{Align, CHARACTER_WIDTH, Point, Scene, Shape, measure_text_width};

/// The width of the colour scale, which is also the minimum page width, in em (multiples of the base font size).
const COLOUR_SCALE_WIDTH_EM: f32 = 28.0;

/// The state of the layout, which proceeds from top to bottom. All lengths are in pixels.
struct Page<'a> {
    picture: &'a Picture<'a>,
    scene: Scene,
    /// One em: the base font size. It grows with the board, because a large picture is viewed scaled down.
    em: f32,
    left_margin: f32,
    content_width: f32,
    /// The vertical position at which the next element is drawn.
    cursor_y: f32,
}

pub(super) fn compose_page(picture: &Picture) -> Scene {
    let board_size = picture.geometry.size;
    let em = (board_size[0].max(board_size[1]) / 56.0).max(13.0).round();
    let (scene, content_width) =
        (Scene { title: picture.title.clone(), ..Scene::default() }, board_size[0].max(COLOUR_SCALE_WIDTH_EM * em));
    let mut page = Page { picture, scene, em, left_margin: 3.0 * em, content_width, cursor_y: em };
    page.draw_paragraph(&picture.title, 1.3, FOREGROUND);
    page.draw_paragraph(&picture.board_summary, 1.0, MUTED_FOREGROUND);
    let board_origin = [page.left_margin, (page.cursor_y + 2.0 * em).round()];
    page.draw_axis_labels(board_origin);
    Painter { picture, board_origin, base_font_size: em, scene: &mut page.scene }.draw_board();
    page.cursor_y = board_origin[1] + board_size[1] + em;
    picture
        .heat_map
        .iter()
        .filter(|heat_map| !heat_map.ticks.is_empty())
        .for_each(|heat_map| page.draw_colour_scale(heat_map));
    page.draw_legend();
    Scene { size: [page.left_margin + content_width + 2.0 * em, (page.cursor_y + em).ceil()], ..page.scene }
}

impl Page<'_> {
    /// Draws `text` at `font_scale` times the base font size, wrapped at spaces where possible and truncated after
    /// `MAX_LINES` lines.
    fn draw_paragraph(&mut self, text: &str, font_scale: f32, colour: colorous::Color) {
        const MAX_LINES: usize = 4;
        let (font_size, characters) = (font_scale * self.em, text.chars().collect::<Vec<_>>());
        let (max_line_len, mut remaining_characters) =
            ((self.content_width / (CHARACTER_WIDTH * font_size)) as usize, &characters[..]);
        for _ in 0..MAX_LINES {
            let break_index = remaining_characters.get(..=max_line_len).map(|line| {
                line.iter().rposition(|&character| character == ' ').map_or(max_line_len, |index| index + 1)
            });
            let line;
            (line, remaining_characters) =
                remaining_characters.split_at(break_index.unwrap_or(remaining_characters.len()));
            if !line.is_empty() {
                self.scene.add_text(
                    String::from_iter(line).trim_end(),
                    [self.left_margin, self.cursor_y + 0.7 * font_size],
                    Align::Left,
                    font_size,
                    colour,
                );
                self.cursor_y += 1.4 * font_size;
            }
        }
    }

    /// Draws the row and column numbers around a board whose top left corner is at `[left, top]`.
    fn draw_axis_labels(&mut self, [left, top]: Point) {
        let (geometry, font_size) = (&self.picture.geometry, 0.85 * self.em);
        let label_intervals = [1, 2, 5, 10, 20, 50, 100, 200, 500];
        let measure_label_width = |len: i64| measure_text_width(&len.to_string(), font_size) + 1.2 * font_size;
        let max_side_length = geometry.grid.rows.len.max(geometry.grid.cols.len);
        let label_interval = label_intervals
            .into_iter()
            .find(|&cell_count| cell_count as f32 * geometry.cell_size >= measure_label_width(max_side_length))
            .unwrap_or(1000);
        let iter_labelled_indices = |len: i64| {
            (0..len).step_by(label_interval).filter(|_| !matches!(geometry.cell_style, CellStyle::Points(_)))
        };
        let mut draw_label = |index: i64, row: f32, col: f32, align| {
            let [x, y] = geometry.grid_to_pixels(row, col);
            self.scene.add_text(&index.to_string(), [left + x, top + y], align, font_size, MUTED_FOREGROUND);
        };
        // Each label is aligned with its row or column, outside the board's edge. Distances are in cells.
        let (col_count, font_size_in_cells) = (geometry.grid.cols.len, font_size / geometry.cell_size);
        let has_hexagons = matches!(geometry.cell_style, CellStyle::Hexagons { .. });
        // Rows of hexagons are closer together, and their top corners protrude.
        let top_margin = if has_hexagons { 0.55 + 1.2 * font_size_in_cells } else { 0.5 + font_size_in_cells };
        let hexagon_side = match geometry.outline {
            Outline::Hexagon(side) if has_hexagons => Some(side),
            _ => None,
        };
        for col in iter_labelled_indices(col_count) {
            let first_row = hexagon_side.map_or(0, |side| (side - 1 - col).max(0));
            draw_label(col, first_row as f32 - top_margin, col as f32, Align::Centred);
        }
        for row in iter_labelled_indices(geometry.grid.rows.len) {
            // On a hexagonal board the column labels continue down the left edge, so the row labels go on the right.
            if hexagon_side.is_some() {
                let end_col = geometry.outline.col_range(row, col_count).end;
                draw_label(row, row as f32, end_col as f32 - 0.5 + 0.5 * font_size_in_cells, Align::Left);
            } else {
                draw_label(row, row as f32, -0.5 - 0.5 * font_size_in_cells, Align::Right);
            }
        }
    }

    fn draw_colour_scale(&mut self, heat_map: &HeatMap) {
        let (em, shade_width) = (self.em, (COLOUR_SCALE_WIDTH_EM * self.em / f32::from(SHADE_COUNT)).floor());
        self.draw_paragraph(&heat_map.caption, 1.0, FOREGROUND);
        let top = self.cursor_y.ceil();
        for shade in 0..SHADE_COUNT {
            self.scene.add_shape(
                Shape::Rectangles(vec![[[self.left_margin + f32::from(shade) * shade_width, top], [shade_width, em]]]),
                heat_map::shade_to_colour(shade),
            );
        }
        for (position, text) in &heat_map.ticks {
            let x = self.left_margin + 0.5 + position * (f32::from(SHADE_COUNT) * shade_width - 1.0);
            self.scene.add_shape(
                Shape::Polylines { polylines: vec![vec![[x, top + em], [x, top + 1.3 * em]]], stroke_width: 1.0 },
                FOREGROUND,
            );
            self.scene.add_text(text, [x, top + 2.0 * em], Align::Centred, 0.85 * em, FOREGROUND);
        }
        self.cursor_y = top + 3.0 * em;
    }

    fn draw_legend(&mut self) {
        let (Picture { geometry, heat_map, marks, .. }, em) = (self.picture, self.em);
        let unshaded_colour = match geometry.cell_style {
            CellStyle::Pipes if heat_map.is_none() => BLUE,
            CellStyle::Pipes => INACTIVE_GREY,
            CellStyle::Squares | CellStyle::Hexagons { .. } => LIGHT_SQUARE,
            CellStyle::Points(_) => DARK_SQUARE,
        };
        let is_unshaded = |square| {
            heat_map.as_ref().is_none_or(|heat_map| heat_map.shades.get(geometry.grid.index_of(square)) == Some(&None))
        };
        let has_unshaded = |is_open: bool| {
            geometry
                .iter_visible_squares()
                .any(|square| geometry.grid.is_open(square) == is_open && is_unshaded(square))
        };
        let unshaded_label = heat_map
            .as_ref()
            .map_or(if geometry.has_pipes() { "pipe" } else { "open" }, |heat_map| heat_map.unshaded_label);
        // Each entry is whether the fill occurs on the board, its colour and its label.
        let fill_entries = [
            (has_unshaded(true), unshaded_colour, unshaded_label),
            (has_unshaded(false) && !geometry.has_pipes(), FOREGROUND, "blocked"),
        ];

        let mut x = self.left_margin;
        for (_, colour, label) in fill_entries.into_iter().filter(|fill| fill.0) {
            let corner = self.draw_legend_label(&mut x, label).map(|x| x - 0.55 * em);
            self.scene
                .add_shape(Shape::Rectangles(vec![[corner.map(|x| x - 1.0), [1.1 * em + 2.0; 2]]]), INACTIVE_GREY);
            self.scene.add_shape(Shape::Rectangles(vec![[corner, [1.1 * em; 2]]]), colour);
        }
        let mut listed_labels = BTreeSet::new();
        for &(mark, _) in marks.iter().filter(|(mark, _)| listed_labels.insert(mark.legend_label())) {
            let [x, y] = self.draw_legend_label(&mut x, mark.legend_label());
            let (centres, stroke) = (vec![[x, y]], vec![[x - 0.6 * em, y], [x + 0.6 * em, y]]);
            mark.draw_at_centres(centres, vec![stroke], 1.5 * em, em, &mut self.scene);
        }
        self.cursor_y += 2.0 * em;
    }

    /// Draws a legend entry's `label` at `x`, or on a new line if it does not fit, and advances `x`. Returns the centre
    /// of the entry's symbol.
    fn draw_legend_label(&mut self, x: &mut f32, label: &str) -> Point {
        let (em, entry_width) = (self.em, 2.0 * self.em + measure_text_width(label, self.em));
        if *x + entry_width > self.left_margin + self.content_width {
            (*x, self.cursor_y) = (self.left_margin, self.cursor_y + 2.0 * em);
        }
        let centre = [*x + 0.7 * em, self.cursor_y + em];
        self.scene.add_text(label, [*x + 2.0 * em, centre[1]], Align::Left, em, FOREGROUND);
        *x += entry_width + 1.4 * em;
        centre
    }
}
