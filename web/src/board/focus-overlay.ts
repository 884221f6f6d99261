// Paints the overlay for the focused square, its predecessors and its targets.

import type { Focus } from "../answer/focus";
import type { Pair } from "../engine/protocol";
import type { Renderer } from "./renderer";

/** More arrows would obscure the board. */
const MAX_ARROW_COUNT = 28;

export function paintFocus(renderer: Renderer, focus: Focus): void {
  const { geometry, palette } = renderer;
  if (focus.predecessors.size > 0) dimBoard(renderer, focus);
  for (const target of focus.targets) {
    renderer.fillDisc(geometry.getCentre(target), geometry.cellWidth * 0.13 + 1, palette.page);
    renderer.fillDisc(geometry.getCentre(target), geometry.cellWidth * 0.13, palette.goal);
  }
  const isCrowded = geometry.cellWidth < 24 || focus.predecessors.size > MAX_ARROW_COUNT;
  if (isCrowded) shadePredecessors(renderer, focus);
  renderer.strokeCell(focus.cell, palette.foreground, geometry.cellWidth < 30 ? 2 : 3);
  if (!isCrowded) paintPredecessorArrows(renderer, focus);
}

/** Dims the other cells, because their values belong to a later step than those of the predecessors. */
function dimBoard(renderer: Renderer, { cell, label }: Focus): void {
  const { context, geometry, palette } = renderer;
  context.globalAlpha = 0.68;
  context.fillStyle = palette.page;
  context.fillRect(0, 0, ...geometry.size);
  context.globalAlpha = 1;
  renderer.fillCell(cell, palette.page);
  renderer.drawCellLabel(label, cell, palette.foreground, 0.66);
}

function shadePredecessors(renderer: Renderer, { cell, predecessors }: Focus): void {
  for (const [predecessor, label] of predecessors) {
    if (predecessor === cell) continue;
    renderer.fillCell(predecessor, renderer.palette.accent);
    renderer.drawCellLabel(label, predecessor, renderer.palette.page);
  }
}

/** If the cell is its own predecessor (a stay move), that label is drawn at its corner. */
function paintPredecessorArrows(renderer: Renderer, { cell, predecessors }: Focus): void {
  const { geometry, palette } = renderer;
  const [x, y] = geometry.getCentre(cell);
  for (const predecessor of predecessors.keys()) {
    if (predecessor !== cell)
      renderer.drawArrow(geometry.getCentre(predecessor), [x, y], geometry.cellWidth * 0.3, palette.accent, 2);
  }
  for (const [predecessor, label] of predecessors) {
    const corner: Pair = [x + geometry.cellWidth * 0.46, y - geometry.cellWidth * 0.46];
    const [centre, radiusInCells] = predecessor === cell ? [corner, 0.2] : [geometry.getCentre(predecessor), 0.28];
    renderer.fillDisc(centre, radiusInCells * geometry.cellWidth, palette.accent);
    renderer.drawText(
      label,
      centre,
      radiusInCells * geometry.cellWidth * 1.1,
      palette.page,
      radiusInCells * geometry.cellWidth * 1.8,
    );
  }
}
