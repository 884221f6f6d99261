// Rewrites the pieces of version 1 that the engine now rejects, or parses with a tolerance.

import type { EngineClient } from "../../engine/engine";
import { EngineError, type Call } from "../../engine/protocol";
import { parseSource } from "../source";

/** A `+` after a digit or point and then an `e` is the sign of an exponent. */
const PART_SEPARATOR = /(?<![\d.]e)\+/i;
const BETZA_TERM = /([fblrvshmcnpg]*)([A-Z])(\2?)(\d*)/g;
const DISK_PREFIX = /^\s*disk\s*:\s*(?=[\d.])/i;

const ATOM_BY_ALIAS: Record<string, string> = { L: "C", J: "Z" };
/** Version 1 applied directions to each of the two atoms. */
const ATOMS_BY_COMPOUND: Record<string, string> = { K: "WF", Q: "RB" };

/** Returns the result of `request` as text, or the message of its failure. */
async function serializeOutcome(request: Promise<unknown>): Promise<string> {
  try {
    return JSON.stringify(await request);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return error.message;
  }
}

function rewriteBetza(text: string): string {
  let result = "";
  for (const [, modifiers = "", atom = "", doubling, range] of text.matchAll(BETZA_TERM)) {
    const atoms = ATOM_BY_ALIAS[atom] ?? (/[fblrvsh]/.test(modifiers) ? ATOMS_BY_COMPOUND[atom] : undefined) ?? atom;
    for (const letter of atoms) {
      const term = `${modifiers}${doubling ? letter + letter : letter}${range}`;
      // Two equal atoms in a row would be a rider.
      result += result.endsWith(term.charAt(0)) ? `+${term}` : term;
    }
  }
  return result;
}

/** Returns text that differs between two disks if and only if they link different pairs on the board of `fields`. */
function fingerprintDisk(engine: EngineClient, piece: string, fields: URLSearchParams): Promise<string> {
  if (fields.has("file")) {
    const { text, parseOptions } = parseSource(fields);
    const question: Call = { verb: "place", piece, board: text, reading: parseOptions, options: { k: "2" } };
    return serializeOutcome(engine.sendRequest("answer", { question }));
  }
  // Each distance on a rectangle occurs from its corner.
  const [rows = 0, cols = 0] = (fields.get("size") ?? "8x8").split("x").map(Number);
  const question: Call = { verb: "place", piece, board: [rows, cols], reading: {}, options: {} };
  return serializeOutcome(engine.sendRequest("neighbours", { question, square: "0,0" }));
}

async function migratePart(engine: EngineClient, part: string, fields: URLSearchParams): Promise<string> {
  if (DISK_PREFIX.test(part)) {
    const exactPart = part.replace(DISK_PREFIX, "$&=");
    const isSame = (await fingerprintDisk(engine, part, fields)) === (await fingerprintDisk(engine, exactPart, fields));
    return isSame ? part : exactPart;
  }
  if (part.replace(BETZA_TERM, "").trim() !== "") return part;
  // An upper-case name, such as CAMEL, is not Betza notation.
  const outcome = await serializeOutcome(engine.sendRequest("piece", { piece: part }));
  return outcome.includes("programs disagree") ? rewriteBetza(part) : part;
}

export async function migratePiece(engine: EngineClient, piece: string, fields: URLSearchParams): Promise<string> {
  const parts = await Promise.all(piece.split(PART_SEPARATOR).map((part) => migratePart(engine, part, fields)));
  return parts.join("+");
}
