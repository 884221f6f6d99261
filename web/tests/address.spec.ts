import { expect } from "@playwright/test";
import { test } from "./playground";

test("a reload restores the board, the question and the slider", async ({ app, page }) => {
  await app.open();
  await app.dragAcross([0, 0], [0, 3]);
  await page.locator("#moves").fill("5");
  await app.waitUntilIdle();
  await page.locator("#step").fill("2");
  const expected = [await app.captureBoard(), await app.getText("value"), await app.getText("code")];
  await expect(page).toHaveURL(/step=2/);
  await page.reload();
  expect([await app.captureBoard(), await app.getText("value"), await app.getText("code")]).toEqual(expected);
});

test("Back restores the last state of the previous question", async ({ app, page }) => {
  await app.open();
  await page.locator("#moves").fill("1");
  await page.locator("#kings").click();
  await app.expectAnswer("17143061738");
  await page.goBack();
  await app.expectAnswer("10");
});

/** A path of three vertices, after a comment of `commentLength` characters. */
function buildPaddedGraph(commentLength: number): string {
  return `# ${"x".repeat(commentLength)}\na b\nb c`;
}

test("a question that is too long for a link survives a reload and Back", async ({ app, page }) => {
  await app.open("verb=place");
  await app.pasteInput("graph", buildPaddedGraph(2 ** 20));
  await app.expectAnswer("5");
  await expect(page.locator("#link-status")).toContainText("too long for a link");
  const url = page.url();
  expect(url.length).toBeLessThan(100);
  await page.locator("#copy-link").click();
  await expect(page.locator("#copy-link")).toHaveText("Not allowed");
  await page.reload();
  await app.expectAnswer("5");
  await expect(page.locator("#link-status")).toContainText("too long for a link");
  await page.locator("#kings").click();
  await app.expectAnswer("17143061738");
  await expect(page.locator("#link-status")).toBeEmpty();
  await page.goBack();
  await app.expectAnswer("5");

  await page.goto("about:blank");
  await page.goto(url);
  await expect(page.locator("#notice")).toContainText("too long for a link");
});

test("a question that the browser cannot store leaves no earlier question in the address", async ({ app, page }) => {
  // Firefox throws for a state of over 16 MiB. This mock throws for any.
  await page.addInitScript(() => {
    const replaceState = history.replaceState.bind(history);
    history.replaceState = (state, ...rest) => {
      if (state !== null) throw new Error("state is too large");
      replaceState(state, ...rest);
    };
  });
  await app.open("verb=place");
  await app.pasteInput("graph", buildPaddedGraph(2 ** 20));
  await expect(page.locator("#link-status")).toContainText("a reload would lose it");
  await app.expectAnswer("5");
  await page.reload();
  await expect(page.locator("#notice")).toContainText("too long for a link");
});

// People keep links. Never edit these; add to them.
const LINKS_OF_VERSION_1 = {
  "verb=walks&piece=diamond%3A2&moves=3&mod=1e9%2B7&stay=1&from=24&step=1&size=7x7&walls=8ab3ab4ab4ab9ab4ab3ab": "955",
  "verb=reach&piece=pipes&from=0&to=3&size=2x2&pipes=cmab": "2",
  "verb=place&piece=king&k=min&rule=dominating&edges=torus&show=map&occupied=0&seed=3&size=6x6": "5",
  "verb=paths&closed=1&tour=1&undirected=1&size=6x6": "9862",
  "verb=walks&piece=graph&moves=2&from=0&directed=1&board-format=edges&kind=graph&file=a+b%0Ab+c%0Ab+a": "2",
  "verb=place&piece=disk%3A1&kind=points&file=x%2Cy%0A0%2C0%0A1%2C0%0A2%2C0": "5",
};

for (const [fields, expected] of Object.entries(LINKS_OF_VERSION_1)) {
  test(`a stored link opens: ${fields}`, async ({ app }) => {
    await app.open(fields, 1);
    await app.expectAnswer(expected);
    await app.expectAnswerMatchesCommand();
  });
}

// Never edit these either.
const LINKS_OF_VERSION_2 = {
  "verb=walks&piece=diamond%3A2&moves=3&mod=1e9%2B7&stay=1&from=24&step=1&size=7x7&walls=8ab3ab4ab4ab9ab4ab3ab": "955",
  "verb=reach&piece=pipes&from=0&to=3&size=2x2&pipes=cmab": "2",
  "verb=place&piece=king&k=min&rule=dominating&edges=torus&show=map&occupied=0&seed=3&size=6x6": "5",
  "verb=paths&closed=1&tour=1&undirected=1&size=6x6": "9862",
  "verb=walks&piece=graph&moves=1&from=1&kind=graph&file=a+-%3E+b%0Ab+-%3E+c": "1",
  "verb=walks&piece=graph&moves=1&from=1&symmetrize=1&kind=graph&file=a+-%3E+b%0Ab+-%3E+c": "2",
  "verb=walks&piece=graph&moves=1&from=0&kind=graph&file=from%2Cto%0A2%2C1%0A2%2C3": "1",
  "verb=walks&piece=graph&moves=2&from=0&repeated-edges=keep&kind=graph&file=a+b%0Aa+b": "4",
  "verb=place&piece=graph&vertices=1..4&kind=graph&file=from%2Cto%0A1%2C2%0A2%2C4": "10",
  "verb=place&piece=graph&skip-lines=0&kind=graph&file=p+q%0Aa+b%0Ab+c": "15",
  "verb=place&piece=disk%3A1&k=2&unweighted=1&kind=points&file=x%2Cy%2Cweight%0A0%2C0%2C5%0A1%2C0%2C2%0A2%2C0%2C3": "1",
  "verb=place&piece=disk%3A1&k=2&kind=points&file=x%2Cy%0A0%2C0%0A0.5%2C0.866026": "0",
  "verb=place&piece=disk%3A%3D1&k=2&kind=points&file=x%2Cy%0A0%2C0%0A0.5%2C0.866026": "1",
};

for (const [fields, expected] of Object.entries(LINKS_OF_VERSION_2)) {
  test(`a stored link of version 2 opens: ${fields}`, async ({ app }) => {
    await app.open(fields, 2);
    await app.expectAnswer(expected);
    await app.expectAnswerMatchesCommand();
  });
}

test("every example on the page matches the output of its command", async ({ app, page }) => {
  await app.open();
  const addresses = await page
    .locator("nav a")
    .evaluateAll((links: HTMLAnchorElement[]) => links.map((link) => link.hash));
  expect(addresses.length).toBeGreaterThan(0);
  for (const address of addresses) {
    await page.goto("about:blank");
    await page.goto(`./${address}`);
    await app.expectAnswerMatchesCommand();
    await expect(page.locator("#notice")).toBeEmpty();
  }
});

test("an invalid link reports the cause", async ({ app, page }) => {
  const expectedMessages = {
    "v=3": "not of version 1 or 2",
    "v=1&verb=fly": "its verb",
    "v=1&size=9999x9999": "its size",
    "v=1&size=2x2&walls=5b": "its walls",
    "v=1&size=2x2&from=4": "its from",
    "v=1&kind=graph&file=1": "line 1",
    "v=2&kind=graph&file=1+2&vertices=1..1": "outside --vertices 1..1",
  };
  await app.open();
  for (const [fields, expectedMessage] of Object.entries(expectedMessages)) {
    await page.goto(`./#${fields}`);
    await expect(page.locator("#notice")).toContainText(expectedMessage);
    await app.expectAnswer("955");
  }
});

test("text from a link is escaped in the page and in its command", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await app.open(`piece=${encodeURIComponent(markup)}`);
  await expect(page.locator("#piece-message")).toContainText(markup);
  await expect(page.locator("#code")).toBeEmpty();

  const file = `# \x1b[201~\nfrom,to\n-$(echo it's),BOARD\nBOARD,${markup}`;
  await app.open(`verb=reach&piece=graph&from=0&to=2&kind=graph&file=${encodeURIComponent(file)}`);
  await app.expectAnswer("2");
  await app.expectAnswerMatchesCommand();
  expect(await app.getText("code")).not.toContain("\x1b");
  await expect(page.locator("main img")).toHaveCount(0);
});
