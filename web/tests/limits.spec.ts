import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { ROOT, test } from "./playground";

const LONG_COUNT_URL = "./#v=2&verb=place&piece=queen&k=18&size=18x18";

test("a long count shows progress, keeps the page responsive, and can be cancelled", async ({ app, page }) => {
  await page.goto(LONG_COUNT_URL);
  await expect(page.locator("#progress")).toHaveAttribute("value", /^0\./);
  await app.hoverSquare(0, 0);
  await expect(page.locator("#readout")).toContainText("attacks 51 squares");
  const workers = page.workers();
  await page.locator("#stop").click();
  await expect(page.locator("#trouble-title")).toHaveText("Stopped");
  await expect.poll(() => workers.filter((worker) => !page.workers().includes(worker)).length).toBe(1);
  await page.locator("#resume").click();
  await expect(page.locator("#stop")).toBeVisible();
  await page.locator("#kings").click();
  await app.expectAnswer("17143061738");
});

test("a count that needs too much memory is refused with its command, and one tour is still drawn", async ({
  app,
  page,
}) => {
  await app.open("verb=paths&closed=1&tour=1&size=8x8");
  await expect(page.locator("#trouble")).toContainText("of memory");
  await expect(page.locator("#refusal-command")).toHaveText("boardcount paths knight 8x8 --closed --tour");
  await expect(page.locator("#step-name")).toHaveText("64 moves");
});

test("a count that would take too long is refused with its command", async ({ app, page }) => {
  await app.open("verb=place&piece=queen&k=21&size=21x21");
  await expect(page.locator("#trouble")).toContainText("too long");
  await expect(page.locator("#refusal-command")).toHaveText("boardcount place queen 21x21 -k 21");
});

test("a board that is too large to draw is refused with its command", async ({ app, page }) => {
  await app.open("verb=place&piece=king&k=2&size=3x3");
  await page.locator("#rows").fill("1000");
  await page.locator("#rows").blur();
  await expect(page.locator("#size-message")).toContainText("boardcount place king 1000x3 -k 2");
  await app.pasteInput("kings", "100000 2");
  await expect(page.locator("#paste-message")).toContainText("boardcount judge kings FILE");
});

test("bad input gets the engine's message beside its field, and the board is preserved", async ({ app, page }) => {
  await app.open();
  const expectedImage = await app.captureBoard();
  const invalidInputs = [
    ["piece", "knigth", "'knight'"],
    ["moves", "-1", "non-negative integer"],
    ["moves", "", "must be given"],
    ["mod", "0", "1"],
  ] as const;
  for (const [id, text, expectedMessage] of invalidInputs) {
    const field = page.locator(`#${id}`);
    const validText = await field.inputValue();
    await field.fill(text);
    await expect(page.locator(`#${id}-message`)).toContainText(expectedMessage);
    await expect(field).toHaveAttribute("aria-invalid", "true");
    await expect(page.locator("#value")).toBeEmpty();
    await field.fill(validText);
    await app.expectAnswer("955");
    expect(await app.captureBoard()).toBe(expectedImage);
  }
});

test("the whole page is under 2 MB, compressed", () => {
  const files = readdirSync(`${ROOT}/web/dist`, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const compressedByteCounts = files.map((file) => gzipSync(readFileSync(`${file.parentPath}/${file.name}`)).length);
  expect(compressedByteCounts.reduce((sum, size) => sum + size)).toBeLessThan(2e6);
});
