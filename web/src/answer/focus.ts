// Explains the hovered or focused square: its value, and the predecessor squares that contribute to it.

import type { Neighbours } from "../engine/protocol";
import { formatCell } from "../question/board";
import { isOpen, detectContestProblem, usesPipes, isShortestWalkQuestion } from "../question/question";
import { formatModulusSuffix, computePercentage, pluralize, formatCount, formatCompact } from "./numbers";
import { getCurrentStep, type Report } from "./report";
import { formatStep } from "./text";

/** A sum of more terms is summarised instead of listed. */
const MAX_TERM_COUNT = 16;

const NO_NEIGHBOURS: Neighbours = { moves: [], captures: [], sources: [] };

export interface Focus {
  cell: number;
  text: string;
  /** The cell's own value, if it has predecessors. */
  label: string;
  /** Maps each predecessor cell to the label of its contribution. */
  predecessors: Map<number, string>;
  /** The cells that a piece on `cell` moves to or attacks. */
  targets: number[];
}

type Explanation = Partial<Focus> & { text: string };

function explainWalks(report: Report, cell: number, neighbours: Neighbours): Explanation | undefined {
  const { counts, previousCounts, question, mapModulus } = report;
  const [count, step] = [counts?.[cell], getCurrentStep(report)];
  if (!count) return undefined;
  const stepSuffix = step === undefined ? "" : ` after ${pluralize(step, "move")}`;
  const noun = isShortestWalkQuestion(question) ? "shortest walk" : "walk";
  const text = `${pluralize(count, noun)} ${count === "1" ? "ends" : "end"} here${stepSuffix}${formatModulusSuffix(mapModulus)}`;
  if (previousCounts === undefined) return { text: `${text}.` };
  const getPreviousCount = (source: number): string => previousCounts[source] ?? "0";
  const sources = [...neighbours.sources, ...(question.stay ? [cell] : [])].filter(
    (source) => getPreviousCount(source) !== "0",
  );
  if (sources.length === 0) return { text: mapModulus ? `${text}.` : `${text}: none stood a move away.` };
  const terms = sources.sort((a, b) => a - b).map(getPreviousCount);
  const sumText =
    terms.length > MAX_TERM_COUNT ? `the sum of ${terms.length} counts` : terms.map(formatCount).join(" + ");
  return {
    text: `${text}: ${sumText}. The marks show where they stood one move earlier.`,
    label: formatCompact(count),
    predecessors: new Map(sources.map((source) => [source, formatCompact(getPreviousCount(source))])),
  };
}

function explainReach(report: Report, cell: number, neighbours: Neighbours): Explanation | undefined {
  const { distances, question } = report;
  const distance = distances?.[cell];
  if (distances === undefined || distance === undefined) return undefined;
  if (distance === null) return { text: "not reached." };
  if (distance === 0) return { text: "the start." };
  const displayedDistance = detectContestProblem(question) === "fugitive" ? distance + 1 : distance;
  const predecessors = new Map(
    neighbours.sources
      .filter((source) => distances[source] === distance - 1)
      .map((source) => [source, String(displayedDistance - 1)]),
  );
  return {
    text: `first reached after ${formatStep(question, distance)}, from ${pluralize(predecessors.size, "marked square")}.`,
    label: String(displayedDistance),
    predecessors,
  };
}

function explainPlacements({ counts, placementCount }: Report, cell: number, neighbours: Neighbours): Explanation {
  const count = counts?.[cell];
  const attackText =
    neighbours.captures.length > 0 ? `A piece here attacks ${pluralize(neighbours.captures.length, "square")}.` : "";
  if (!count || !placementCount || placementCount === "0") return { text: attackText, targets: neighbours.captures };
  const percentage = computePercentage(count, placementCount).toPrecision(3);
  return {
    text: `it holds a piece in ${pluralize(count, "placement")}, or ${percentage}%. ${attackText}`,
    targets: neighbours.captures,
  };
}

function explainPaths({ example }: Report, cell: number, neighbours: Neighbours): Explanation | undefined {
  const moveCount = example?.indexOf(cell) ?? -1;
  return moveCount < 0
    ? undefined
    : { text: `this path comes here after ${pluralize(moveCount, "move")}.`, targets: neighbours.moves };
}

/** `neighbours` is `undefined` for a wall, a point, or a piece that does not parse. */
export function buildFocus(report: Report, cell: number, neighbours: Neighbours | undefined): Focus {
  const { question } = report;
  const blockedExplanation = { text: usesPipes(question) ? "no pipe." : "a wall." };
  const defaultExplanation = neighbours
    ? { text: `${pluralize(neighbours.moves.length, "move")} from here.`, targets: neighbours.moves }
    : { text: "" };
  const explain = { walks: explainWalks, reach: explainReach, place: explainPlacements, paths: explainPaths }[
    question.verb
  ];
  const explanation: Explanation = isOpen(question, cell)
    ? (explain(report, cell, neighbours ?? NO_NEIGHBOURS) ?? defaultExplanation)
    : blockedExplanation;
  const name = (question.board.kind === "grid" ? "Square " : "") + formatCell(question.board, cell);
  const text = explanation.text === "" ? name : `${name}: ${explanation.text}`;
  return { cell, label: "", predecessors: new Map(), targets: [], ...explanation, text };
}
