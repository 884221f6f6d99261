// The board of a question: an editable grid, or imported points or a graph.

import type { Flags, Pair, Scatter } from "../engine/protocol";

/** crates/boardcount-web/src/boards.rs has the same limit. */
export const MAX_SIDE_LENGTH = 512;

/** The bit flags of a pipe's open sides, as the engine defines them. */
export const NORTH = 1;
export const EAST = 2;
export const SOUTH = 4;
export const WEST = 8;
/** The sides of an ordinary open square. A wall has none. */
export const ALL_SIDES = NORTH | EAST | SOUTH | WEST;

export const SIDES: { side: number; offset: Pair; oppositeSide: number }[] = [
  { side: NORTH, offset: [-1, 0], oppositeSide: SOUTH },
  { side: EAST, offset: [0, 1], oppositeSide: WEST },
  { side: SOUTH, offset: [1, 0], oppositeSide: NORTH },
  { side: WEST, offset: [0, -1], oppositeSide: EAST },
];

/** The piece `pipes` uses only `pipes`, and other pieces only `walls`, so changing the piece preserves both layers. */
export interface GridBoard {
  kind: "grid";
  rows: number;
  cols: number;
  /** In row-major order, 1 for a wall. */
  walls: Uint8Array;
  /** In row-major order, the bit flags of each cell's open sides. */
  pipes: Uint8Array;
}

export interface ImportedBoard {
  kind: "imported";
  text: string;
  parseOptions: Flags;
  figure: Scatter;
}

export type Board = GridBoard | ImportedBoard;

export function createEmptyGrid(rows: number, cols: number): GridBoard {
  return { kind: "grid", rows, cols, walls: new Uint8Array(rows * cols), pipes: new Uint8Array(rows * cols) };
}

export function countCells(board: Board): number {
  return board.kind === "grid" ? board.rows * board.cols : board.figure.names.length;
}

export function haveSameShape(first: Board, second: Board): boolean {
  return first.kind === "grid" && second.kind === "grid"
    ? first.rows === second.rows && first.cols === second.cols
    : first === second;
}

export function cellToSquare({ cols }: GridBoard, cell: number): Pair {
  return [Math.floor(cell / cols), cell % cols];
}

export function squareToCell({ rows, cols }: GridBoard, [row, col]: Pair): number | undefined {
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : undefined;
}

/** Formats `cell` as the command accepts it. */
export function formatCell(board: Board, cell: number): string {
  return board.kind === "grid" ? cellToSquare(board, cell).join(",") : (board.figure.names[cell] ?? "");
}

export function computeDistance([ax, ay]: Pair, [bx, by]: Pair): number {
  return Math.sqrt((ax - bx) ** 2 + (ay - by) ** 2);
}

/** Returns the minimum distance between distinct points, or `Infinity` if there are fewer than two. */
export function findMinDistance(points: Pair[]): number {
  let minDistance = Infinity;
  for (const [index, point] of points.entries()) {
    for (const otherPoint of points.slice(0, index))
      minDistance = Math.min(minDistance, computeDistance(point, otherPoint) || Infinity);
  }
  return minDistance;
}
