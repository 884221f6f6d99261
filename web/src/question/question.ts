// The user's selections. A question is immutable: an edit creates a new one.

import type { Problem } from "../engine/protocol";
import { createEmptyGrid, type Board } from "./board";

export const VERBS = ["walks", "reach", "place", "paths"] as const;
export const MARKS = ["from", "to", "occupied"] as const;
export const TEXT_FIELDS = ["piece", "moves", "k", "mod"] as const;
export const BOOLEAN_FIELDS = ["stay", "closed", "tour", "undirected"] as const;

export const CHOICES = {
  verb: VERBS,
  rule: ["independent", "maximal", "dominating", "total-dominating"],
  edges: ["flat", "cylinder", "torus"],
  show: ["sample", "map"],
} as const;

export type Choice = keyof typeof CHOICES;
export type Choices = { [Name in Choice]: (typeof CHOICES)[Name][number] };

/** Returns `undefined` if `text` is not in `CHOICES[name]`. */
export function parseChoice<Name extends Choice>(name: Name, text: string): Choices[Name] | undefined {
  return (CHOICES[name] as readonly string[]).includes(text) ? (text as Choices[Name]) : undefined;
}

export type Mark = (typeof MARKS)[number];

/** Each mark is also the option of that name. */
export function isMark(option: string): boolean {
  return MARKS.some((mark) => mark === option);
}

/** Text fields hold the raw input, and marks hold cell indices. */
export type Question = Choices &
  Record<(typeof TEXT_FIELDS)[number], string> &
  Record<(typeof BOOLEAN_FIELDS)[number], boolean> &
  Record<Mark, number[]> & {
    board: Board;
    /** The random seed of the displayed sample. */
    seed: number;
    /** The slider's position, or `undefined` at its maximum. */
    step: number | undefined;
  };

export const DEFAULTS: Question = {
  verb: "walks",
  piece: "knight",
  board: createEmptyGrid(8, 8),
  edges: "flat",
  from: [],
  to: [],
  occupied: [],
  moves: "",
  k: "",
  mod: "",
  rule: "independent",
  stay: false,
  closed: false,
  tour: false,
  undirected: false,
  show: "sample",
  seed: 0,
  step: undefined,
};

export function usesPipes({ piece }: Question): boolean {
  return piece.trim().toLowerCase() === "pipes";
}

export function isShortestWalkQuestion({ moves }: Question): boolean {
  return moves.trim().toLowerCase() === "min";
}

export function isOpen(question: Question, cell: number): boolean {
  const { board } = question;
  return board.kind === "imported" || (usesPipes(question) ? board.pipes[cell] !== 0 : board.walls[cell] === 0);
}

/** Returns the marks that apply to the question. The others are retained for later edits. */
export function getActiveMarks({ verb, closed }: Question): Mark[] {
  if (verb === "place") return ["occupied"];
  return verb === "paths" && closed ? [] : ["from", "to"];
}

/** Returns the contest problem that `question` is an instance of, judged by its fields alone. */
export function detectContestProblem(question: Question): Problem | undefined {
  const { verb, piece, edges, from, to } = question;
  if (edges !== "flat") return undefined;
  const hasOneStart = from.length === 1 && to.length === 0;
  if (verb === "walks" && piece.startsWith("diamond:") && question.stay && hasOneStart) return "fairy-chess";
  if (verb === "reach" && usesPipes(question) && hasOneStart) return "fugitive";
  const isUnconstrained = question.rule === "independent" && question.occupied.length === 0;
  return verb === "place" && piece === "king" && isUnconstrained ? "kings" : undefined;
}

/** Replaces control characters, which a terminal would interpret if `text` were pasted as part of a command. */
export function sanitizeText(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}
