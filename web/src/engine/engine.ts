// The page's client for the engine: a queue of cancellable requests, which run in one worker.

import { EngineError, type Message, type Operations, type Reply } from "./protocol";
import EngineWorker from "./worker?worker&inline";

/** A cancelled request gets this long to finish, because a new worker costs more than a small count. */
const CANCEL_GRACE_MS = 60;

/** The size of the LRU cache. Dragging a slider repeats the same few requests. */
const CACHE_CAPACITY = 24;

export interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: (fraction: number) => void;
  onNote?: (note: string) => void;
}

interface Outcome {
  reply: Reply;
  notes: string[];
}

/** What a caller needs of the engine, whether or not it runs in a worker. */
export type EngineClient = Pick<Engine, "sendRequest">;

export class Engine {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly cache = new Map<string, Outcome>();

  constructor(private readonly module: WebAssembly.Module) {}

  /** Throws an `EngineError`, or the abort reason of `options.signal`. */
  async sendRequest<Op extends keyof Operations>(
    op: Op,
    args: Operations[Op][0],
    options: RequestOptions = {},
  ): Promise<Operations[Op][1]> {
    const request = JSON.stringify({ op, ...args }, replaceLoneSurrogates);
    const outcome = this.cache.get(request) ?? (await this.enqueueRequest(request, options));
    if (outcome !== undefined) this.cacheOutcome(request, outcome);
    options.signal?.throwIfAborted();
    if (outcome === undefined) throw new Error("the request has no outcome, but was not cancelled");
    outcome.notes.forEach((note) => options.onNote?.(note));
    if ("failure" in outcome.reply) throw new EngineError(outcome.reply.failure);
    return outcome.reply.result as Operations[Op][1];
  }

  private cacheOutcome(request: string, outcome: Outcome): void {
    this.cache.delete(request);
    this.cache.set(request, outcome);
    for (const evictedKey of [...this.cache.keys()].slice(0, -CACHE_CAPACITY)) this.cache.delete(evictedKey);
  }

  private enqueueRequest(request: string, options: RequestOptions): Promise<Outcome | undefined> {
    const pendingOutcome = this.queue.then(() =>
      options.signal?.aborted ? undefined : this.runInWorker(request, options),
    );
    this.queue = pendingOutcome;
    return pendingOutcome;
  }

  private runInWorker(request: string, { signal, onProgress }: RequestOptions): Promise<Outcome | undefined> {
    const worker = (this.worker ??= this.startWorker());
    const notes: string[] = [];
    let terminationTimerId: number | undefined;
    return new Promise((resolve) => {
      const resolveOutcome = (reply: Reply | undefined): void => {
        clearTimeout(terminationTimerId);
        signal?.removeEventListener("abort", scheduleTermination);
        resolve(reply && { reply, notes });
      };
      const terminateWorker = (reply?: Reply): void => {
        worker.terminate();
        worker.onmessage = null;
        this.worker = undefined;
        resolveOutcome(reply);
      };
      const scheduleTermination = (): void => {
        terminationTimerId = window.setTimeout(terminateWorker, CANCEL_GRACE_MS);
      };
      signal?.addEventListener("abort", scheduleTermination);
      worker.onerror = () =>
        terminateWorker({
          failure: { kind: "broken", message: "the Web Worker failed to run; reload the page", fields: [] },
        });
      worker.onmessage = ({ data }: MessageEvent<Message>) => {
        if ("progress" in data) onProgress?.(data.progress);
        else if ("note" in data) notes.push(data.note);
        else if (!("panic" in data)) resolveOutcome(data);
      };
      worker.postMessage(request);
    });
  }

  private startWorker(): Worker {
    const worker = new EngineWorker();
    worker.postMessage(this.module);
    return worker;
  }
}

/** Rust's strings cannot hold a lone surrogate. */
function replaceLoneSurrogates(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
