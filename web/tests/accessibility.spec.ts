import { expect } from "@playwright/test";
import { test } from "./playground";

test("drawing, inspection and verb selection work by keyboard", async ({ app, page }) => {
  const pressKeys = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await app.open("verb=reach&piece=wazir&size=3x3&from=0");
  for (let tabCount = 0; tabCount < 30 && (await page.locator("#board:focus").count()) === 0; tabCount++)
    await pressKeys("Tab");
  await pressKeys("ArrowRight");
  await expect(page.locator("#readout")).toContainText("Square 0,1: first reached after 1 move");
  await page.keyboard.down("Shift");
  await pressKeys("ArrowDown", "ArrowDown");
  await page.keyboard.up("Shift");
  await app.expectAnswer("3");
  await pressKeys("Space");
  await app.expectAnswer("7");
  await pressKeys("Control+z");
  await app.expectAnswer("3");
  await page.getByRole("radio", { name: "Reach" }).focus();
  await pressKeys("ArrowRight");
  await app.expectAnswer("25");
});

test("the board follows the system colour scheme", async ({ app, page }) => {
  await app.open();
  const lightImage = await app.captureBoard();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => app.captureBoard()).not.toBe(lightImage);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true });

  test("the page fits the viewport width, and a tap inspects or draws", async ({ app, page }) => {
    await app.open();
    for (const [id, value] of [
      ["kings", "17143061738"],
      ["fugitive", "44"],
      ["fairy-chess", "955"],
    ] as const) {
      await page.locator(`#${id}`).tap();
      await app.expectAnswer(value);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    }
    await page.touchscreen.tap(...(await app.getSquareCentre(0, 0)));
    await expect(page.locator("#readout")).toContainText("Square 0,0: 3 walks");
    await app.selectRadio("Wall");
    await page.touchscreen.tap(...(await app.getSquareCentre(0, 0)));
    await app.expectAnswer("952");
  });
});
