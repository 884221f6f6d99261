// Builds the report for one question by a series of engine requests: the answer first, then its visualisations.

import type { Engine, RequestOptions } from "../engine/engine";
import { EngineError, type Answer, type Call } from "../engine/protocol";
import { countCells } from "../question/board";
import { buildCall, buildConstraints, buildMainCall, type OptionValues } from "../question/calls";
import type { Question } from "../question/question";
import { getCurrentStep, type Report } from "./report";

const MAX_SLIDER_STEP = 10_000;

/** If random sampling of paths fails, the example is one of this many paths at the start of the list. */
const FALLBACK_PATH_COUNT = 100;

/** An upper bound on the walk count: each move has at most one choice per square or arc, plus one for staying. */
function computeWalkCountBound({ board, from }: Question, moves = Infinity): number {
  const arcCount = board.kind === "imported" && board.figure.kind === "graph" ? board.figure.links.length : 0;
  return (from.length || countCells(board)) * (countCells(board) + arcCount + 1) ** moves;
}

export class ReportBuilder {
  readonly report: Report;
  private readonly abortController = new AbortController();

  /** `onChange` is called after each update of the report. `hasNewData` is false if only the progress changed. */
  constructor(
    private readonly engine: Engine,
    private readonly question: Question,
    private readonly onChange: (hasNewData: boolean) => void,
  ) {
    const activity = { label: "Reading the question", fraction: undefined };
    this.report = { question, call: buildMainCall(question), notes: [], activity, isStopped: false };
  }

  async run(): Promise<void> {
    try {
      await this.loadAnswer();
      // An example path may be available even if counting the paths is too expensive.
      const { verb } = this.question;
      const loadDetails = {
        walks: () => this.loadWalkDetails(),
        reach: () => this.loadReachDetails(),
        place: () => this.loadPlacementDetails(),
        paths: () => this.loadPathDetails(),
      }[verb];
      if (this.report.failure === undefined || verb === "paths") await loadDetails();
    } catch (error) {
      if (this.abortController.signal.aborted) return;
      if (!(error instanceof EngineError)) throw error;
      this.report.failure = error.failure;
    }
    this.report.activity = undefined;
    this.onChange(true);
  }

  stop(): void {
    this.abortController.abort();
    this.report.isStopped = true;
    this.report.activity = undefined;
  }

  /** Records a "too-large" failure in the report, and throws any other failure. */
  private async loadAnswer(): Promise<void> {
    const { report } = this;
    report.numericOptions = await this.engine.sendRequest(
      "check",
      { question: report.call },
      this.beginActivity("Reading the question"),
    );
    try {
      report.answer = await this.engine.sendRequest(
        "answer",
        { question: report.call },
        this.beginActivity("Counting"),
      );
    } catch (error) {
      if (!(error instanceof EngineError) || error.failure.kind !== "too-large") throw error;
      report.failure = error.failure;
    }
  }

  private async loadWalkDetails(): Promise<void> {
    const { report, question } = this;
    const moves = Number(report.numericOptions?.moves);
    if (moves <= MAX_SLIDER_STEP) report.lastStep = moves;
    const [step, modulus] = [getCurrentStep(report), report.numericOptions?.mod];
    if (modulus !== undefined && computeWalkCountBound(question, step) >= Number(modulus)) report.mapModulus = modulus;
    const requestMapAfter = async (moves: string): Promise<Answer["map"]> =>
      (await this.requestDetail("heat map", { moves, to: false, mod: question.mod.trim(), map: true }))?.map;
    report.counts = await requestMapAfter(step === undefined ? question.moves.trim() : String(step));
    if (step && report.counts) report.previousCounts = await requestMapAfter(String(step - 1));
  }

  private async loadReachDetails(): Promise<void> {
    const { report } = this;
    report.distances = (await this.requestDetail("heat map", { to: false, map: true }))?.distances;
    if (report.distances === undefined) return;
    const layerSizes: number[] = [];
    for (const distance of report.distances)
      if (distance !== null) layerSizes[distance] = (layerSizes[distance] ?? 0) + 1;
    report.chart = layerSizes.map((squareCount, distance) => [String(distance), String(squareCount)]);
    report.lastStep = layerSizes.length - 1;
    if (this.question.to.length > 0)
      report.example = (await this.requestDetail("route", { path: true }))?.path ?? undefined;
  }

  private async loadPlacementDetails(): Promise<void> {
    const { report, question } = this;
    const loadMap = async (): Promise<void> => {
      const answer = await this.requestDetail("heat map", { map: true });
      report.counts = answer?.map;
      report.placementCount = answer?.placements ?? undefined;
    };
    const loadSample = async (): Promise<void> => {
      report.example = await this.tryRequest("sample", () => this.requestExample({ seed: String(question.seed) }, 0));
    };
    // Load the currently displayed view first.
    if (!this.hasNoSolutions) await (question.show === "map" ? loadMap() : loadSample());
    report.chart = (await this.requestDetail("chart", { k: false, total: false }))?.counts;
    if (!this.hasNoSolutions && question.show !== "map") await loadMap();
  }

  private async loadPathDetails(): Promise<void> {
    const { report, question } = this;
    if (!this.hasNoSolutions) await this.loadExamplePath();
    if (report.example) report.lastStep = report.example.length - (question.closed ? 0 : 1);
    if (report.answer === undefined || question.tour) return;
    report.chart = (await this.requestDetail("chart", { moves: false, "by-moves": true }))?.counts;
  }

  private async loadExamplePath(): Promise<void> {
    const { report, question } = this;
    if (report.answer !== undefined) {
      report.example = await this.tryRequest("random sample", () =>
        this.requestExample({ seed: String(question.seed) }, 0),
      );
    }
    if (report.example !== undefined) return;
    report.example = await this.tryRequest("example", () =>
      this.requestExample({}, question.seed % FALLBACK_PATH_COUNT),
    );
    if (report.example) report.notes.push("The path that is drawn comes from the start of the list, not at random.");
  }

  /** Whether the count is known to be 0. Under a modulus, an answer of 0 does not imply that. */
  private get hasNoSolutions(): boolean {
    return this.report.answer?.count === "0" && this.report.numericOptions?.mod === undefined;
  }

  private buildCallWithOverrides(overrides: OptionValues): Call {
    return buildCall(this.question, { ...buildConstraints(this.question), ...overrides });
  }

  private requestDetail(name: string, overrides: OptionValues): Promise<Answer | undefined> {
    const call = this.buildCallWithOverrides(overrides);
    return this.tryRequest(name, () =>
      this.engine.sendRequest("answer", { question: call }, this.beginActivity(`Making the ${name}`)),
    );
  }

  private async requestExample(overrides: OptionValues, skipCount: number): Promise<number[] | undefined> {
    const requestOptions = this.beginActivity("Finding an example");
    return (
      (await this.engine.sendRequest(
        "example",
        { question: this.buildCallWithOverrides(overrides), skip: skipCount },
        requestOptions,
      )) ?? undefined
    );
  }

  private async tryRequest<T>(name: string, sendRequest: () => Promise<T>): Promise<T | undefined> {
    try {
      return await sendRequest();
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      const isTooLarge = error.failure.kind === "too-large";
      this.report.notes.push(isTooLarge ? `The ${name} is too large for a browser.` : `No ${name}: ${error.message}`);
      return undefined;
    }
  }

  private beginActivity(label: string): RequestOptions {
    const { report } = this;
    const { signal } = this.abortController;
    const onProgress = (fraction: number): void => {
      if (signal.aborted) return;
      report.activity = { label, fraction };
      this.onChange(false);
    };
    // The previous request's result is already in the report, so signal new data.
    report.activity = { label, fraction: undefined };
    this.onChange(true);
    const onNote = (note: string): void => {
      if (!report.notes.includes(note)) report.notes.push(note);
    };
    return { signal, onProgress, onNote };
  }
}
