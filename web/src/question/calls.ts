// Converts a question to engine calls.

import type { Call, Flags } from "../engine/protocol";
import { formatCell } from "./board";
import { getActiveMarks, usesPipes, type Mark, type Question } from "./question";

/** Indexed by the bit flags of a pipe's open sides. */
const PIPE_CHARACTERS = ".╵╶└╷│┌├╴┘─┴┐┤┬┼";

/** Option values. Those that are `false` or empty are omitted from a call. */
export type OptionValues = Record<string, boolean | string | string[]>;

function buildFlags(options: OptionValues): Flags {
  const flags: Flags = {};
  for (const [name, value] of Object.entries(options)) {
    if (value === true || (value !== false && value.length > 0)) flags[name] = value;
  }
  return flags;
}

function serializeBoard(question: Question): Call["board"] {
  const { board } = question;
  if (board.kind === "imported") return board.text;
  if (!usesPipes(question) && !board.walls.includes(1)) return [board.rows, board.cols];
  const [cells, alphabet] = usesPipes(question) ? [board.pipes, PIPE_CHARACTERS] : [board.walls, ".#"];
  let text = "";
  for (const [cell, value] of cells.entries()) {
    text += alphabet.charAt(value) + ((cell + 1) % board.cols === 0 ? "\n" : "");
  }
  return text;
}

/** Builds a call from the verb, piece and board of `question`, and `options`. */
export function buildCall(question: Question, options: OptionValues): Call {
  const { verb, piece, board, edges } = question;
  const wrapFlags = buildFlags({ cylinder: edges === "cylinder", torus: edges === "torus" });
  const reading = board.kind === "imported" ? board.parseOptions : wrapFlags;
  return { verb, piece: piece.trim(), board: serializeBoard(question), reading, options: buildFlags(options) };
}

function formatMarks(question: Question, mark: Mark): string[] {
  return getActiveMarks(question).includes(mark) ? question[mark].map((cell) => formatCell(question.board, cell)) : [];
}

/** Returns the options that define what is counted, shared by the count, map, chart and sample requests. */
export function buildConstraints(question: Question): OptionValues {
  const { verb, stay, closed, tour, undirected, rule } = question;
  const [moves, k] = [question.moves.trim(), question.k.trim()];
  const [from, to] = [formatMarks(question, "from"), formatMarks(question, "to")];
  // Upper case distinguishes the keyword from a vertex named `any`.
  const anyKeyword = question.board.kind === "imported" && question.board.figure.names.includes("any") ? "ANY" : "any";
  const startsOrAny = from.length > 0 ? from : anyKeyword;
  switch (verb) {
    case "walks":
      return { moves, from: startsOrAny, to, stay };
    case "reach":
      return { moves, from, to };
    case "place":
      return { k, total: k === "", rule: rule !== "independent" && rule, occupied: formatMarks(question, "occupied") };
    case "paths":
      return { moves: !tour && moves, from: !closed && startsOrAny, to, closed, tour, undirected };
  }
}

/** Builds the call that computes the answer. */
export function buildMainCall(question: Question): Call {
  return buildCall(question, { ...buildConstraints(question), mod: question.verb !== "reach" && question.mod.trim() });
}
