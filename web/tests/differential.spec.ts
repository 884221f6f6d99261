// Differential tests of the WebAssembly engine, whose `usize` has 32 bits, against the generated command and Python.

import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import type { Answer, Call, Flags, Reply } from "../src/engine/protocol";
import { createEmptyGrid, type Board } from "../src/question/board";
import { buildMainCall } from "../src/question/calls";
import { formatCommand, formatPython } from "../src/question/code";
import { DEFAULTS, isOpen, VERBS, type Question } from "../src/question/question";
import { sendRequest } from "./engine";
import { readExample, runShell } from "./playground";

function sendCall(op: string, question: Call): Reply {
  return sendRequest({ op, question, skip: 0 });
}

function getResult(op: string, call: Call): unknown {
  const reply = sendCall(op, call);
  if ("failure" in reply) throw new Error(`${formatCommand(call)}\n${reply.failure.message}`);
  return reply.result;
}

/** Formats the answer as the command does, except for the padding that aligns a map. */
function formatAnswer(call: Call): string {
  const { count, counts, map, moves } = getResult("answer", call) as Answer;
  return count ?? (counts?.flat() ?? map?.map((cell) => cell ?? "#"))?.join(" ") ?? String(moves ?? "unreachable");
}

const PETERSEN_BOARD: Board = {
  kind: "imported",
  text: readExample("petersen.col"),
  parseOptions: {},
  figure: { kind: "graph", names: Array.from({ length: 10 }, (_, vertex) => String(vertex + 1)), links: [] },
};

function generateRandomQuestions(count: number): Question[] {
  let randomState = 1;
  const randomBelow = (limit: number) => (randomState = (randomState * 48271) % 2147483647) % limit;
  const randomChoice = <T>(...choices: T[]) => choices[randomBelow(choices.length)] as T;
  return Array.from({ length: count }, () => {
    const verb = randomChoice(...VERBS);
    const piece = randomChoice("king", "knight", "wazir", "queen", "pawn", "hex-wazir", "diamond:2", "pipes", "graph");
    const maxSide = verb === "paths" ? 4 : verb === "place" ? 7 : 40;
    const grid = createEmptyGrid(1 + randomBelow(maxSide), 1 + randomBelow(maxSide));
    const wallPercentage = randomChoice(0, 10, 40);
    grid.walls = grid.walls.map((_, cell) => Number(cell > 0 && randomBelow(100) < wallPercentage));
    grid.pipes = grid.pipes.map((_, cell) => (cell === 0 ? 15 : randomChoice(15, 15, randomBelow(16))));
    const question = { ...DEFAULTS, verb, piece, board: piece === "graph" ? PETERSEN_BOARD : grid };
    const lastCell = piece === "graph" ? 9 : grid.walls.length - 1;
    const randomEndpoints = () => randomChoice([0], [0, lastCell]).filter((cell) => isOpen(question, cell));
    const to = randomChoice([], [], randomEndpoints());
    return {
      ...question,
      edges: randomChoice("flat", "flat", "cylinder", "torus"),
      from: verb === "reach" ? randomEndpoints() : randomChoice([], randomEndpoints()),
      to,
      occupied: randomChoice([], [], [0]),
      moves: verb === "walks" ? randomChoice("0", "7", "60", to.length > 0 ? "min" : "1") : randomChoice("", "", "5"),
      k: randomChoice("", "3", "max", "min+1"),
      mod: randomChoice("", "", "1e9+7", "2^32", "2^63-25"),
      rule: randomChoice("independent", "independent", "maximal", "dominating", "total-dominating"),
      stay: randomChoice(true, false),
      closed: randomChoice(true, false),
      tour: randomChoice(true, false, false),
    };
  });
}

test("random questions match the output of their command", () => {
  for (const call of generateRandomQuestions(300).map(buildMainCall))
    expect(formatAnswer(call), formatCommand(call)).toBe(runShell(formatCommand(call)));
});

test("random questions match the output of their Python code", () => {
  const questions = generateRandomQuestions(100);
  const scripts = questions.map((question) => {
    const call = buildMainCall(question);
    return formatPython(call, getResult("check", call) as Record<string, string>, question.board.kind === "grid");
  });
  const output = execFileSync("python3", ["-W", "ignore"], { input: scripts.join("\n"), encoding: "utf8" });
  const lines = output.replaceAll("None", "unreachable").trim().split("\n");
  expect(lines).toEqual(questions.map((question) => formatAnswer(buildMainCall(question))));
});

const PARSE_OPTION_CASES: [text: string, reading: Flags, expected: string][] = [
  ["a -> b\nb -> c", { symmetrize: true }, "6"],
  ["from,to\n1,2\n2,4", { vertices: "Named" }, "6"],
  ["from,to\n1,2\n2,4", { vertices: "-1..+04", "repeated-edges": "merge" }, "6"],
  ["a b\na b", { "repeated-edges": "keep", unweighted: true }, "8"],
  ["p q\na b\nb c", { "skip-lines": "0" }, "8"],
  ["TYPE: HCP\nDIMENSION: 2\nEDGE_DATA_SECTION\n1 2\n-1", { "board-format": "tsplib" }, "2"],
];

for (const [board, reading, expected] of PARSE_OPTION_CASES) {
  test(`the command and the Python code express ${JSON.stringify(reading)}`, () => {
    const walksCall: Call = { verb: "walks", piece: "graph", board, reading, options: { moves: "2", from: "any" } };
    const script = formatPython(walksCall, getResult("check", walksCall) as Record<string, string>, false);
    const output = execFileSync("python3", { input: script, encoding: "utf8" }).trim();
    expect([formatAnswer(walksCall), runShell(formatCommand(walksCall)), output]).toEqual([
      expected,
      expected,
      expected,
    ]);
  });
}

test("a range of vertices includes its end in Python", () => {
  const placeCall: Call = {
    verb: "place",
    piece: "graph",
    board: "1 2",
    reading: { vertices: "1..4" },
    options: { k: "1" },
  };
  expect(execFileSync("python3", { input: formatPython(placeCall, { k: "1" }, false), encoding: "utf8" }).trim()).toBe(
    "4",
  );
});

function buildSquareCall(verb: Call["verb"], piece: string, side: number, options: Flags, reading: Flags = {}): Call {
  return { verb, piece, board: [side, side], reading, options };
}

const CALLS_BEYOND_32_BITS = [
  buildSquareCall("place", "king", 24, { total: true }),
  buildSquareCall("place", "king", 18, {}),
  buildSquareCall("place", "knight", 11, { top: "3" }),
  buildSquareCall("place", "king", 12, { k: "max", map: true }),
  buildSquareCall("place", "king", 300, { k: "2", map: true }),
  buildSquareCall("place", "wazir", 12, { total: true }, { torus: true }),
  buildSquareCall("place", "wazir", 10, { total: true, rule: "dominating" }),
  buildSquareCall("place", "queen", 13, { k: "13" }),
  buildSquareCall("place", "queen", 5000, { k: "3" }),
  buildSquareCall("place", "knight", 1e6, { k: "4" }),
  buildSquareCall("place", "king", 8, { k: "2^32+2" }),
  buildSquareCall("walks", "knight", 8, { from: "0,0", moves: "2^32+3", mod: "2^63-25" }),
  buildSquareCall("walks", "diamond:9", 100, { from: "any", moves: "100", stay: true }),
  buildSquareCall("walks", "rook+rider:65536,65537", 140_000, { from: "0,0", moves: "2" }),
  buildSquareCall("reach", "knight", 8, { from: "0,0", moves: "2^32+1" }),
  buildSquareCall("reach", "queen", 1e9, { from: "0,0", to: "5,7" }),
  buildSquareCall("paths", "wazir", 12, { from: "0,0", to: "11,11" }),
  buildSquareCall("paths", "king", 6, { closed: true, "by-moves": true }),
];

for (const call of CALLS_BEYOND_32_BITS) {
  test(`beyond 32 bits: ${formatCommand(call)}`, () => {
    expect(formatAnswer(call)).toBe(runShell(formatCommand(call)).replace(/\s+/g, " "));
  });
}

test("a board that 32 bits cannot hold is refused, and does not trap", () => {
  const oversizedCall = buildSquareCall("place", "king", 40_000, { k: "1" }, { wall: ["0,0"] });
  expect(sendCall("answer", oversizedCall)).toMatchObject({ failure: { kind: "too-large" } });
});
