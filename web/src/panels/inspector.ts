// Shows the explanation of the hovered square, and updates it when the report changes.

import { buildFocus } from "../answer/focus";
import type { Report } from "../answer/report";
import type { BoardView } from "../board/view";
import type { Engine } from "../engine/engine";
import { EngineError, type Neighbours } from "../engine/protocol";
import { countCells, formatCell } from "../question/board";
import { getElement, setText } from "./dom";

export class CellInspector {
  private cell: number | undefined;
  private report: Report | undefined;
  private abortController = new AbortController();

  /** `getHint` supplies the text to show when no square is hovered. */
  constructor(
    private readonly engine: Engine,
    private readonly view: BoardView,
    private readonly getHint: () => string,
  ) {}

  setHoveredCell(cell: number | undefined): void {
    if (cell === this.cell) return;
    this.cell = cell;
    this.refresh();
  }

  showReport(report: Report): void {
    this.report = report;
    this.refresh();
  }

  refresh(): void {
    this.abortController.abort();
    this.abortController = new AbortController();
    const { cell, report } = this;
    const isOnBoard = cell !== undefined && report !== undefined && cell < countCells(report.question.board);
    getElement("readout", HTMLElement).classList.toggle("hint", !isOnBoard);
    if (isOnBoard) {
      void this.explainCell(report, cell, this.abortController.signal);
    } else {
      this.view.showFocus(undefined);
      setText("readout", this.getHint());
    }
  }

  private async explainCell(report: Report, cell: number, signal: AbortSignal): Promise<void> {
    const request = { question: report.call, square: formatCell(report.question.board, cell) };
    let neighbours: Neighbours | undefined;
    try {
      neighbours = await this.engine.sendRequest("neighbours", request, { signal });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof EngineError)) throw error;
    }
    const focus = buildFocus(report, cell, neighbours);
    this.view.showFocus(focus);
    setText("readout", focus.text);
  }
}
