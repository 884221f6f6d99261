// The worker's entry point. It receives the compiled module, and then one request at a time.

import { instantiate, type Instance } from "./instance";
import type { Failure } from "./protocol";

/** WebAssembly memory never shrinks, so an instance that exceeds this size is discarded. */
const MAX_IDLE_MEMORY_BYTES = 256 << 20;

let module: WebAssembly.Module;
let instance: Instance | undefined;

function convertTrapToFailure(error: unknown, panicMessage: string | undefined): Failure {
  if (panicMessage !== undefined) {
    return { kind: "broken", message: `the engine failed, which is a bug: ${panicMessage}`, fields: [] };
  }
  return { kind: "too-large", message: `the browser ran out of memory (${String(error)})`, fields: [] };
}

function handleRequest(request: string): void {
  let panicMessage: string | undefined;
  try {
    instance ??= instantiate(module);
    instance.serve(request, (message) => {
      if ("panic" in message) panicMessage = message.panic;
      else postMessage(message);
    });
    if (instance.getMemoryBytes() > MAX_IDLE_MEMORY_BYTES) instance = undefined;
  } catch (error) {
    instance = undefined;
    postMessage({ failure: convertTrapToFailure(error, panicMessage) });
  }
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") handleRequest(data);
  else module = data;
};
