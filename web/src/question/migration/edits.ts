// The differences between the parser of version 1 and the current one, each with the edit that compensates for it.

import type { Flags } from "../../engine/protocol";
import type { Source } from "../source";

/** The prefix added to the name of a column that version 1 ignored. */
export const IGNORED_PREFIX = "ignored_";

const PRESENCE_COLUMN_PATTERN =
  "(?:is_)?(?:filled|occupied|active|present|enabled|masked|mask|fill|occupancy|vacant|empty|inactive|disabled|deleted" +
  "|connected|linked|adjacent|exists|valid|included?|excluded?|keep|used|selected)";

export function withOptions(source: Source, options: Flags): Source {
  return { ...source, parseOptions: { ...source.parseOptions, ...options } };
}

function replaceText(source: Source, pattern: RegExp, replacement: string): Source {
  return { ...source, text: source.text.replace(pattern, replacement) };
}

/** Like `replaceText`, in each of the lines from index `start` up to `end`. */
function replaceInLines(source: Source, start: number, end: number, pattern: RegExp, replacement: string): Source {
  const lines = source.text.split("\n");
  const editedLines = lines.map((line, index) =>
    index >= start && index < end ? line.replace(pattern, replacement) : line,
  );
  return { ...source, text: editedLines.join("\n") };
}

/** `namePattern` is the source of a regular expression. */
function ignoreColumns(source: Source, namePattern: string): Source {
  return replaceText(source, new RegExp(`(?<![\\w-])(?:${namePattern})(?![\\w-])`, "gi"), `${IGNORED_PREFIX}$&`);
}

/** The first two groups are the text before the number of edges, and that number. */
function findDimacsHeader({ text, parseOptions }: Source): RegExpExecArray | null {
  const format = parseOptions["board-format"];
  if (format !== undefined && format !== "dimacs") return null;
  const bareHeader = format === undefined ? null : /^(\d+[ \t]+)(\d+)[ \t]*$/m.exec(text);
  return /^(p[ \t]+\w+[ \t]+\d+[ \t]+)(\d+)[ \t]*$/im.exec(text) ?? bareHeader;
}

/** Under `directed`, version 1 made one arc of each row, whatever the file said of its direction. */
function removeUndirectedMarkers(source: Source): Source {
  if (!("directed" in source.parseOptions) || source.parseOptions["board-format"] === "adjlist") return source;
  if (findDimacsHeader(source) !== null) return replaceText(source, /^e(?=\s)/gim, "a");
  const withArrows = replaceText(source, /^([^#%\n]*?[^\s,;][ \t,;]+)--?(?=[ \t,;]+\S)/gm, "$1->");
  return replaceText(withArrows, /^[ \t]*[#%]+[ \t]*(?:sym\b|undirected\b|directed\W+(?:false|no|0)\b).*/gim, "");
}

/** Version 1 read every edge of a DIMACS file, even beyond the number in its header. */
function correctEdgeCount(source: Source): Source {
  const header = findDimacsHeader(source);
  if (header === null) return source;
  const body = source.text.slice(header.index + header[0].length);
  const edgeCount = body.match(/^[ \t]*(?:[ea][ \t]+)?\d+[ \t]+\d/gim)?.length ?? 0;
  if (edgeCount <= Number(header[2])) return source;
  return { ...source, text: `${source.text.slice(0, header.index)}${header[1]}${edgeCount}${body}` };
}

/** Edits for text that meant nothing special to version 1, and that may now change the board without an error. */
export const REWRITES: ((source: Source) => Source)[] = [
  (source) => ignoreColumns(source, PRESENCE_COLUMN_PATTERN),
  (source) => (source.kind === "graph" ? ignoreColumns(source, "filling") : source),
  (source) => (source.kind === "graph" ? ignoreColumns(source, "type|direction") : source),
  (source) => replaceText(source, /^[ \t]*%+[ \t]*bip\b.*(?:\n%[ \t\d]+$)?/im, "%"),
  // Version 1 parsed these words as vertex names, not as a header.
  (source) => (source.kind === "graph" ? replaceText(source, /\b(?:origin|destination)\b/gi, "$&_") : source),
  removeUndirectedMarkers,
  correctEdgeCount,
];

/** Version 1 skipped a first row of words above rows of numbers, and read any other as data. */
function wasTitle({ text, parseOptions }: Source, lineIndex: number): boolean {
  const rows = text
    .split("\n")
    .slice(lineIndex)
    .filter((line) => /^\s*[^\s#%]/.test(line));
  const countNumbers = (row = ""): number => {
    const fields = row
      .replace(/["()]/g, "")
      .split(/[\s,;]+/)
      .filter((field) => /[\p{L}\d]/u.test(field));
    return fields.slice(0, 2).filter((field) => Number.isFinite(Number(field))).length;
  };
  const areOthersNumbers = countNumbers(rows[1]) === 2 && countNumbers(rows.at(-1)) === 2;
  return parseOptions["board-format"] !== "adjlist" && countNumbers(rows[0]) === 0 && areOthersNumbers;
}

/** Makes the row at `index` like those above it: with no empty row between, and with a label of the same kind. */
function joinLastRow(source: Source, index: number): Source {
  const lines = source.text.split("\n");
  const previousLine = lines[index - 1] ?? "";
  if (!/[\p{L}\d]/u.test(previousLine)) return { ...source, text: lines.toSpliced(index - 1, 1).join("\n") };
  const isNumbered = source.kind === "points" && /^\W*\d/.test(previousLine);
  return replaceInLines(source, index, index + 1, /\p{L}[^,;\s"]*/u, isNumbered ? "0" : "$&_");
}

/** `index` is the 0-based index of the line that the error message names. */
type Repair = (source: Source, index: number, match: RegExpExecArray) => Source;

/** Each repair is keyed by the pattern of an error that version 1 did not raise. */
const REPAIRS: [RegExp, Repair][] = [
  [
    /--skip-lines \d+ to skip it/,
    (source, index) => withOptions(source, { "skip-lines": String(index + Number(wasTitle(source, index))) }),
  ],
  [
    /is unlike the edges below it|stands above a whole/,
    (source, index) => withOptions(source, { "skip-lines": String(index + 1) }),
  ],
  [
    /or a contest's sizes|the first column counts up|reads as an edge list, but/,
    (source) => withOptions(source, { "board-format": "edges" }),
  ],
  [/--vertices named|has comments but no edges/, (source) => withOptions(source, { vertices: "named" })],
  [
    /may be numbered from 0 or from 1; give --vertices (\S+)/,
    (source, _, [, range = ""]) => withOptions(source, { vertices: range }),
  ],
  [/'([\w ]+)[^']*' may be a third coordinate/, (source, _, [, name = ""]) => ignoreColumns(source, name.trim())],
  [
    /rows were left out|edges are promised but/,
    (source, index) => replaceInLines(source, index, index + 1, /^\s*[#%].*/, ""),
  ],
  [/may be a comment or a row/, (source, index) => replaceInLines(source, index, Infinity, /^\s*#(?=\S)/, "$& ")],
  [/or a summary or a remark/, joinLastRow],
  [
    /other rows give a direction/,
    (source, index) => replaceInLines(source, index, Infinity, /^(\s*[^\s#%]\S*)\s+(\S+\s*)$/, "$1 -> $2"),
  ],
];

/** Returns `undefined` if the error in `message` has no repair. */
export function repairSource(source: Source, message: string): Source | undefined {
  // A second line of `message` reports the error from parsing the file as another format.
  const cause = message.split("\n", 1).join();
  const index = Number(/^line (\d+)/.exec(cause)?.[1] ?? 1) - 1;
  for (const [pattern, repair] of REPAIRS) {
    const match = pattern.exec(cause);
    if (match !== null) return repair(source, index, match);
  }
  return undefined;
}
