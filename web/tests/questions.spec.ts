import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./playground";

test("it opens on Fairy Chess, and each contest problem is one click away", async ({ app, page }) => {
  await app.open();
  await app.expectAnswer("955");
  for (const [name, expected] of [
    ["The fugitive", "44"],
    ["Peaceful kings", "17143061738"],
    ["Fairy Chess", "955"],
  ] as const) {
    await page.getByRole("link", { name }).click();
    await app.expectAnswer(expected);
    await expect(page.getByRole("heading", { name })).toBeVisible();
    await app.expectAnswerMatchesCommand();
  }
});

test("the other examples have their answers", async ({ app, page }) => {
  await app.open();
  const expectedAnswers = { "a knight's tour": "9862", "eight queens": "92", "a maze": "52", hexagons: "4894" };
  for (const [name, expected] of Object.entries(expectedAnswers)) {
    await page.getByRole("link", { name }).click();
    await app.expectAnswer(expected);
    await expect(page.locator("#remarks")).toBeEmpty();
  }
});

test("walks: the slider steps through the moves, and a square is the sum of its predecessors", async ({
  app,
  page,
}) => {
  await app.open();
  await app.hoverSquare(2, 4);
  await expect(page.locator("#readout")).toContainText(
    "46 walks end here after 3 moves: 2 + 4 + 3 + 6 + 6 + 3 + 2 + 10 + 6 + 4",
  );
  await page.locator("#step").fill("1");
  await expect(page.locator("#caption")).toContainText("after 1 move. They add up to 10.");
  await expect(page.locator("#readout")).toContainText("1 walk ends here after 1 move");
  await app.expectAnswer("955");
  await page.locator("#play").click();
  await expect(page.locator("#caption")).toContainText("They add up to 955.");
  await expect(page.locator("#play")).toHaveText("Play");
});

test("walks: the predecessors of a pawn's square are its sources, not its targets", async ({ app, page }) => {
  await app.open("piece=fWfF&size=4x3&from=10&moves=2");
  await app.hoverSquare(1, 0);
  await expect(page.locator("#readout")).toContainText("2 walks end here after 2 moves: 1 + 1");
});

test("reach: the slider steps through the hours, and a goal gives a route", async ({ app, page }) => {
  await app.open();
  await page.locator("#fugitive").click();
  await app.expectAnswer("44");
  await page.locator("#step").fill("1");
  await expect(page.locator("#caption")).toContainText("5 squares reached after 2 hours");
  await app.hoverSquare(0, 4);
  await expect(page.locator("#readout")).toContainText("first reached after 4 hours, from 1 marked square");
  await app.selectRadio("Goal");
  await app.dragAcross([0, 7]);
  await app.expectAnswer("6");
  await app.dragAcross([6, 3]);
  await app.expectAnswer("unreachable");
});

test("place: samples, the heat map, the chart and fixed pieces", async ({ app, page }) => {
  await app.open("verb=place&piece=queen&k=8&size=8x8");
  const firstImage = await app.captureBoard();
  await page.locator("#another").click();
  expect(await app.captureBoard()).not.toBe(firstImage);
  await app.selectRadio("Heat map");
  await app.hoverSquare(0, 0);
  await expect(page.locator("#readout")).toContainText("in 4 placements, or 4.35%");
  await app.selectRadio("Fix a piece");
  await app.dragAcross([0, 0]);
  await app.expectAnswer("4");
  await page.getByRole("radio", { name: "2 pieces: 42" }).check();
  await app.expectAnswer("42");
  await page.locator("#rule").selectOption("dominating");
  await page.locator("#k").fill("min");
  await app.expectAnswerMatchesCommand();
});

test("paths: counts by moves, and steps along one", async ({ app, page }) => {
  await app.open("verb=paths&piece=wazir&size=4x4&from=0&to=15");
  await app.expectAnswer("184");
  await page.getByRole("radio", { name: "6 moves: 20", exact: true }).check();
  await app.expectAnswer("20");
  const fullPathImage = await app.captureBoard();
  await page.locator("#step").fill("2");
  expect(await app.captureBoard()).not.toBe(fullPathImage);
  await page.locator("#closed").check();
  await page.locator("#tour").check();
  await app.expectAnswer("12");
});

test("switching the verb keeps the question valid on the same board", async ({ app }) => {
  await app.open("verb=place&piece=king&size=4x4&walls=b");
  for (const verb of ["Walks", "Reach", "Paths", "Place"]) {
    await app.selectRadio(verb);
    await app.expectAnswerMatchesCommand();
  }
});

test("the answer updates after each stroke, and Undo reverts a whole stroke", async ({ app, page }) => {
  await app.open("verb=reach&piece=wazir&size=5x5&from=0");
  await app.dragAcross([0, 2], [4, 2]);
  await app.expectAnswer("10");
  await app.dragAcross([2, 2]);
  await app.expectAnswer("21");
  await page.locator("#undo").click();
  await app.expectAnswer("10");
  await app.selectRadio("Start");
  await app.dragAcross([0, 0], [0, 4]);
  await page.locator("#cols").fill("7");
  await page.locator("#cols").blur();
  await app.expectAnswer("20");
  await page.locator("#clear").click();
  await app.expectAnswer("35");
});

test("pipes are drawn by dragging, and a change of piece keeps them", async ({ app, page }) => {
  await app.open("verb=reach&piece=wazir&size=4x4&from=0");
  await app.selectRadio("Pipe");
  await app.dragAcross([0, 0], [0, 3], [2, 3]);
  await app.expectAnswer("6");
  await page.locator("#pieces").selectOption("king");
  await app.expectAnswer("16");
  await page.locator("#piece").fill("pipes");
  await app.expectAnswer("6");
  await app.expectAnswerMatchesCommand();
});

test("the picture is saved as a PNG", async ({ app, page }) => {
  await app.open();
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#save").click()]);
  expect(readFileSync(await download.path()).toString("latin1", 1, 4)).toBe("PNG");
});

test("a reduced count is labelled with its modulus", async ({ app, page }) => {
  await app.open("piece=king&moves=3&mod=2&from=12&size=5x5");
  await app.hoverSquare(2, 2);
  await expect(page.locator("#readout")).toHaveText("Square 2,2: 0 walks end here after 3 moves, modulo 2.");
  await expect(page.locator("#caption")).toContainText("modulo 2. Their sum has the remainder 0.");
});

test("a count of 0 placements is an answer, not an error", async ({ app, page }) => {
  await app.open("verb=place&piece=king&k=2&size=2x2");
  await app.expectAnswer("0");
  await expect(page.locator("#remarks")).toBeEmpty();
});

test("the start moves to the first pipe, and stays on a cropped board", async ({ app, page }) => {
  await app.open("verb=reach&piece=wazir&size=4x4&from=15");
  await app.selectRadio("Pipe");
  await app.dragAcross([0, 0], [0, 2]);
  await app.expectAnswer("3");
  await page.locator("#undo").click();
  await page.locator("#rows").fill("2");
  await page.locator("#rows").blur();
  await app.expectAnswer("8");
});

test("a side can be typed while the slider plays", async ({ app, page }) => {
  await app.open("piece=king&moves=200&from=0");
  await page.locator("#play").click();
  await page.locator("#rows").fill("12");
  await expect(page.locator("#step-name")).not.toHaveText(await app.getText("step-name"));
  await page.locator("#rows").press("Enter");
  await expect(page.locator("#code")).toContainText("12x8");
});
