// The edits that the drawing tools and the buttons apply to a question.

import type { Verb } from "../engine/protocol";
import {
  ALL_SIDES,
  createEmptyGrid,
  squareToCell,
  countCells,
  EAST,
  NORTH,
  SIDES,
  SOUTH,
  cellToSquare,
  WEST,
  type GridBoard,
} from "./board";
import { isOpen, MARKS, getActiveMarks, usesPipes, type Mark, type Question } from "./question";

export type Tool = "look" | "wall" | "pipe" | Mark;

/** Returns the question after the stroke has reached `cell`. */
export type Stroke = (question: Question, cell: number) => Question;

/** A click cycles through these: the digits 1 to 7 of the fugitive problem, and then no pipe. */
const PIPE_SHAPES = [ALL_SIDES, NORTH | SOUTH, EAST | WEST, NORTH | EAST, SOUTH | EAST, SOUTH | WEST, NORTH | WEST, 0];

export function getAvailableTools(question: Question): Tool[] {
  const gridTools: Tool[] = question.board.kind === "grid" ? ["wall", "pipe"] : [];
  return ["look", ...gridTools, ...getActiveMarks(question)];
}

function withCell(question: Question, layer: "walls" | "pipes", cell: number, value: number): Question {
  const { board } = question;
  if (board.kind === "imported" || board[layer][cell] === value) return question;
  return { ...question, board: { ...board, [layer]: board[layer].with(cell, value) } };
}

/** Never places a wall on a marked square, so that an accidental stroke cannot block the start. */
function withWall(question: Question, cell: number, isWall: boolean): Question {
  if (isWall && getActiveMarks(question).some((mark) => question[mark].includes(cell))) return question;
  return usesPipes(question) ? withCell(question, "pipes", cell, 0) : withCell(question, "walls", cell, Number(isWall));
}

function connectPipes(question: Question, board: GridBoard, from: number, to: number): Question {
  const [row, col] = cellToSquare(board, from);
  const direction = SIDES.find(({ offset }) => squareToCell(board, [row + offset[0], col + offset[1]]) === to);
  if (direction === undefined) return question;
  const withSourceSide = withCell(question, "pipes", from, (board.pipes[from] ?? 0) | direction.side);
  return withCell(withSourceSide, "pipes", to, (board.pipes[to] ?? 0) | direction.oppositeSide);
}

/** The first cell cycles to the next shape. If the stroke continues, that is reverted and its cells are connected. */
function createPipeStroke(initialQuestion: Question, board: GridBoard): Stroke {
  let [editedQuestion, previousCell]: [Question, number | undefined] = [
    { ...initialQuestion, piece: "pipes" },
    undefined,
  ];
  return (_question, cell) => {
    const from = previousCell;
    previousCell = cell;
    if (from === undefined) {
      const shapeIndex = (PIPE_SHAPES.indexOf(board.pipes[cell] ?? 0) + 1) % PIPE_SHAPES.length;
      return withOpenStart(withCell(editedQuestion, "pipes", cell, PIPE_SHAPES[shapeIndex] ?? 0));
    }
    if (editedQuestion.board.kind === "grid")
      editedQuestion = connectPipes(editedQuestion, editedQuestion.board, from, cell);
    return withOpenStart(editedQuestion);
  };
}

/** `firstCell` determines whether the stroke adds or removes. */
export function beginStroke(tool: Tool, initialQuestion: Question, firstCell: number): Stroke {
  switch (tool) {
    case "look":
      return (question) => question;
    case "wall": {
      const isWall = isOpen(initialQuestion, firstCell) || usesPipes(initialQuestion);
      return (question, cell) => withWall(question, cell, isWall);
    }
    case "pipe":
      return initialQuestion.board.kind === "grid"
        ? createPipeStroke(initialQuestion, initialQuestion.board)
        : (question) => question;
    case "occupied": {
      const isAdding = !initialQuestion.occupied.includes(firstCell);
      return (question, cell) => {
        const otherCells = question.occupied.filter((other) => other !== cell);
        return { ...question, occupied: isAdding && isOpen(question, cell) ? [...otherCells, cell] : otherCells };
      };
    }
    case "from":
    case "to":
      return (question, cell) => {
        if (
          cell === firstCell &&
          initialQuestion[tool].includes(firstCell) &&
          question[tool] === initialQuestion[tool]
        ) {
          return { ...question, [tool]: initialQuestion[tool].filter((other) => other !== firstCell) };
        }
        return isOpen(question, cell) ? { ...question, [tool]: [cell] } : question;
      };
  }
}

/** Crops or extends the board, anchored at its top left corner. */
export function resizeBoard(question: Question, rows: number, cols: number): Question {
  const [oldBoard, board] = [question.board, createEmptyGrid(rows, cols)];
  if (oldBoard.kind === "imported") return question;
  const remapCell = (cell: number): number | undefined => squareToCell(board, cellToSquare(oldBoard, cell));
  for (let cell = 0; cell < countCells(oldBoard); cell++) {
    const newCell = remapCell(cell);
    if (newCell === undefined) continue;
    board.walls[newCell] = oldBoard.walls[cell] ?? 0;
    board.pipes[newCell] = oldBoard.pipes[cell] ?? 0;
  }
  const editedQuestion = { ...question, board };
  for (const mark of MARKS) editedQuestion[mark] = question[mark].flatMap((cell) => remapCell(cell) ?? []);
  return question.from.length > 0 ? withOpenStart(editedQuestion) : editedQuestion;
}

/** Points or a graph are replaced by an empty 8x8 grid. */
export function clearBoard(question: Question): Question {
  const { board } = question;
  if (board.kind === "grid")
    return { ...question, board: createEmptyGrid(board.rows, board.cols), to: [], occupied: [] };
  return withVerb(
    { ...question, board: createEmptyGrid(8, 8), piece: "king", from: [], to: [], occupied: [] },
    question.verb,
  );
}

/** Also fills in the defaults that `verb` needs, so that the question stays valid. */
export function withVerb(question: Question, verb: Verb): Question {
  const editedQuestion = { ...question, verb };
  // The keywords for `moves` differ between verbs.
  if (verb !== question.verb && !/^\s*\d/.test(editedQuestion.moves)) editedQuestion.moves = "";
  if (verb === "walks" && editedQuestion.moves === "") editedQuestion.moves = "3";
  return verb === "place" ? editedQuestion : withOpenStart(editedQuestion);
}

/** Unless some start is on an open square, the first open square becomes the start. */
function withOpenStart(question: Question): Question {
  if (question.from.some((cell) => isOpen(question, cell))) return question;
  const cells = Array.from({ length: countCells(question.board) }, (_, cell) => cell);
  return { ...question, from: cells.filter((cell) => isOpen(question, cell)).slice(0, 1) };
}
