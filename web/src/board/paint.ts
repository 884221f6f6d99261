// Paints a board and its scene, back to front.

import type { Pair } from "../engine/protocol";
import { countCells, SIDES, cellToSquare, type GridBoard, type ImportedBoard } from "../question/board";
import { isOpen, getActiveMarks, usesPipes, type Question } from "../question/question";
import type { Renderer } from "./renderer";
import { getHeatColours } from "./palette";
import type { Scene } from "./scene";

const GLYPH_BY_PIECE = new Map(Object.entries({ king: "♚", queen: "♛", rook: "♜", bishop: "♝", knight: "♞" }));

/** A narrower cell gets no label. */
const MIN_LABELLED_CELL_WIDTH_PX = 17;

export function paintBoard(renderer: Renderer, question: Question, scene: Scene): void {
  const { board } = question;
  if (board.kind === "grid") paintAxes(renderer, board);
  else paintLinks(renderer, board);
  for (let cell = 0; cell < countCells(board); cell++) paintCell(renderer, question, cell, scene.heatMap?.levels[cell]);
  if (scene.line) paintLine(renderer, scene.line);
  if (renderer.geometry.cellWidth >= MIN_LABELLED_CELL_WIDTH_PX) paintNumbers(renderer, question, scene);
  for (const cell of scene.pieces ?? []) paintPiece(renderer, question, cell, renderer.palette.foreground);
  for (const mark of getActiveMarks(question)) {
    for (const cell of question[mark]) {
      if (mark === "occupied") paintPiece(renderer, question, cell, renderer.palette.accent);
      else
        paintEndpoint(
          renderer,
          cell,
          mark === "from" ? "S" : "G",
          renderer.palette[mark === "from" ? "accent" : "goal"],
        );
    }
  }
}

function paintAxes(renderer: Renderer, { rows, cols }: GridBoard): void {
  const { cellWidth, getCentre } = renderer.geometry;
  const labelInterval = [1, 2, 5, 10, 20, 50].find((step) => step * cellWidth >= 26) ?? 100;
  for (let row = 0; row < rows; row += labelInterval) {
    const [x, y] = getCentre(row * cols);
    renderer.drawText(String(row), [x - cellWidth / 2 - 11, y], 10.5, renderer.palette.muted, 20);
  }
  for (let col = 0; col < cols; col += labelInterval)
    renderer.drawText(String(col), [getCentre(col)[0], 11], 10.5, renderer.palette.muted);
}

function paintLinks(renderer: Renderer, { figure, parseOptions }: ImportedBoard): void {
  const { cellWidth, getCentre, size } = renderer.geometry;
  if (figure.kind !== "graph") return;
  for (const [from, to] of figure.links) {
    if (parseOptions.directed && from !== to)
      renderer.drawArrow(getCentre(from), getCentre(to), cellWidth / 2 + 2, renderer.palette.muted, 1.5);
    else renderer.drawPolyline([getCentre(from), getCentre(to)], renderer.palette.pipe, cellWidth < 12 ? 0.5 : 2);
  }
  if (cellWidth < MIN_LABELLED_CELL_WIDTH_PX) return;
  for (const [vertex, name] of figure.names.entries()) {
    const [x, y] = getCentre(vertex);
    const direction = y > size[1] / 2 ? 1 : -1;
    renderer.drawText(name.slice(0, 14), [x, y + direction * (cellWidth / 2 + 11)], 12, renderer.palette.foreground);
  }
}

function paintCell(renderer: Renderer, question: Question, cell: number, level: number | undefined): void {
  const { board } = question;
  const { palette, geometry } = renderer;
  const heatColour = level === undefined ? undefined : getHeatColours(palette, level).fill;
  if (board.kind === "imported") {
    renderer.fillCell(cell, heatColour ?? palette.pipe);
    return;
  }
  const [row, col] = cellToSquare(board, cell);
  const isDark = geometry.shape === "square" && geometry.cellWidth >= 8 && (row + col) % 2 === 1;
  const background = palette.squares[isDark ? 1 : 0];
  if (!usesPipes(question)) {
    renderer.fillCell(cell, isOpen(question, cell) ? (heatColour ?? background) : palette.wall);
    return;
  }
  renderer.fillCell(cell, palette.squares[0]);
  paintPipe(renderer, cell, board.pipes[cell] ?? 0, heatColour ?? palette.pipe);
}

function paintPipe(renderer: Renderer, cell: number, sides: number, colour: string): void {
  if (sides === 0) return;
  const [[x, y], width] = [renderer.geometry.getCentre(cell), renderer.geometry.cellWidth];
  renderer.context.lineCap = "butt";
  for (const { side, offset } of SIDES) {
    const end: Pair = [x + (offset[1] * width) / 2, y + (offset[0] * width) / 2];
    if (sides & side) renderer.drawPolyline([[x, y], end], colour, width * 0.32);
  }
  renderer.context.lineCap = "round";
  renderer.fillDisc([x, y], width * (width < MIN_LABELLED_CELL_WIDTH_PX ? 0.16 : 0.28), colour);
}

function paintLine(renderer: Renderer, cells: number[]): void {
  const { cellWidth, getCentre } = renderer.geometry;
  renderer.drawPolyline(cells.map(getCentre), renderer.palette.accent, Math.min(Math.max(cellWidth * 0.07, 1.5), 4));
}

function paintNumbers(renderer: Renderer, question: Question, { heatMap, line = [], isNumbered }: Scene): void {
  const { palette, geometry } = renderer;
  const lineCells = new Set(line);
  for (const [cell, level] of heatMap?.levels.entries() ?? []) {
    if (level === undefined || heatMap === undefined || lineCells.has(cell)) continue;
    renderer.drawCellLabel(
      heatMap.formatLabel(cell),
      cell,
      getHeatColours(palette, level).text,
      usesPipes(question) ? 0.5 : 0.82,
    );
  }
  for (const [moveCount, cell] of [...lineCells].entries()) {
    const radius = Math.min(geometry.cellWidth * (geometry.cellWidth < 32 ? 0.42 : 0.28), 17);
    renderer.fillDisc(geometry.getCentre(cell), radius, palette.accent);
    const text = isNumbered ? String(moveCount) : (heatMap?.formatLabel(cell) ?? "");
    renderer.drawText(text, geometry.getCentre(cell), radius * 1.05, palette.page, radius * 1.8);
  }
}

function paintPiece(renderer: Renderer, { piece }: Question, cell: number, colour: string): void {
  const [centre, width] = [renderer.geometry.getCentre(cell), renderer.geometry.cellWidth];
  renderer.fillDisc(centre, width * 0.38, colour);
  renderer.drawText(GLYPH_BY_PIECE.get(piece.trim().toLowerCase()) ?? "", centre, width * 0.55, renderer.palette.page);
}

function paintEndpoint(renderer: Renderer, cell: number, letter: string, colour: string): void {
  const [[x, y], width] = [renderer.geometry.getCentre(cell), renderer.geometry.cellWidth];
  renderer.strokeCell(cell, colour, width < 30 ? 2 : 3);
  if (width < 30) return;
  const corner: Pair = [x - width * 0.34, y - width * 0.34];
  renderer.fillDisc(corner, Math.min(width * 0.18, 10), colour);
  renderer.drawText(letter, corner, Math.min(width * 0.24, 12), renderer.palette.page);
}
