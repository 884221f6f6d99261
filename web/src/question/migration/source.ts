// Makes the engine read a file as version 1 did: by options where they suffice, and otherwise by editing its text.

import type { EngineClient } from "../../engine/engine";
import { EngineError, type Description, type Flags, type Pair } from "../../engine/protocol";
import { describeSource, type Source } from "../source";
import { IGNORED_PREFIX, repairSource, REWRITES, withOptions } from "./edits";

/** A file that still fails after this many repairs is reported with its first error. */
const MAX_REPAIR_COUNT = 20;

/** For each of `openOptions`, the value that reproduces the behaviour of version 1. */
const VERSION_1_OPTION_VALUES = {
  symmetrize: true,
  vertices: "named",
  "repeated-edges": "merge",
  unweighted: true,
} as const;

export interface MigratedSource {
  source: Source;
  /** The new index of each vertex by its index in version 1, or `null` if they are equal. */
  newIndices: number[] | null;
}

interface LoadedSource {
  source: Source;
  description: Description;
}

/** Repairs the source until the engine accepts it, or returns the first error. */
async function loadWithRepairs(engine: EngineClient, originalSource: Source): Promise<LoadedSource | EngineError> {
  let source = originalSource;
  let firstError: EngineError | undefined;
  for (let repairCount = 0; ; repairCount++) {
    try {
      return { source, description: await describeSource(engine, source) };
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      firstError ??= error;
      const repairedSource = repairCount < MAX_REPAIR_COUNT ? repairSource(source, error.message) : undefined;
      if (repairedSource === undefined || JSON.stringify(repairedSource) === JSON.stringify(source)) return firstError;
      source = repairedSource;
    }
  }
}

/** Whether a rewrite renamed a point or vertex, by mistaking its name for a column name. */
function hasIgnoredName({ figure }: Description): boolean {
  return figure.kind !== "squares" && figure.names.some((name) => name.includes(IGNORED_PREFIX));
}

/** Leaves out the names, which change no answer. */
function serializeBoard(loadResult: LoadedSource | EngineError): string | undefined {
  if (loadResult instanceof EngineError) return undefined;
  const { figure } = loadResult.description;
  return JSON.stringify(figure.kind === "squares" ? figure : { ...figure, names: figure.names.length });
}

/** Version 1 ignored the direction that a file declares. */
async function loadUndirected(engine: EngineClient, source: Source): Promise<LoadedSource | EngineError> {
  const loadResult = await loadWithRepairs(engine, source);
  if (loadResult instanceof EngineError || !loadResult.description.isDirected || "directed" in source.parseOptions)
    return loadResult;
  return loadWithRepairs(engine, withOptions(loadResult.source, { symmetrize: true }));
}

/** Applies only the rewrites that change the board, so that a file is kept verbatim where it can be. */
async function loadWithRewrites(engine: EngineClient, originalSource: Source): Promise<LoadedSource> {
  let [source, loadResult] = [originalSource, await loadUndirected(engine, originalSource)];
  for (const rewrite of REWRITES) {
    const candidate = rewrite(source);
    if (candidate.text === source.text) continue;
    const candidateResult = await loadUndirected(engine, candidate);
    if (candidateResult instanceof EngineError) {
      // A later rewrite may fix the remaining error.
      if (loadResult instanceof EngineError) source = candidate;
    } else if (
      serializeBoard(candidateResult) !== serializeBoard(loadResult) &&
      !hasIgnoredName(candidateResult.description)
    ) {
      [source, loadResult] = [candidate, candidateResult];
    }
  }
  if (loadResult instanceof EngineError) throw loadResult;
  return loadResult;
}

/** Version 1 ignored a stated number of vertices, so an edge list had no isolated ones. */
async function dropUnnamedVertices(engine: EngineClient, loadResult: LoadedSource): Promise<LoadedSource> {
  if (loadResult.description.figure.kind !== "graph" || "vertices" in loadResult.source.parseOptions) return loadResult;
  const namedResult = await loadWithRepairs(engine, withOptions(loadResult.source, { vertices: "named" }));
  return namedResult instanceof EngineError || serializeBoard(namedResult) === serializeBoard(loadResult)
    ? loadResult
    : namedResult;
}

/** No option drops loops, so the graph becomes an adjacency list without them. */
async function dropLoops(engine: EngineClient, names: string[], links: Pair[]): Promise<LoadedSource> {
  const quotedNames = names.map((name) => (/^[\w.-]+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`));
  const edges = links
    .filter(([from, to]) => from !== to)
    .map(([from, to]) => `${quotedNames[from]},${quotedNames[to]}`);
  const parseOptions: Flags = { "board-format": "adjlist", "skip-lines": "0", symmetrize: true };
  const source: Source = { kind: "graph", text: [...quotedNames, ...edges].join("\n"), parseOptions };
  return { source, description: await describeSource(engine, source) };
}

/** Throws an `EngineError` if no known difference between the versions explains why the file is rejected. */
export async function migrateSource(
  engine: EngineClient,
  originalSource: Source,
  isWalks: boolean,
): Promise<MigratedSource> {
  const { source, description } = await dropUnnamedVertices(engine, await loadWithRewrites(engine, originalSource));
  const { figure, isDirected, openOptions, mentionOrder } = description;
  // Only `walks` counts the self-loops of an undirected graph, and in version 1 it ignored them.
  if (isWalks && !isDirected && figure.kind === "graph" && figure.links.some(([from, to]) => from === to)) {
    const looplessResult = await dropLoops(engine, figure.names, figure.links);
    const looplessOrder = looplessResult.description.mentionOrder;
    const newIndices = mentionOrder?.map((index) => looplessOrder?.[index] ?? index) ?? looplessOrder;
    return { source: looplessResult.source, newIndices };
  }
  const options = Object.fromEntries(openOptions.map((name) => [name, VERSION_1_OPTION_VALUES[name]]));
  return { source: withOptions(source, options), newIndices: mentionOrder };
}
