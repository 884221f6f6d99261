// Converts a report to a scene: what to draw on the board, independent of layout and colour.

import { log10, computePercentage, formatCompact } from "../answer/numbers";
import { getCurrentStep, type Report } from "../answer/report";
import { detectContestProblem } from "../question/question";

export interface HeatMap {
  /** For each cell, its value normalised to the range 0 to 1, or `undefined` if it is not shaded. */
  levels: (number | undefined)[];
  formatLabel: (cell: number) => string;
  /** The labels of the two ends of the scale. `unit` follows `maxLabel`. */
  legend: { minLabel: string; maxLabel: string; unit: string };
}

export interface Scene {
  heatMap?: HeatMap;
  /** The cells of a route or path, in order. */
  line?: number[];
  /** Whether the line's squares are numbered. */
  isNumbered?: boolean;
  /** The cells that hold a piece. */
  pieces?: number[];
}

/** Returns `undefined` if no cell has a value. */
function buildHeatMap(
  values: (number | undefined)[],
  formatLabel: HeatMap["formatLabel"],
  unit: string,
): HeatMap | undefined {
  let [min, max] = [
    { cell: -1, value: Infinity },
    { cell: -1, value: -Infinity },
  ];
  for (const [cell, value] of values.entries()) {
    if (value !== undefined && value < min.value) min = { cell, value };
    if (value !== undefined && value > max.value) max = { cell, value };
  }
  if (min.cell < 0) return undefined;
  const span = max.value - min.value;
  const levels = values.map((value) => (value === undefined ? value : span > 0 ? (value - min.value) / span : 0.5));
  return { levels, formatLabel, legend: { minLabel: formatLabel(min.cell), maxLabel: formatLabel(max.cell), unit } };
}

function buildWalkScene({ counts = [], mapModulus }: Report): Scene {
  const logCounts = counts.map((count) => (count === null || count === "0" ? undefined : log10(count)));
  return {
    heatMap: buildHeatMap(
      logCounts,
      (cell) => formatCompact(counts[cell] ?? ""),
      `${mapModulus ? " as remainders" : " walks"}, on a log scale`,
    ),
  };
}

/** The scale covers all steps, so that a square keeps its colour as the slider moves. */
function buildReachScene(report: Report): Scene {
  const { distances = [], example, question } = report;
  const [step, isInHours] = [getCurrentStep(report) ?? 0, detectContestProblem(question) === "fugitive"];
  const formatLabel = (cell: number): string => String((distances[cell] ?? 0) + Number(isInHours));
  const values = distances.map((distance) => distance ?? undefined);
  const heatMap = buildHeatMap(values, formatLabel, isInHours ? " hours" : " moves");
  if (heatMap)
    heatMap.levels = heatMap.levels.map((level, cell) => ((distances[cell] ?? 0) <= step ? level : undefined));
  return { heatMap, line: example?.slice(0, step + 1) };
}

function buildPlacementScene({ question, counts = [], placementCount = "0", example }: Report): Scene {
  if (question.show !== "map") return { pieces: example };
  const percentages = counts.map((count) =>
    count === null || count === "0" ? undefined : computePercentage(count, placementCount),
  );
  // Fixed pieces are at 100%, which would compress all other values into one end of the scale.
  for (const cell of question.occupied) percentages[cell] = undefined;
  const formatLabel = (cell: number): string => {
    const percentage = percentages[cell] ?? 0;
    return percentage < 0.05 ? "<0.1" : percentage.toFixed(percentage < 9.95 ? 1 : 0);
  };
  return { heatMap: buildHeatMap(percentages, formatLabel, "% of placements") };
}

function buildPathScene(report: Report): Scene {
  const { example = [], question } = report;
  const line = question.closed ? [...example, ...example.slice(0, 1)] : example;
  return { line: line.slice(0, (getCurrentStep(report) ?? 0) + 1), isNumbered: true };
}

export function buildScene(report: Report): Scene {
  return { walks: buildWalkScene, reach: buildReachScene, place: buildPlacementScene, paths: buildPathScene }[
    report.question.verb
  ](report);
}
