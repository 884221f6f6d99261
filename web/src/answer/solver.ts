// Runs one `ReportBuilder` at a time, for the latest question, and publishes its report.

import type { Engine } from "../engine/engine";
import type { Question } from "../question/question";
import { ReportBuilder } from "./report-builder";
import type { Report } from "./report";

/** Until this delay ends or the report is complete, only the headline updates, so that edits do not cause flicker. */
const PROGRESS_DELAY_MS = 150;

/** Each callback renders one part of a report. */
export interface ReportListener {
  onHeadline(report: Report): void;
  onStatus(report: Report): void;
  onDetails(report: Report): void;
}

export class Solver {
  private builder: ReportBuilder | undefined;
  private progressTimerId: number | undefined;
  private isShowingProgress = false;

  constructor(
    private readonly engine: Engine,
    private readonly listener: ReportListener,
  ) {}

  solve(question: Question): void {
    this.builder?.stop();
    const builder = new ReportBuilder(this.engine, question, (hasNewData) => {
      if (this.isShowingProgress || builder.report.activity === undefined) this.publish(hasNewData);
      else if (builder.report.answer) this.listener.onHeadline(builder.report);
    });
    this.builder = builder;
    this.isShowingProgress = false;
    // An edit does not reset the timer, so rapid edits cannot keep a stale answer on screen.
    this.progressTimerId ??= window.setTimeout(() => this.publish(), PROGRESS_DELAY_MS);
    void builder.run();
  }

  stop(): void {
    this.builder?.stop();
    this.publish();
  }

  private publish(hasNewData = true): void {
    clearTimeout(this.progressTimerId);
    this.progressTimerId = undefined;
    this.isShowingProgress = true;
    const report = this.builder?.report;
    if (report === undefined) return;
    this.listener.onStatus(report);
    if (!hasNewData) return;
    this.listener.onHeadline(report);
    this.listener.onDetails(report);
  }
}
