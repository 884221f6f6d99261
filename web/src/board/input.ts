// Handles mouse, touch and keyboard input on the board.

import type { Pair } from "../engine/protocol";
import { getElement } from "../panels/dom";
import { squareToCell, countCells, cellToSquare, type Board } from "../question/board";
import { beginStroke, type Stroke, type Tool } from "../question/edits";
import type { Store } from "../question/store";
import type { BoardView } from "./view";

const ARROW_KEY_OFFSETS: Record<string, Pair> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Returns a chain of adjacent cells after `from` up to `to`, because a fast drag skips cells. */
function interpolateCells(board: Board, from: number, to: number): number[] {
  if (board.kind === "imported") return from === to ? [] : [to];
  const [lastRow, lastCol] = cellToSquare(board, to);
  let [row, col] = cellToSquare(board, from);
  const cells: number[] = [];
  while (row !== lastRow || col !== lastCol) {
    if (Math.abs(lastRow - row) > Math.abs(lastCol - col)) row += Math.sign(lastRow - row);
    else col += Math.sign(lastCol - col);
    cells.push(row * board.cols + col);
  }
  return cells;
}

function getAdjacentCell(board: Board, cell: number, [rowOffset, colOffset]: Pair): number {
  if (board.kind === "imported") return (cell + rowOffset + colOffset + countCells(board)) % countCells(board);
  const [row, col] = cellToSquare(board, cell);
  return squareToCell(board, [row + rowOffset, col + colOffset]) ?? cell;
}

export class BoardInput {
  private readonly canvas = getElement("board", HTMLCanvasElement);
  private cursorCell = 0;
  private stroke: Stroke | undefined;
  /** Whether the stroke has changed the question yet. A stroke is one undo step. */
  private hasEdited = false;

  constructor(
    private readonly store: Store,
    private readonly view: BoardView,
    private readonly getTool: () => Tool,
    private readonly onHover: (cell: number | undefined) => void,
  ) {
    const { canvas } = this;
    canvas.addEventListener("pointerdown", (event) => this.handlePointerDown(event));
    canvas.addEventListener("pointermove", (event) => this.handlePointerMove(event));
    canvas.addEventListener("lostpointercapture", () => (this.stroke = undefined));
    canvas.addEventListener("pointerleave", (event) => {
      // A touch fires `pointerleave` when it ends, but its square's explanation should remain.
      if (event.pointerType === "mouse") onHover(undefined);
    });
    canvas.addEventListener("keydown", (event) => this.handleKeyDown(event));
    canvas.addEventListener("keyup", (event) => {
      if (event.key === "Shift") this.stroke = undefined;
    });
    canvas.addEventListener("focus", () => {
      if (canvas.matches(":focus-visible")) this.moveCursor(this.getValidCursorCell());
    });
    canvas.addEventListener("blur", () => {
      this.stroke = undefined;
      onHover(undefined);
    });
  }

  private handlePointerDown(event: PointerEvent): void {
    const cell = this.view.geometry?.findCellAt([event.offsetX, event.offsetY]);
    if (cell === undefined || event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.startStroke(cell);
  }

  private handlePointerMove(event: PointerEvent): void {
    const cell = this.view.geometry?.findCellAt([event.offsetX, event.offsetY]);
    if (cell === undefined) this.onHover(undefined);
    else this.moveCursor(cell);
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const [offset, cursorCell] = [ARROW_KEY_OFFSETS[event.key], this.getValidCursorCell()];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (offset !== undefined) {
      if (event.shiftKey && this.stroke === undefined) this.startStroke(cursorCell);
      this.moveCursor(getAdjacentCell(this.store.question.board, cursorCell, offset));
    } else if (event.key === " " || event.key === "Enter") {
      this.startStroke(cursorCell);
      this.stroke = undefined;
    } else return;
    event.preventDefault();
  }

  private getValidCursorCell(): number {
    return this.cursorCell < countCells(this.store.question.board) ? this.cursorCell : 0;
  }

  private startStroke(cell: number): void {
    this.stroke = beginStroke(this.getTool(), this.store.question, cell);
    this.hasEdited = false;
    this.cursorCell = cell;
    this.applyStroke(this.stroke, [cell]);
    this.onHover(cell);
  }

  private moveCursor(cell: number): void {
    if (this.stroke)
      this.applyStroke(this.stroke, interpolateCells(this.store.question.board, this.getValidCursorCell(), cell));
    this.cursorCell = cell;
    this.onHover(cell);
  }

  private applyStroke(stroke: Stroke, cells: number[]): void {
    const { store } = this;
    const editedQuestion = cells.reduce((question, cell) => stroke(question, cell), store.question);
    if (editedQuestion === store.question) return;
    if (this.hasEdited) store.updateWithoutUndo({ ...editedQuestion, step: undefined });
    else store.edit(editedQuestion);
    this.hasEdited = true;
  }
}
