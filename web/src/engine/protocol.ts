// The wire format of crates/boardcount-web. Counts are decimal strings, and a cell is a square's row-major index.

export type Verb = "walks" | "reach" | "place" | "paths";
export type Problem = "fairy-chess" | "fugitive" | "kings";

/** Options, keyed by command-line flag name. */
export type Flags = Record<string, true | string | string[]>;

/** The equivalent of one command invocation. `board` is a size, or the contents of a file. */
export interface Call {
  verb: Verb;
  piece: string;
  board: [rows: number, cols: number] | string;
  /** The options that determine how `board` is parsed, and whether its edges wrap. */
  reading: Flags;
  options: Flags;
}

export type Pair = [number, number];

/** A board that is not a grid. `links` holds pairs of indices into `names`. */
export type Scatter =
  { kind: "points"; names: string[]; points: Pair[] } | { kind: "graph"; names: string[]; links: Pair[] };

/** A parsed board. `starts` and `goals` are cells. */
export interface Description {
  /** `sides` holds the bit flags of each cell's open sides, which are 0 for a wall. */
  figure: { kind: "squares"; size: Pair; sides: number[] } | Scatter;
  starts: number[];
  goals: number[];
  /** Notes on the text that the parser skipped. */
  notes: string[];
  isDirected: boolean;
  /** The parsing options that some question about this board would need. */
  openOptions: ("symmetrize" | "vertices" | "repeated-edges" | "unweighted")[];
  /** An edge list's vertex indices in the order of their first mention, or `null` if that is their own order. */
  mentionOrder: number[] | null;
}

export interface Diagram {
  /** Offsets as [rows down, columns right]. */
  moves: Pair[];
  captures: Pair[];
  isHexagonal: boolean;
}

/** The cells that a piece on one square moves to, attacks, and can come from. */
export interface Neighbours {
  moves: number[];
  captures: number[];
  sources: number[];
}

/** Only the fields that apply to the question are set. In a map, `null` means blocked or unreachable. */
export interface Answer {
  count?: string | null;
  k?: string | null;
  counts?: [k: string, count: string][];
  moves?: number | null;
  path?: number[] | null;
  map?: (string | null)[];
  placements?: string | null;
  distances?: (number | null)[];
}

/** Each operation's arguments and result. */
export interface Operations {
  pieces: [object, [name: string, definition: string][]];
  piece: [{ piece: string }, Diagram];
  board: [{ question: Call }, Description];
  contest: [
    { problem: Problem; text: string; case: number },
    { cases: number; piece: string; number: string; board: Description },
  ];
  neighbours: [{ question: Call; square: string }, Neighbours];
  check: [{ question: Call }, Record<string, string>];
  answer: [{ question: Call }, Answer];
  example: [{ question: Call; skip: number }, number[] | null];
}

export interface Failure {
  kind: "invalid" | "too-large" | "broken";
  message: string;
  /** The names of the options that caused the failure, or `piece`. */
  fields: string[];
}

export type Reply = { result: unknown } | { failure: Failure };
export type Message = Reply | { progress: number } | { note: string } | { panic: string };

/** Wraps a `Failure` as an exception. */
export class EngineError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}
