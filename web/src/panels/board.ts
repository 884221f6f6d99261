// The board panel: the board with the latest scene, its legend and caption, and their buttons.

import { formatCount } from "../answer/numbers";
import type { Report } from "../answer/report";
import { formatCaption, buildHeadline } from "../answer/text";
import { getPalette, darkSchemeQuery } from "../board/palette";
import { exportPng } from "../board/png-export";
import { buildScene, type Scene } from "../board/scene";
import type { BoardView, DisplayState } from "../board/view";
import { haveSameShape } from "../question/board";
import type { Store } from "../question/store";
import { getElement, getInputsByName, onClick, setVisible, setText } from "./dom";

export class BoardPanel {
  private report: Report | undefined;
  private scene: Scene = {};
  /** The last piece that parsed. It determines how the board is drawn, so a typo does not hide the pipes. */
  private lastValidPiece: { text: string; isHexagonal: boolean } | undefined;

  constructor(
    private readonly store: Store,
    private readonly view: BoardView,
  ) {
    onClick("another", () =>
      store.updateWithoutUndo({ seed: store.question.seed + 1, show: "sample", step: undefined }),
    );
    for (const input of getInputsByName("show"))
      input.addEventListener("change", () =>
        store.updateWithoutUndo({ show: input.value === "map" ? "map" : "sample" }),
      );
    onClick("save", () =>
      exportPng(this.buildDisplayState(), this.formatTitle(), this.report ? formatCaption(this.report) : ""),
    );
    darkSchemeQuery.addEventListener("change", () => this.showLegend());
  }

  showQuestion(): void {
    for (const input of getInputsByName("show")) input.checked = input.value === this.store.question.show;
    this.view.show(this.buildDisplayState());
  }

  showReport(report: Report): void {
    this.report = report;
    this.scene = buildScene(report);
    setText("caption", formatCaption(report));
    this.showLegend();
    this.view.show(this.buildDisplayState());
  }

  showPiece(text: string, isHexagonal: boolean): void {
    if (text === this.lastValidPiece?.text) return;
    this.lastValidPiece = { text, isHexagonal };
    this.view.show(this.buildDisplayState());
  }

  /** Shows an edit immediately. The previous scene remains until the next report, if the board has the same shape. */
  private buildDisplayState(): DisplayState {
    const question = { ...this.store.question, piece: this.lastValidPiece?.text ?? this.store.question.piece };
    const isSceneCompatible = this.report !== undefined && haveSameShape(this.report.question.board, question.board);
    const isHexagonal = this.lastValidPiece?.isHexagonal ?? false;
    return { question, scene: isSceneCompatible ? this.scene : {}, isHexagonal };
  }

  private formatTitle(): string {
    const headline = this.report && buildHeadline(this.report);
    const value = headline && /^\d+$/.test(headline.value) ? formatCount(headline.value) : "";
    return this.store.question.piece + (headline ? `: ${value} ${headline.description}` : "");
  }

  private showLegend(): void {
    const legend = this.scene.heatMap?.legend;
    setVisible("legend", legend !== undefined);
    if (legend === undefined) return;
    setText("legend-least", legend.minLabel);
    setText("legend-most", legend.maxLabel + legend.unit);
    const stops = getPalette().heat.map((colour) => `rgb(${colour.join(" ")})`);
    getElement("legend-scale", HTMLElement).style.background = `linear-gradient(to right, ${stops.join()})`;
  }
}
