// A bar chart of the counts by k or by moves. Selecting a bar requests that count, so the bars are radio buttons.

import { log10, pluralize, formatCount } from "../answer/numbers";
import { getCurrentStep, type Report } from "../answer/report";
import { formatStep } from "../answer/text";
import type { Store } from "../question/store";
import { getElement, createElement, setVisible, setText } from "./dom";

/** More bars would be thinner than a pixel, so a longer series is downsampled. */
const MAX_BAR_COUNT = 250;

const TITLES = {
  walks: "",
  reach: "Squares first reached at each step",
  place: "Placements by number of pieces, on a log scale",
  paths: "Paths by number of moves, on a log scale",
};

export class Chart {
  private readonly barContainer = getElement("bars", HTMLElement);
  /** Identifies the rendered entries. The bars are rebuilt only when it changes, which preserves keyboard focus. */
  private renderedSignature = "";
  private report: Report | undefined;

  constructor(private readonly store: Store) {
    this.barContainer.addEventListener("pointerleave", () => this.showReadout(this.getSelectedKey()));
  }

  show(report: Report): void {
    this.report = report;
    const { chart, question } = report;
    const entries = chart?.filter((_, index) => index % Math.ceil(chart.length / MAX_BAR_COUNT) === 0);
    // A bar that was just selected keeps the focus while its count is computed.
    const isWaiting = report.activity !== undefined && this.barContainer.contains(document.activeElement);
    setVisible("chart", isWaiting || (entries !== undefined && entries.length > 1));
    if (entries === undefined) return;
    const signature = question.verb + entries.join();
    if (signature !== this.renderedSignature) this.renderBars(entries, question.verb !== "reach");
    this.renderedSignature = signature;
    setText("chart-title", TITLES[question.verb]);
    setText("chart-first", this.formatKey(entries[0]?.[0] ?? "0"));
    setText("chart-last", this.formatKey(entries.at(-1)?.[0] ?? "0"));
    for (const input of this.barContainer.querySelectorAll("input"))
      input.checked = input.value === this.getSelectedKey();
    this.showReadout(this.getSelectedKey());
  }

  private getSelectedKey(): string | undefined {
    const { report } = this;
    return report?.question.verb === "reach" ? String(getCurrentStep(report)) : (report?.answer?.k ?? undefined);
  }

  private formatKey(k: string): string {
    const question = this.report?.question ?? this.store.question;
    return question.verb === "place" ? pluralize(k, "piece") : formatStep(question, Number(k));
  }

  private showReadout(k: string | undefined): void {
    const entry = this.report?.chart?.find(([entryKey]) => entryKey === k);
    setText(
      "chart-readout",
      entry ? `${this.formatKey(entry[0])}: ${formatCount(entry[1])}` : "Choose a bar to ask for it.",
    );
  }

  private renderBars(entries: [string, string][], isLogarithmic: boolean): void {
    // Adds 1, so that a count of 1 has a visible bar.
    const computeHeight = (count: string): number => (isLogarithmic ? Math.max(log10(count) + 1, 0) : Number(count));
    const maxHeight = Math.max(1, ...entries.map(([, count]) => computeHeight(count)));
    const createBar = ([k, count]: [string, string]): HTMLElement => {
      const [label, input, fill] = [createElement("label"), createElement("input"), createElement("span")];
      Object.assign(input, { type: "radio", name: "bar", value: k });
      input.setAttribute("aria-label", `${this.formatKey(k)}: ${formatCount(count)}`);
      input.addEventListener("change", () => this.selectBar(k));
      label.addEventListener("pointerenter", () => this.showReadout(k));
      fill.style.height = `${(100 * computeHeight(count)) / maxHeight}%`;
      label.append(input, fill);
      return label;
    };
    this.barContainer.replaceChildren(...entries.map(createBar));
    this.barContainer.classList.toggle("dense", entries.length > 60);
  }

  private selectBar(k: string): void {
    const { verb } = this.store.question;
    if (verb === "reach") this.store.updateWithoutUndo({ step: Number(k) });
    else this.store.edit(verb === "place" ? { k } : { moves: k });
  }
}
