// The page object and the fixture for browser tests.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";

export const ROOT = resolve(import.meta.dirname, "../..");

/** The board's margins, as in src/board/geometry.ts. */
const AXIS_MARGIN_PX = 22;
const END_MARGIN_PX = 2;

/** Runs a script with the command that `cargo test` built. */
export function runShell(script: string): string {
  const env = { ...process.env, PATH: `${ROOT}/target/debug${delimiter}${process.env.PATH ?? ""}` };
  return execFileSync("sh", { input: script, env, cwd: ROOT, encoding: "utf8", stdio: "pipe" }).trim();
}

export function readExample(name: string): string {
  return readFileSync(`${ROOT}/examples/${name}`, "utf8");
}

export class Playground {
  constructor(readonly page: Page) {}

  async open(fields = "", version = 2) {
    await this.page.goto(fields === "" ? "./" : `./#v=${version}&${fields}`);
    await this.waitUntilIdle();
  }

  /** Waits until the engine is idle and the board is painted. */
  async waitUntilIdle() {
    await expect(this.page.locator("#answer")).toHaveAttribute("aria-busy", "false");
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  async expectAnswer(expected: string) {
    await expect(this.page.locator("#value")).toHaveText(expected);
    await this.waitUntilIdle();
  }

  async getText(id: string) {
    return (await this.page.locator(`#${id}`).textContent()) ?? "";
  }

  /** Asserts that the displayed command prints the displayed answer. */
  async expectAnswerMatchesCommand() {
    await this.waitUntilIdle();
    expect(await this.getText("value")).toBe(runShell(await this.getText("code")));
  }

  async selectRadio(name: string) {
    await this.page.getByRole("radio", { name, exact: true }).check();
    await this.waitUntilIdle();
  }

  async getSquareCentre(row: number, col: number) {
    const box = await this.page.locator("#board").boundingBox();
    if (box === null) throw new Error("the board is hidden");
    const colCount = Number(await this.page.locator("#cols").inputValue());
    const cellWidth = (box.width - AXIS_MARGIN_PX - END_MARGIN_PX) / colCount;
    return [
      box.x + AXIS_MARGIN_PX + (col + 0.5) * cellWidth,
      box.y + AXIS_MARGIN_PX + (row + 0.5) * cellWidth,
    ] as const;
  }

  async hoverSquare(row: number, col: number) {
    await this.page.mouse.move(...(await this.getSquareCentre(row, col)));
  }

  /** A single square is a click. */
  async dragAcross(...squares: [number, number][]) {
    for (const [index, square] of squares.entries()) {
      await this.hoverSquare(...square);
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
    await this.waitUntilIdle();
  }

  async pasteInput(kind: string, text: string) {
    if (!(await this.page.locator("#paste").isVisible())) await this.page.locator("#open-paste").click();
    await this.page.locator("#paste-kind").selectOption(kind);
    await this.page.locator("#paste-text").fill(text);
    await this.page.locator("#paste-read").click();
  }

  async captureBoard() {
    await this.waitUntilIdle();
    return this.page.locator("#picture").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }
}

/** Every test also fails on an error in the page, and on a request for anything but the page's own files. */
export const test = base.extend<{ app: Playground }>({
  app: async ({ page, baseURL }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("request", (request) => {
      const url = request.url().replace(/^blob:/, "");
      if (!url.startsWith(baseURL ?? "") && !url.startsWith("data:")) errors.push(url);
    });
    await use(new Playground(page));
    expect(errors).toEqual([]);
  },
});
