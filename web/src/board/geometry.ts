// The layout of a board's cells, in pixels from the canvas's top left corner.

import type { Pair, Scatter } from "../engine/protocol";
import {
  squareToCell,
  countCells,
  findMinDistance,
  computeDistance,
  cellToSquare,
  type Board,
  type GridBoard,
} from "../question/board";

/** The distance between two rows of hexagons, and from a hexagon's centre to a corner, if its width is 1. */
const ROW_PITCH = Math.sqrt(3) / 2;
const HEXAGON_RADIUS = 1 / Math.sqrt(3);

const MAX_CELL_WIDTH_PX = 88;

/** The top and left margin, for the row and column labels. */
const AXIS_MARGIN_PX = 22;
/** The right and bottom margin. */
const END_MARGIN_PX = 2;

export interface Geometry {
  shape: "square" | "hexagon" | "disc";
  /** The width and height of the canvas. */
  size: Pair;
  cellWidth: number;
  getCentre: (cell: number) => Pair;
  findCellAt: (point: Pair) => number | undefined;
}

/** Returns the largest layout that fits in `maxSize`. */
export function computeGeometry(board: Board, isHexagonal: boolean, maxSize: Pair): Geometry {
  return board.kind === "grid"
    ? computeGridGeometry(board, isHexagonal, maxSize)
    : computeScatterGeometry(board, board.figure, maxSize);
}

/** Each row of hexagons starts half a cell further right. */
function computeGridGeometry(board: GridBoard, isHexagonal: boolean, [width, height]: Pair): Geometry {
  const [rowShift, rowPitch, halfCellHeight] = isHexagonal ? [0.5, ROW_PITCH, HEXAGON_RADIUS] : [0, 1, 0.5];
  const widthInCells = board.cols + rowShift * (board.rows - 1);
  const heightInCells = rowPitch * (board.rows - 1) + 2 * halfCellHeight;
  const maxCellWidth = Math.min(
    (width - AXIS_MARGIN_PX - END_MARGIN_PX) / widthInCells,
    (height - AXIS_MARGIN_PX - END_MARGIN_PX) / heightInCells,
    MAX_CELL_WIDTH_PX,
  );
  // An integer width avoids antialiased edges.
  const cellWidth = maxCellWidth > 8 ? Math.floor(maxCellWidth) : maxCellWidth;
  return {
    shape: isHexagonal ? "hexagon" : "square",
    size: [
      Math.ceil(AXIS_MARGIN_PX + widthInCells * cellWidth + END_MARGIN_PX),
      Math.ceil(AXIS_MARGIN_PX + heightInCells * cellWidth + END_MARGIN_PX),
    ],
    cellWidth,
    getCentre(cell) {
      const [row, col] = cellToSquare(board, cell);
      return [
        AXIS_MARGIN_PX + (col + rowShift * row + 0.5) * cellWidth,
        AXIS_MARGIN_PX + (halfCellHeight + rowPitch * row) * cellWidth,
      ];
    },
    findCellAt([x, y]) {
      const row = Math.round(((y - AXIS_MARGIN_PX) / cellWidth - halfCellHeight) / rowPitch);
      return squareToCell(board, [row, Math.floor((x - AXIS_MARGIN_PX) / cellWidth - rowShift * row)]);
    },
  };
}

/** A graph has no coordinates, so it gets a circular layout. */
function computePositions(figure: Scatter): Pair[] {
  if (figure.kind === "points") return figure.points;
  return figure.names.map((_, vertex) => {
    const angle = (2 * Math.PI * vertex) / figure.names.length;
    return [Math.sin(angle), -Math.cos(angle)];
  });
}

function computeScatterGeometry(board: Board, figure: Scatter, [width, height]: Pair): Geometry {
  const marginPx = 52;
  const positions = computePositions(figure);
  const [xs, ys] = [positions.map(([x]) => x), positions.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [spanX, spanY] = [Math.max(...xs, left) - left, Math.max(...ys, top) - top];
  const maxScale = Math.min((width - 2 * marginPx) / spanX, (height - 2 * marginPx) / spanY);
  const scale = Number.isFinite(maxScale) ? maxScale : 0;
  const centres = positions.map(([x, y]): Pair => [marginPx + (x - left) * scale, marginPx + (y - top) * scale]);
  const cellWidth = Math.max(0.85 * Math.min(findMinDistance(centres), marginPx), 5);
  return {
    shape: "disc",
    size: countCells(board) === 0 ? [marginPx, marginPx] : [2 * marginPx + spanX * scale, 2 * marginPx + spanY * scale],
    cellWidth,
    getCentre: (cell) => centres[cell] ?? [0, 0],
    findCellAt(point) {
      const distances = centres.map((centre) => computeDistance(centre, point));
      const minDistance = Math.min(...distances);
      return minDistance < Math.max(cellWidth * 0.7, 12) ? distances.indexOf(minDistance) : undefined;
    },
  };
}

/** Adds the outline of a cell to a path, shrunk by `inset` pixels on each side. */
export function addCellOutline(path: CanvasPath, geometry: Geometry, cell: number, inset: number): void {
  const [x, y] = geometry.getCentre(cell);
  const width = geometry.cellWidth - 2 * inset;
  if (geometry.shape === "square") {
    if (geometry.cellWidth < 12) path.rect(x - width / 2, y - width / 2, width, width);
    else path.roundRect(x - width / 2, y - width / 2, width, width, width * 0.1);
  } else if (geometry.shape === "disc") {
    path.moveTo(x + width / 2, y);
    path.arc(x, y, width / 2, 0, 2 * Math.PI);
  } else {
    for (let corner = 0; corner < 6; corner++) {
      const [angle, radius] = [(corner * Math.PI) / 3, width * HEXAGON_RADIUS];
      path[corner === 0 ? "moveTo" : "lineTo"](x + radius * Math.sin(angle), y - radius * Math.cos(angle));
    }
    path.closePath();
  }
}
