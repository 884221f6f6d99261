//! Rasterises a scene. The font is embedded, so the output is the same on every machine.

use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};
use ttf_parser::{Face, OutlineBuilder};

use super::scene::{CHARACTER_WIDTH, Point, Scene, Shape, compute_hexagon_corners};

/// Pictures up to this side length are rendered at twice the resolution, for sharp text on high-density screens.
const MAX_HIGH_DENSITY_PIXELS: f32 = 1000.0;

/// Traces the outline of a glyph, whose y axis points up.
struct GlyphPen<'a> {
    path: &'a mut PathBuilder,
    origin: Point,
    /// Pixels per font unit.
    scale: f32,
}

impl GlyphPen<'_> {
    fn glyph_to_page(&self, x: f32, y: f32) -> Point {
        [self.origin[0] + self.scale * x, self.origin[1] - self.scale * y]
    }
}

impl OutlineBuilder for GlyphPen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let [x, y] = self.glyph_to_page(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let [x, y] = self.glyph_to_page(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ([x1, y1], [x, y]) = (self.glyph_to_page(x1, y1), self.glyph_to_page(x, y));
        self.path.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ([x1, y1], [x2, y2], [x, y]) =
            (self.glyph_to_page(x1, y1), self.glyph_to_page(x2, y2), self.glyph_to_page(x, y));
        self.path.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

fn build_outline(shape: &Shape, font: &Face) -> PathBuilder {
    let mut path = PathBuilder::new();
    match shape {
        Shape::Rectangles(rectangles) => {
            let rects = rectangles.iter().filter_map(|&[[x, y], [width, height]]| Rect::from_xywh(x, y, width, height));
            rects.for_each(|rect| path.push_rect(rect));
        }
        Shape::Discs { centres, radius } | Shape::Rings { centres, radius, .. } => {
            centres.iter().for_each(|&[x, y]| path.push_circle(x, y, *radius));
        }
        Shape::Hexagons { centres, radius } => {
            for &centre in centres {
                let [[x, y], other_corners @ ..] = compute_hexagon_corners(centre, *radius);
                path.move_to(x, y);
                other_corners.into_iter().for_each(|[x, y]| path.line_to(x, y));
                path.close();
            }
        }
        Shape::Polylines { polylines, .. } => {
            for (index, &[x, y]) in polylines.iter().flat_map(|polyline| polyline.iter().enumerate()) {
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
        }
        Shape::Text { text, baseline_start, font_size } => {
            for (index, character) in text.chars().enumerate() {
                let origin = [baseline_start[0] + index as f32 * CHARACTER_WIDTH * font_size, baseline_start[1]];
                let mut pen = GlyphPen { path: &mut path, origin, scale: font_size / f32::from(font.units_per_em()) };
                font.outline_glyph(font.glyph_index(character).or(font.glyph_index('?')).unwrap_or_default(), &mut pen);
            }
        }
    }
    path
}

pub(super) fn encode_png(scene: &Scene) -> Option<Vec<u8>> {
    let font = Face::parse(epaint_default_fonts::HACK_REGULAR, 0).ok()?;
    let zoom = if scene.size[0].max(scene.size[1]) <= MAX_HIGH_DENSITY_PIXELS { 2.0 } else { 1.0 };
    let (mut pixmap, transform) =
        (Pixmap::new((zoom * scene.size[0]) as u32, (zoom * scene.size[1]) as u32)?, Transform::from_scale(zoom, zoom));
    pixmap.fill(tiny_skia::Color::WHITE);
    for (shape, colour) in &scene.shapes {
        let Some(path) = build_outline(shape, &font).finish() else { continue };
        let mut paint = Paint { anti_alias: !matches!(shape, Shape::Rectangles(_)), ..Paint::default() };
        paint.set_color_rgba8(colour.r, colour.g, colour.b, 255);
        if let Shape::Rings { stroke_width, .. } | Shape::Polylines { stroke_width, .. } = *shape {
            let stroke = Stroke {
                width: stroke_width,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            pixmap.stroke_path(&path, &paint, &stroke, transform, None);
        } else {
            pixmap.fill_path(&path, &paint, FillRule::Winding, transform, None);
        }
    }
    pixmap.encode_png().ok()
}
