// One instance of the WebAssembly module, with the two functions that it imports.

import type { Message } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  serve(length: number): void;
}

export interface Instance {
  /** Blocks until the last message, which is a reply. It throws if the module traps. */
  serve(request: string, onMessage: (message: Message) => void): void;
  getMemoryBytes(): number;
}

export function instantiate(module: WebAssembly.Module): Instance {
  let requestBytes = new Uint8Array();
  let listener: (message: Message) => void;
  // An address past 2 GiB arrives as a negative number.
  const getMemoryView = (address: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const workerImports = {
    take_request: (address: number, length: number) => getMemoryView(address, length).set(requestBytes),
    give_message: (address: number, length: number) =>
      listener(JSON.parse(new TextDecoder().decode(getMemoryView(address, length))) as Message),
  };
  const exports = new WebAssembly.Instance(module, { worker: workerImports }).exports as unknown as Exports;
  return {
    serve(request, onMessage) {
      requestBytes = new TextEncoder().encode(request);
      listener = onMessage;
      exports.serve(requestBytes.length);
    },
    getMemoryBytes: () => exports.memory.buffer.byteLength,
  };
}
