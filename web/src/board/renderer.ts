// Canvas drawing primitives for a board.

import type { Pair } from "../engine/protocol";
import { addCellOutline, type Geometry } from "./geometry";
import type { Palette } from "./palette";

export const FONT_FAMILY = "system-ui, sans-serif";

/** Smaller text is not drawn. */
const MIN_FONT_SIZE_PX = 7;

export class Renderer {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly geometry: Geometry,
    readonly palette: Palette,
  ) {
    context.lineCap = context.lineJoin = "round";
    context.textAlign = "center";
    context.textBaseline = "middle";
  }

  /** Half the gap between two cells. It is negative for tiny cells, which overlap to hide the seams. */
  get inset(): number {
    return this.geometry.cellWidth < 8 ? -0.25 : Math.min(this.geometry.cellWidth / 28, 1.5);
  }

  fillCell(cell: number, colour: string): void {
    this.context.fillStyle = colour;
    this.context.beginPath();
    addCellOutline(this.context, this.geometry, cell, this.inset);
    this.context.fill();
  }

  /** A tiny cell is outlined from outside, so that the outline stays visible. */
  strokeCell(cell: number, colour: string, lineWidth: number): void {
    this.context.beginPath();
    addCellOutline(this.context, this.geometry, cell, this.geometry.cellWidth < 12 ? -3 : this.inset + lineWidth / 2);
    this.strokePath(colour, lineWidth);
  }

  fillDisc([x, y]: Pair, radius: number, colour: string): void {
    this.context.fillStyle = colour;
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  drawPolyline(points: Pair[], colour: string, lineWidth: number): void {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    this.strokePath(colour, lineWidth);
  }

  /** Draws an arrow that stays `clearance` pixels away from `from` and `to`. */
  drawArrow(from: Pair, to: Pair, clearance: number, colour: string, lineWidth: number): void {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const offsetPoint = ([x, y]: Pair, length: number, angleOffset = 0): Pair => [
      x + length * Math.cos(angle + angleOffset),
      y + length * Math.sin(angle + angleOffset),
    ];
    const [tip, headLength] = [offsetPoint(to, -clearance), -3.5 * lineWidth];
    this.drawPolyline([offsetPoint(from, clearance), tip], colour, lineWidth);
    this.drawPolyline([offsetPoint(tip, headLength, 0.5), tip, offsetPoint(tip, headLength, -0.5)], colour, lineWidth);
  }

  /** Draws centred text, shrunk to fit `maxWidth`. */
  drawText(text: string, [x, y]: Pair, maxFontSize: number, colour: string, maxWidth = Infinity): void {
    const fontSize = Math.min(maxFontSize, maxWidth / (0.64 * text.length));
    if (fontSize < MIN_FONT_SIZE_PX) return;
    this.context.font = `600 ${fontSize}px ${FONT_FAMILY}`;
    this.context.fillStyle = colour;
    this.context.fillText(text, x, y + 0.06 * fontSize);
  }

  /** Draws `text` in `cell`, within `widthFraction` of the cell's width. */
  drawCellLabel(text: string, cell: number, colour: string, widthFraction = 0.82): void {
    const width = this.geometry.cellWidth;
    this.drawText(text, this.geometry.getCentre(cell), Math.min(width * 0.42, 20), colour, width * widthFraction);
  }

  private strokePath(colour: string, lineWidth: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = lineWidth;
    this.context.stroke();
  }
}
