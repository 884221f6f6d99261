// The built engine in this process, for tests that need no browser.

import { readdirSync, readFileSync } from "node:fs";
import type { EngineClient } from "../src/engine/engine";
import { instantiate } from "../src/engine/instance";
import { EngineError, type Reply } from "../src/engine/protocol";
import { ROOT } from "./playground";

const assetDirectory = `${ROOT}/web/dist/assets`;
const wasmFileName = readdirSync(assetDirectory).find((name) => name.endsWith(".wasm")) ?? "";
const instance = instantiate(new WebAssembly.Module(readFileSync(`${assetDirectory}/${wasmFileName}`)));

export function sendRequest(request: object): Reply {
  const messages: unknown[] = [];
  instance.serve(JSON.stringify(request), (message) => messages.push(message));
  return messages.at(-1) as Reply;
}

export const engine: EngineClient = {
  sendRequest(op, args) {
    const reply = sendRequest({ op, ...args });
    return "failure" in reply ? Promise.reject(new EngineError(reply.failure)) : Promise.resolve(reply.result as never);
  },
};
