// The results received so far for one question.

import type { Answer, Call, Failure } from "../engine/protocol";
import type { Question } from "../question/question";

export interface Report {
  question: Question;
  call: Call;
  /** The numeric options as decimal strings. Set once the engine has validated the question. */
  numericOptions?: Record<string, string>;
  answer?: Answer;
  /** The failure of the main request. A failed request for a field below adds to `notes` instead. */
  failure?: Failure;
  notes: string[];
  /** The request in progress, if any. */
  activity?: { label: string; fraction: number | undefined };
  isStopped: boolean;

  /** The slider's maximum. The slider is hidden if this is unset. */
  lastStep?: number;
  /** For each cell, the number of walks that end there at the current step, or of placements that occupy it. */
  counts?: (string | null)[];
  /** `counts` for the walks of one move fewer. */
  previousCounts?: (string | null)[];
  /** The modulus of `counts` and `previousCounts`. Unset if they are too small to be reduced. */
  mapModulus?: string;
  /** The exact number of placements, regardless of the modulus. */
  placementCount?: string;
  /** For each cell, its distance in moves, or `null` if it is blocked or unreachable. */
  distances?: (number | null)[];
  /** A shortest route, a path, or the pieces of a placement. */
  example?: number[];
  /** The bars of the chart. `k` is a number of pieces or of moves. */
  chart?: [k: string, count: string][];
}

/** Returns the slider's position, or `undefined` if there is no slider. */
export function getCurrentStep({ question, lastStep }: Report): number | undefined {
  return lastStep === undefined ? undefined : Math.min(question.step ?? lastStep, lastStep);
}
