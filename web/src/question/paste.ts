// Converts a board file or a contest input to a question. The engine parses the text.

import type { Engine } from "../engine/engine";
import type { Description, Flags, Pair, Problem } from "../engine/protocol";
import { ALL_SIDES, createEmptyGrid, findMinDistance, formatCell, type GridBoard, type ImportedBoard } from "./board";
import { withVerb } from "./edits";
import { DEFAULTS, MARKS, usesPipes, type Question } from "./question";

/** The engine detects a format from the content and the piece, so each kind of file is parsed with a fixed piece. */
export const PIECE_BY_FILE_KIND = { grid: "king", pipes: "pipes", points: "disk:1", graph: "graph" };

export type FileKind = keyof typeof PIECE_BY_FILE_KIND;

export interface ImportResult {
  question: Question;
  notes: string[];
  /** The number of cases in a contest input, or 1 for a board file. */
  caseCount: number;
}

function buildGrid([rows, cols]: [number, number], sides: number[], arePipes: boolean): GridBoard {
  const board = createEmptyGrid(rows, cols);
  if (arePipes) board.pipes.set(sides);
  else board.walls.set(sides.map((openSides) => Number(openSides === 0)));
  return board;
}

/** Keeps the current piece if it applies to a grid. */
function chooseGridPiece(question: Question): string {
  return usesPipes(question) || question.board.kind === "imported" ? PIECE_BY_FILE_KIND.grid : question.piece;
}

/** Picks a default radius with which the points of a square lattice conflict as kings do. */
function chooseDiskPiece(points: Pair[]): string {
  const minDistance = findMinDistance(points);
  return Number.isFinite(minDistance)
    ? `disk:${Number((1.5 * minDistance).toPrecision(2))}`
    : PIECE_BY_FILE_KIND.points;
}

/** Replaces the board by another parse of the same file. Marks are matched by name, because indices may change. */
function withBoard(previousQuestion: Question, board: ImportedBoard): Question {
  const question = { ...previousQuestion, board };
  for (const mark of MARKS) {
    const indices = previousQuestion[mark].map((cell) =>
      board.figure.names.indexOf(formatCell(previousQuestion.board, cell)),
    );
    question[mark] = indices.filter((index) => index >= 0);
  }
  return question;
}

export async function importFile(
  engine: Engine,
  previousQuestion: Question,
  kind: FileKind,
  text: string,
  parseOptions: Flags,
): Promise<ImportResult> {
  const call = {
    verb: previousQuestion.verb,
    piece: PIECE_BY_FILE_KIND[kind],
    board: text,
    reading: parseOptions,
    options: {},
  };
  const { figure, starts, goals, notes }: Description = await engine.sendRequest("board", { question: call });
  if (
    previousQuestion.board.kind === "imported" &&
    previousQuestion.board.text === text &&
    previousQuestion.board.figure.kind === figure.kind
  ) {
    return {
      question: withBoard(previousQuestion, { kind: "imported", text, parseOptions, figure }),
      notes,
      caseCount: 1,
    };
  }
  const { verb, moves, k, rule, show } = previousQuestion;
  const question: Question = { ...DEFAULTS, verb, moves, k, rule, show, from: starts, to: goals };
  if (figure.kind === "squares") {
    if (figure.sides.length === 0) throw new Error("this board has no squares; paste at least one row and one column");
    const arePipes = kind === "pipes" || figure.sides.some((sides) => sides !== 0 && sides !== ALL_SIDES);
    question.board = buildGrid(figure.size, figure.sides, arePipes);
    question.piece = arePipes ? PIECE_BY_FILE_KIND.pipes : chooseGridPiece(previousQuestion);
  } else {
    question.board = { kind: "imported", text, parseOptions, figure };
    question.piece = figure.kind === "points" ? chooseDiskPiece(figure.points) : PIECE_BY_FILE_KIND.graph;
  }
  return {
    question: withVerb(question, figure.kind === "points" ? "place" : previousQuestion.verb),
    notes,
    caseCount: 1,
  };
}

/** `caseIndex` is 0-based. */
export async function importContest(
  engine: Engine,
  problem: Problem,
  text: string,
  caseIndex: number,
): Promise<ImportResult> {
  const {
    cases: caseCount,
    piece,
    number: problemParameter,
    board,
  } = await engine.sendRequest("contest", { problem, text, case: caseIndex });
  if (board.figure.kind !== "squares" || board.figure.sides.length === 0)
    throw new Error(`case ${caseIndex + 1} has no squares; its board needs at least one row and one column`);
  const settings: Record<Problem, Partial<Question>> = {
    "fairy-chess": { verb: "walks", moves: problemParameter, stay: true, mod: "1e9+7" },
    fugitive: { verb: "reach", moves: problemParameter },
    kings: { verb: "place", k: problemParameter },
  };
  const grid = buildGrid(board.figure.size, board.figure.sides, problem === "fugitive");
  const question = { ...DEFAULTS, ...settings[problem], piece, board: grid, from: board.starts };
  return { question, notes: board.notes, caseCount };
}
