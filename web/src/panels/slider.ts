// The slider that steps through the moves or hours, manually or by playback.

import { getCurrentStep, type Report } from "../answer/report";
import { formatStep } from "../answer/text";
import type { Store } from "../question/store";
import { getElement, onClick, setVisible, setText } from "./dom";

/** The target duration of playback. The delay per step is clamped to the two bounds below. */
const PLAYBACK_DURATION_MS = 6000;
const MAX_STEP_DELAY_MS = 800;
const MIN_STEP_DELAY_MS = 30;

export class Slider {
  private readonly input = getElement("step", HTMLInputElement);
  private isPlaying = false;
  private playbackTimerId: number | undefined;

  constructor(private readonly store: Store) {
    this.input.addEventListener("input", () => {
      this.setPlaying(false);
      this.setStep(this.input.valueAsNumber);
    });
    onClick("play", () => {
      this.setPlaying(!this.isPlaying);
      if (this.isPlaying) this.setStep(store.question.step === undefined ? 0 : store.question.step + 1);
    });
  }

  show(report: Report): void {
    const [{ lastStep, question }, step] = [report, getCurrentStep(report)];
    // Keep the slider visible during a drag, while its next step is computed.
    if (report.activity && lastStep === undefined && question.step !== undefined) return;
    setVisible("slider", Boolean(lastStep));
    clearTimeout(this.playbackTimerId);
    if (step === lastStep || report.isStopped) this.setPlaying(false);
    if (step === undefined || lastStep === undefined) return;
    this.input.max = String(lastStep);
    this.input.valueAsNumber = step;
    this.input.setAttribute("aria-valuetext", formatStep(question, step));
    setText("step-name", formatStep(question, step));
    if (!this.isPlaying || report.activity) return;
    const delayMs = Math.min(Math.max(PLAYBACK_DURATION_MS / lastStep, MIN_STEP_DELAY_MS), MAX_STEP_DELAY_MS);
    this.playbackTimerId = window.setTimeout(() => this.setStep(step + 1), delayMs);
  }

  private setStep(step: number): void {
    this.store.updateWithoutUndo({ step: step < Number(this.input.max) ? step : undefined });
  }

  private setPlaying(isPlaying: boolean): void {
    clearTimeout(this.playbackTimerId);
    this.isPlaying = isPlaying;
    setText("play", isPlaying ? "Pause" : "Play");
  }
}
