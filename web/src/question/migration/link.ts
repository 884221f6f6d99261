// Migrates a link from version 1 to version 2. The fields are the same, but the engine of version 1 parsed some files
// and pieces differently, so the migration makes that interpretation explicit.

import type { EngineClient } from "../../engine/engine";
import { MARKS } from "../question";
import { parseSource, writeParseOptions } from "../source";
import { migratePiece } from "./piece";
import { migrateSource } from "./source";

/** Version 1 ignored these fields. */
const VERSION_2_FIELDS = ["symmetrize", "unweighted", "vertices", "repeated-edges"];

/** Changes `fields` in place. It leaves a malformed field for the parser to report. */
export async function migrateLink(fields: URLSearchParams, engine: EngineClient): Promise<void> {
  for (const name of VERSION_2_FIELDS) fields.delete(name);
  if (fields.has("file")) {
    const isWalks = (fields.get("verb") ?? "walks") === "walks";
    const { source, newIndices } = await migrateSource(engine, parseSource(fields), isWalks);
    fields.set("file", source.text);
    writeParseOptions(fields, source.parseOptions);
    for (const mark of MARKS) {
      const migratedCells = fields.get(mark)?.replace(/\d+/g, (index) => String(newIndices?.[Number(index)] ?? index));
      if (migratedCells !== undefined) fields.set(mark, migratedCells);
    }
  }
  const piece = fields.get("piece");
  if (piece !== null) fields.set("piece", await migratePiece(engine, piece, fields));
}
