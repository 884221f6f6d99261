// Formats a call as a shell command or as Python code. User text is always quoted.

import type { Call, Flags } from "../engine/protocol";
import { isMark } from "./question";

const PYTHON_KEYWORD_BY_OPTION: Record<string, string> = { from: "start", "board-format": "format" };

function quoteShellWord(text: string): string {
  return /^[\w.,:+=/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function formatShellFlags(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([name, optionValue]) => {
    const flag = name.length === 1 ? `-${name}` : `--${name}`;
    if (optionValue === true) return [flag];
    return [optionValue].flat().map((value) => flag + (value.startsWith("-") ? "=" : " ") + quoteShellWord(value));
  });
}

/** Formats the command with `board` as its board argument, without the board's contents. */
export function formatCommandLine({ verb, piece, options, reading }: Call, board: string): string {
  return ["boardcount", verb, quoteShellWord(piece), board, ...formatShellFlags({ ...options, ...reading })].join(" ");
}

export function formatCommand(call: Call): string {
  if (typeof call.board !== "string") return formatCommandLine(call, call.board.join("x"));
  let delimiter = "BOARD";
  while (call.board.includes(delimiter)) delimiter += "_";
  return `${formatCommandLine(call, "-")} <<'${delimiter}'\n${call.board.replace(/\n?$/, "\n")}${delimiter}`;
}

/** `numericOptions` holds the numeric options as decimal strings. If `isGrid`, marks are squares instead of names. */
export function formatPython(call: Call, numericOptions: Record<string, string>, isGrid: boolean): string {
  const formatArgument = ([name, optionValue]: [string, Flags[string]]): string => {
    const formatValue = (text: string): string =>
      isGrid && isMark(name) && text !== "any" ? `(${text.replace(",", ", ")})` : JSON.stringify(text);
    const values = optionValue === true ? ["True"] : [optionValue].flat().map(formatValue);
    const isList = values.length > 1 || name === "occupied";
    const literal = name === "vertices" ? formatPythonVertices(String(optionValue)) : numericOptions[name];
    const value = literal ?? (isList ? `[${values.join(", ")}]` : values.join());
    return `${PYTHON_KEYWORD_BY_OPTION[name] ?? name.replaceAll("-", "_")}=${value}`;
  };
  const source = formatPythonBoard(call.board, isGrid);
  const parseOptions = Object.entries(call.reading).map(formatArgument);
  const board = parseOptions.length > 0 ? `boardcount.Board(${[source, ...parseOptions].join(", ")})` : source;
  const callArguments = [JSON.stringify(call.piece), "board", ...Object.entries(call.options).map(formatArgument)];
  return `import boardcount\n\nboard = ${board}\nprint(boardcount.${call.verb}(${callArguments.join(", ")}))`;
}

/** `text` is `named` or `A..B`, in any spelling that the engine accepts. A `range` excludes its end. */
function formatPythonVertices(text: string): string {
  const [, first, last] = /^([+-]?\d+)\.\.([+-]?\d+)$/.exec(text) ?? [];
  return first && last ? `range(${BigInt(first)}, ${BigInt(last) + 1n})` : JSON.stringify(text.toLowerCase());
}

function formatPythonBoard(board: Call["board"], isGrid: boolean): string {
  if (typeof board !== "string") return `(${board.join(", ")})`;
  const lines = board.replace(/\n$/, "").split("\n");
  if (isGrid) return `[\n${lines.map((line) => `    ${JSON.stringify(line)},\n`).join("")}]`;
  return `(\n${lines.map((line) => `    ${JSON.stringify(line + "\n")}\n`).join("")})`;
}
