// A browser compiles each WebAssembly function at its first call, and again once it is hot. That adds about 100 ms to
// the first question, so a small request of each kind runs while the page is idle.

import type { Engine } from "./engine";
import type { Call } from "./protocol";

const WARM_UP_CALLS: Omit<Call, "reading">[] = [
  { verb: "place", piece: "wazir", board: [18, 18], options: { total: true } },
  { verb: "place", piece: "knight", board: [10, 10], options: { total: true } },
  { verb: "paths", piece: "wazir", board: [8, 8], options: { closed: true } },
  { verb: "reach", piece: "king", board: [20, 20], options: { from: "0,0", map: true } },
  { verb: "walks", piece: "king", board: [20, 20], options: { from: "0,0", moves: "20", map: true } },
];

/** Sends one request at a time, so that a user's request waits for at most one. */
export async function warmUpEngine(engine: Engine): Promise<void> {
  for (const call of WARM_UP_CALLS) await engine.sendRequest("answer", { question: { ...call, reading: {} } });
}
