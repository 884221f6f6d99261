// Serialises a question to and from an address: a URL fragment, which no server receives. Users store links, so every
// later release must parse them. docs/playground.md specifies the format.

import type { EngineClient } from "../engine/engine";
import { createEmptyGrid, countCells, MAX_SIDE_LENGTH, type Board } from "./board";
import { migrateLink } from "./migration/link";
import {
  CHOICES,
  parseChoice,
  DEFAULTS,
  MARKS,
  sanitizeText,
  BOOLEAN_FIELDS,
  TEXT_FIELDS,
  type Choice,
  type Choices,
  type Question,
} from "./question";
import { describeSource, parseSource, writeParseOptions } from "./source";

const LINK_VERSION = "2";
const CELL_ALPHABET = "abcdefghijklmnop";

/** Encodes each run of equal cells as a letter, preceded by its length if over 1. Trailing zeros are omitted. */
function encodeRunLengths(cells: Uint8Array): string {
  const letters = Array.from(cells, (value) => CELL_ALPHABET.charAt(value));
  const trimmedLetters = letters.slice(0, cells.findLastIndex((value) => value !== 0) + 1).join("");
  return trimmedLetters.replace(/(.)\1+/g, (run, letter: string) => `${run.length}${letter}`);
}

function decodeRunLengths(text: string, cells: Uint8Array, alphabet: string, name: string): void {
  let offset = 0;
  for (const [, digits, letter] of text.matchAll(/(\d*)(\D|$)/g)) {
    if (!digits && !letter) break;
    const [value, end] = [letter ? alphabet.indexOf(letter) : -1, offset + Number(digits || 1)];
    if (value < 0 || end > cells.length)
      throw new Error(`its ${name} field has an invalid letter or more than ${cells.length} cells`);
    cells.fill(value, offset, end);
    offset = end;
  }
}

function parseInteger(text: string, name: string, maxValue: number): number {
  if (!/^\d+$/.test(text) || Number(text) > maxValue)
    throw new Error(`its ${name} field has '${text}'; expected an integer from 0 to ${maxValue}`);
  return Number(text);
}

export function formatAddress(question: Question): string {
  const { board, verb, seed, step } = question;
  const fields = new URLSearchParams({ v: LINK_VERSION, verb });
  for (const name of [...TEXT_FIELDS, "rule", "edges", "show"] as const)
    if (question[name] !== DEFAULTS[name]) fields.set(name, question[name]);
  for (const name of BOOLEAN_FIELDS) if (question[name]) fields.set(name, "1");
  for (const name of MARKS) if (question[name].length > 0) fields.set(name, question[name].join("."));
  if (seed > 0) fields.set("seed", String(seed));
  if (step !== undefined) fields.set("step", String(step));
  if (board.kind === "imported") {
    writeParseOptions(fields, board.parseOptions);
    fields.set("kind", board.figure.kind);
    fields.set("file", board.text);
  } else {
    fields.set("size", `${board.rows}x${board.cols}`);
    for (const layer of ["walls", "pipes"] as const)
      if (board[layer].some(Boolean)) fields.set(layer, encodeRunLengths(board[layer]));
  }
  return `#${fields.toString()}`;
}

function parseChoiceField<Name extends Choice>(fields: URLSearchParams, name: Name): Choices[Name] {
  const choice = parseChoice(name, fields.get(name) ?? DEFAULTS[name]);
  if (choice === undefined)
    throw new Error(`its ${name} is '${fields.get(name)}'; expected one of ${CHOICES[name].join(", ")}`);
  return choice;
}

function parseGrid(fields: URLSearchParams): Board {
  const sides = (fields.get("size") ?? "8x8").split("x").map((side) => parseInteger(side, "size", MAX_SIDE_LENGTH));
  const [rows, cols] = sides;
  if (!rows || !cols || sides.length > 2)
    throw new Error(`its size is '${sides.join("x")}'; expected rows and columns from 1, as in 8x12`);
  const board = createEmptyGrid(rows, cols);
  decodeRunLengths(fields.get("walls") ?? "", board.walls, CELL_ALPHABET.slice(0, 2), "walls");
  decodeRunLengths(fields.get("pipes") ?? "", board.pipes, CELL_ALPHABET, "pipes");
  return board;
}

async function parseImportedBoard(fields: URLSearchParams, engine: EngineClient): Promise<Board> {
  const source = parseSource(fields);
  const { figure } = await describeSource(engine, source);
  if (figure.kind === "squares") throw new Error("its file holds neither points nor a graph");
  return { kind: "imported", text: source.text, parseOptions: source.parseOptions, figure };
}

/** Throws an error that describes the problem if `address` is invalid. */
export async function parseAddress(address: string, engine: EngineClient): Promise<Question> {
  const fields = new URLSearchParams(address.replace(/^#/, ""));
  if (fields.get("v") === "1") await migrateLink(fields, engine);
  else if (fields.get("v") !== LINK_VERSION)
    throw new Error(`it is not of version 1 or ${LINK_VERSION}, which this page reads`);
  const step = fields.get("step");
  const question: Question = {
    ...DEFAULTS,
    verb: parseChoiceField(fields, "verb"),
    rule: parseChoiceField(fields, "rule"),
    edges: parseChoiceField(fields, "edges"),
    show: parseChoiceField(fields, "show"),
    board: fields.has("file") ? await parseImportedBoard(fields, engine) : parseGrid(fields),
    seed: parseInteger(fields.get("seed") ?? "0", "seed", 1e9),
    step: step === null ? undefined : parseInteger(step, "step", 1e9),
  };
  for (const name of TEXT_FIELDS) question[name] = sanitizeText(fields.get(name) ?? DEFAULTS[name]).replace(/\s/g, " ");
  for (const name of BOOLEAN_FIELDS) question[name] = fields.get(name) === "1";
  for (const name of MARKS) {
    const cells = fields.get(name)?.split(".") ?? [];
    question[name] = [...new Set(cells.map((cell) => parseInteger(cell, name, countCells(question.board) - 1)))];
  }
  return question;
}
