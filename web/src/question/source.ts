// The file embedded in a link, and its parsing options.

import type { EngineClient } from "../engine/engine";
import type { Description, Flags } from "../engine/protocol";
import { PIECE_BY_FILE_KIND } from "./paste";
import { sanitizeText } from "./question";

const BOOLEAN_PARSE_OPTIONS = ["directed", "symmetrize", "unweighted"];
const TEXT_PARSE_OPTIONS = [
  "board-format",
  "open",
  "blocked",
  "start-char",
  "goal-char",
  "skip-lines",
  "vertices",
  "repeated-edges",
];
export const PARSE_OPTIONS = [...BOOLEAN_PARSE_OPTIONS, ...TEXT_PARSE_OPTIONS];

export interface Source {
  kind: "points" | "graph";
  text: string;
  parseOptions: Flags;
}

export function parseSource(fields: URLSearchParams): Source {
  const parseOptions: Flags = {};
  for (const name of BOOLEAN_PARSE_OPTIONS) if (fields.has(name)) parseOptions[name] = true;
  for (const name of TEXT_PARSE_OPTIONS)
    if (fields.has(name)) parseOptions[name] = sanitizeText(fields.get(name) ?? "");
  const kind = fields.get("kind") === "points" ? "points" : "graph";
  return { kind, text: sanitizeText(fields.get("file") ?? ""), parseOptions };
}

/** Replaces all parsing options in `fields`. */
export function writeParseOptions(fields: URLSearchParams, parseOptions: Flags): void {
  for (const name of PARSE_OPTIONS) fields.delete(name);
  for (const [name, value] of Object.entries(parseOptions)) fields.set(name, value === true ? "1" : String(value));
}

export function describeSource(engine: EngineClient, { kind, text, parseOptions }: Source): Promise<Description> {
  return engine.sendRequest("board", {
    question: { verb: "place", piece: PIECE_BY_FILE_KIND[kind], board: text, reading: parseOptions, options: {} },
  });
}
