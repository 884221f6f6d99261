// Times kings on 24x24 in the page's worker and on one native thread, in one run. It needs `cargo build --release`.

import { execFileSync } from "node:child_process";
import { expect, type Page } from "@playwright/test";
import { Playground, ROOT, test } from "../tests/playground";

/** The page caches answers, so each run uses a different spelling of the piece. */
const PIECE_SPELLINGS = ["king", "King", "KING", "kinG", "kINg"];

/** Simulates the idle time before a user's first count, during which the engine warms up. */
const IDLE_DELAY_MS = 2000;

/** Records the worker's time for each count of all placements. */
function instrumentWorkers() {
  const durationsMs: number[] = [];
  Object.assign(window, { durationsMs });
  window.Worker = class extends Worker {
    override postMessage(request: unknown) {
      const startTime = performance.now();
      const recordDuration = ({ data }: MessageEvent<object>) => {
        if (!("result" in data)) return;
        durationsMs.push(performance.now() - startTime);
        this.removeEventListener("message", recordDuration);
      };
      const isTotalCountRequest =
        typeof request === "string" && /^\{"op":"answer".*\[24,24\].*\{"total":true\}/.test(request);
      if (isTotalCountRequest) this.addEventListener("message", recordDuration);
      super.postMessage(request);
    }
  };
}

async function measurePageDurationsMs(page: Page, expectedCount: string) {
  await page.addInitScript(instrumentWorkers);
  await new Playground(page).open();
  await page.waitForTimeout(IDLE_DELAY_MS);
  for (const [index, piece] of PIECE_SPELLINGS.entries()) {
    await page.goto(`./#v=2&verb=place&piece=${piece}&size=24x24`);
    await expect.poll(() => page.evaluate<number[]>("durationsMs"), { intervals: [500] }).toHaveLength(index + 1);
    await expect(page.locator("#value")).toHaveText(expectedCount);
    await page.locator("#stop").click();
    await page.waitForTimeout(500);
  }
  return page.evaluate<number[]>("durationsMs");
}

test("kings on 24x24", async ({ page }) => {
  const nativeRuns = PIECE_SPELLINGS.map(() => {
    const startTime = performance.now();
    const args = "place king 24 --total --threads 1".split(" ");
    const count = execFileSync(`${ROOT}/target/release/boardcount`, args, { encoding: "utf8" }).trim();
    return { count, durationMs: performance.now() - startTime };
  });
  const nativeDurationMs = Math.min(...nativeRuns.map(({ durationMs }) => durationMs));
  const [firstDurationMs = 0, ...laterDurationsMs] = await measurePageDurationsMs(page, nativeRuns[0]?.count ?? "");
  console.log(`one native thread: ${nativeDurationMs.toFixed(0)} ms`);
  for (const [name, durationMs] of Object.entries({ first: firstDurationMs, later: Math.min(...laterDurationsMs) })) {
    const slowdown = durationMs / nativeDurationMs;
    console.log(`the page, ${name}: ${durationMs.toFixed(0)} ms, ${slowdown.toFixed(1)} times as long`);
  }
});
