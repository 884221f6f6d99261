// Formats a report as the headline and caption text.

import { detectContestProblem, isShortestWalkQuestion, type Question } from "../question/question";
import { formatModulusSuffix, pluralize, formatCount, sumCounts } from "./numbers";
import { getCurrentStep, type Report } from "./report";

const RULE_DESCRIPTIONS: Record<Question["rule"], string> = {
  independent: "so that none attacks another",
  maximal: "so that none attacks another, with no room for one more",
  dominating: "so that every empty square is attacked",
  "total-dominating": "so that every square is attacked",
};

export interface Headline {
  /** Formatted as the command prints it. */
  value: string;
  description: string;
}

/** In the fugitive problem, step 0 is hour 1. */
export function formatStep(question: Question, step: number): string {
  return detectContestProblem(question) === "fugitive" ? pluralize(step + 1, "hour") : pluralize(step, "move");
}

export function buildHeadline(report: Report): Headline | undefined {
  const { answer, numericOptions } = report;
  if (answer === undefined) return undefined;
  const value = answer.count ?? String(answer.moves ?? "unreachable");
  return {
    value,
    description:
      describeAnswer(report, value === "1" ? "" : "s") +
      formatQualifiers(report.question) +
      formatModulusSuffix(numericOptions?.mod),
  };
}

function formatQualifiers({ verb, board, edges, stay, occupied }: Question): string {
  const clauses = [
    verb === "walks" && stay && "with staying put as a move",
    verb === "place" && occupied.length > 0 && `with ${occupied.length} of them fixed`,
    board.kind === "grid" && edges !== "flat" && `on a ${edges}`,
  ];
  return clauses.map((clause) => (clause ? `, ${clause}` : "")).join("");
}

/** `pluralSuffix` is appended to the noun that follows the number. */
function describeAnswer({ question, answer, numericOptions }: Report, pluralSuffix: string): string {
  const moves = numericOptions?.moves;
  const origin = question.from.length > 0 ? "from the start" : "from any square";
  const endpointText = origin + (question.to.length > 0 ? " to the goal" : "");
  switch (question.verb) {
    case "walks": {
      const lengthText = isShortestWalkQuestion(question) ? "the fewest moves" : "any length";
      return `walk${pluralSuffix} of ${moves === undefined ? lengthText : pluralize(moves, "move")} ${endpointText}`;
    }
    case "reach": {
      const limitText = moves === undefined ? "" : ` within ${pluralize(moves, "move")}`;
      if (question.to.length > 0)
        return answer?.moves === null ? `no route to the goal${limitText}` : `move${pluralSuffix} to the goal`;
      const isFugitive = detectContestProblem(question) === "fugitive" && moves !== undefined;
      return `square${pluralSuffix} reached${limitText}${isFugitive ? `, or ${pluralize(String(BigInt(moves) + 1n), "hour")}` : ""}`;
    }
    case "place": {
      const defaultPieceText = question.k.trim() === "" ? "any number of pieces" : "pieces";
      return `way${pluralSuffix} to place ${answer?.k ? pluralize(answer.k, "piece") : defaultPieceText} ${RULE_DESCRIPTIONS[question.rule]}`;
    }
    case "paths": {
      const noun = question.tour ? `${question.closed ? "closed " : ""}tour` : question.closed ? "cycle" : "path";
      const lengthText = answer?.k ? ` of ${pluralize(answer.k, "move")}` : "";
      const directionText = question.undirected ? ", each counted once with its reverse" : "";
      return `${noun}${pluralSuffix}${lengthText}${question.closed ? "" : ` ${endpointText}`}${directionText}`;
    }
  }
}

/** Describes what the board shows at the current step. */
export function formatCaption(report: Report): string {
  const { question, counts, distances, example, mapModulus } = report;
  const step = getCurrentStep(report);
  const stepSuffix = step === undefined ? "" : ` after ${formatStep(question, step)}`;
  if (question.verb === "walks" && counts) {
    const walkText = `The ${isShortestWalkQuestion(question) ? "shortest " : ""}walks that end on each square${stepSuffix}${formatModulusSuffix(mapModulus)}.`;
    // With a goal, the answer is one square's count and not the sum.
    if (question.to.length > 0) return walkText;
    const sum = sumCounts(counts.filter((count) => count !== null));
    if (mapModulus === undefined) return `${walkText} They add up to ${formatCount(sum)}.`;
    // Each count is below a 64-bit modulus, so this BigInt is small.
    return `${walkText} Their sum has the remainder ${formatCount(String(BigInt(sum) % BigInt(mapModulus)))}.`;
  }
  if (question.verb === "reach" && distances) {
    const reachedCount = distances.filter((distance) => distance !== null && distance <= (step ?? 0)).length;
    const labelDescription =
      detectContestProblem(question) === "fugitive" ? "the hour in which it is first reached" : "its fewest moves";
    return `${pluralize(reachedCount, "square")} reached${stepSuffix}. Each shows ${labelDescription}.`;
  }
  if (question.verb === "place" && question.show === "map") {
    return counts ? "The percentage of all these placements that have a piece on each square." : "";
  }
  if (example === undefined) return "";
  if (question.verb === "place") return `One of them, drawn at random: ${pluralize(example.length, "piece")}.`;
  return `One of them${step === report.lastStep ? `, of ${pluralize(step ?? 0, "move")}` : `,${stepSuffix}`}.`;
}
