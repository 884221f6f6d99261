// The list of named pieces, and a diagram of the selected piece's moves.

import { Renderer } from "../board/renderer";
import { computeGeometry } from "../board/geometry";
import { getPalette } from "../board/palette";
import { prepareCanvas } from "../board/view";
import type { Diagram, Pair } from "../engine/protocol";
import { createEmptyGrid, squareToCell } from "../question/board";
import { getElement, createElement, setVisible } from "./dom";

/** The engine reports offsets up to this distance. A piece that comes within 1 of it is treated as a rider. */
const MAX_DIAGRAM_RADIUS = 10;

/** `LAYOUT_SIZE_PX` is larger because the layout includes an axis margin, which a diagram does not draw. */
const CANVAS_SIZE_PX = 112;
const LAYOUT_SIZE_PX = 132;

export function populatePieceList(
  pieces: [name: string, definition: string][],
  onSelect: (name: string) => void,
): void {
  const select = getElement("pieces", HTMLSelectElement);
  for (const name of [...pieces.map(([name]) => name), "diamond:2", "disk:2.3", "leaper:4,1", "pipes"]) {
    select.append(createElement("option", name));
  }
  select.addEventListener("change", () => {
    onSelect(select.value);
    select.selectedIndex = 0;
  });
}

function computeDiagramRadius(offsets: Pair[]): number {
  const distances = offsets.map(([rowOffset, colOffset]) => Math.max(Math.abs(rowOffset), Math.abs(colOffset)));
  const maxDistance = Math.max(2, ...distances);
  return maxDistance < MAX_DIAGRAM_RADIUS - 1
    ? maxDistance
    : Math.min(Math.max(3, 2 * Math.min(...distances)), MAX_DIAGRAM_RADIUS);
}

export function showDiagram(diagram: Diagram | undefined): void {
  setVisible("diagram", diagram !== undefined && diagram.moves.length + diagram.captures.length > 0);
  if (diagram === undefined) return;
  const { moves, captures, isHexagonal } = diagram;
  const radius = computeDiagramRadius([...moves, ...captures]);
  const board = createEmptyGrid(2 * radius + 1, 2 * radius + 1);
  const layoutWidthPx = isHexagonal ? 1.5 * LAYOUT_SIZE_PX : LAYOUT_SIZE_PX;
  const geometry = computeGeometry(board, isHexagonal, [layoutWidthPx, LAYOUT_SIZE_PX]);
  const context = prepareCanvas(
    getElement("diagram-picture", HTMLCanvasElement),
    [CANVAS_SIZE_PX, CANVAS_SIZE_PX],
    devicePixelRatio,
  );
  const getCellAtOffset = ([rowOffset, colOffset]: Pair): number | undefined =>
    squareToCell(board, [radius + rowOffset, radius + colOffset]);
  const [x, y] = geometry.getCentre(getCellAtOffset([0, 0]) ?? 0);
  context.translate(CANVAS_SIZE_PX / 2 - x, CANVAS_SIZE_PX / 2 - y);

  const renderer = new Renderer(context, geometry, getPalette());
  const { palette } = renderer;
  board.walls.forEach((_, cell) => renderer.fillCell(cell, palette.squares[1]));
  for (const cell of captures.flatMap((offset) => getCellAtOffset(offset) ?? []))
    renderer.fillCell(cell, palette.attacked);
  for (const cell of moves.flatMap((offset) => getCellAtOffset(offset) ?? [])) {
    renderer.fillDisc(geometry.getCentre(cell), geometry.cellWidth * 0.22, palette.accent);
  }
  renderer.fillDisc([x, y], geometry.cellWidth * 0.36, palette.foreground);
}
