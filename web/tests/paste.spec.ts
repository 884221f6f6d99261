import { expect } from "@playwright/test";
import { readExample, runShell, test } from "./playground";

for (const problem of ["fairy-chess", "fugitive", "kings"]) {
  test(`each case of an input of ${problem} matches the output of the judge command`, async ({ app, page }) => {
    await app.open("verb=reach&from=0");
    await app.pasteInput(problem, readExample(`contests/${problem}.txt`));
    const expectedLines = runShell(`boardcount judge ${problem} examples/contests/${problem}.txt`).split("\n");
    for (const [index, line] of expectedLines.entries()) {
      if (index > 0) await page.locator("#case").selectOption({ index: index + 1 });
      await app.expectAnswer(line.replace(/^#\d+ /, ""));
    }
  });
}

const EXAMPLE_FILES = [
  ["grid", "maze.txt", "king"],
  ["grid", "atoms/15.txt", "king"],
  ["grid", "petersen.col", "graph"],
  ["pipes", "pipes.txt", "pipes"],
  ["pipes", "pipe-digits.txt", "pipes"],
  ["points", "weighted-atoms.csv", "disk:7.5"],
  ["graph", "roads.csv", "graph"],
] as const;

for (const [kind, name, piece] of EXAMPLE_FILES) {
  test(`${name} is read as the command reads it`, async ({ app }) => {
    await app.open("verb=place&piece=king&size=1x1");
    await app.pasteInput(kind, readExample(name));
    await app.expectAnswer(runShell(`boardcount place ${piece} examples/${name} --total`));
    await app.expectAnswerMatchesCommand();
  });
}

test("a paste that fails changes nothing, and its message names the option that fixes it", async ({ app, page }) => {
  await app.open("verb=place&piece=king&size=1x1");
  await app.pasteInput("fairy-chess", "1\n2 1 1\nL.\n.?");
  await expect(page.locator("#paste-message")).toContainText("case 1: line 4, column 2");
  await app.pasteInput("grid", readExample("mask.csv"));
  await expect(page.locator("#paste-message")).toContainText("--open 1");
  await app.expectAnswer("2");
  await page.getByLabel("Open --open").fill("1");
  await page.locator("#paste-read").click();
  await app.expectAnswer(runShell("boardcount place king examples/mask.csv --open 1 --total"));
});

test("a file from Windows, in UTF-16, is read with its marks", async ({ app, page }) => {
  await app.open("verb=reach&piece=wazir&from=0");
  await page.locator("#open-paste").click();
  const buffer = Buffer.from("\ufeff" + readExample("contests/maze.txt").replaceAll("\n", "\r\n"), "utf16le");
  await page.locator("#paste-file").setInputFiles({ name: "maze.txt", mimeType: "text/plain", buffer });
  await expect(page.locator("#paste-text")).not.toBeEmpty();
  await page.getByText("How to read it").click();
  await page.getByLabel("Start --start-char").fill("A");
  await page.getByLabel("Goal --goal-char").fill("B");
  await page.locator("#paste-read").click();
  await app.expectAnswer("9");
});

test("the list names a case only while the question is that case", async ({ app, page }) => {
  await app.open();
  await app.pasteInput("fairy-chess", readExample("contests/fairy-chess.txt"));
  await page.locator("#case").selectOption("Case 2 of 2");
  await app.expectAnswer("213022234");
  await expect(page.locator("#case")).toHaveValue("Case 2 of 2");
  await page.locator("#undo").click();
  await app.expectAnswer("37");
  await expect(page.locator("#case option:checked")).toHaveText("Pasted cases");
});

test("a pasted board does not inherit mod or stay from the previous question", async ({ app }) => {
  await app.open();
  await app.pasteInput("graph", readExample("petersen.col"));
  await app.expectAnswer("27");
});

test("skipped text is shown as a note", async ({ app, page }) => {
  await app.open("verb=place");
  await app.pasteInput("graph", "My <b>routes</b>\nfrom,to\na,b");
  await app.expectAnswer("3");
  await expect(page.locator("#notice")).toHaveText("Note: line 1 was skipped as a title: 'My <b>routes</b>'");
});

test("0 lines to skip differs from an empty field", async ({ app, page }) => {
  await app.open("verb=place");
  await app.pasteInput("graph", "p q\na b\nb c");
  await expect(page.locator("#paste-message")).toContainText("--skip-lines 0");
  await page.getByLabel("--skip-lines").fill("0");
  await page.locator("#paste-read").click();
  await app.expectAnswer("15");
  await app.expectAnswerMatchesCommand();
});

const AMBIGUOUS_QUESTIONS: [option: string, value: string | true, fields: string, file: string, expected: string][] = [
  ["symmetrize", true, "moves=1&from=1&board-format=adjlist", "a b\nb c", "2"],
  // The vertex 4 has another index once 3 is added.
  ["vertices", "1..4", "verb=place&occupied=2", "from,to\n1,2\n2,4", "4"],
  ["repeated-edges", "keep", "moves=2&from=0", "a b\na b", "4"],
  ["unweighted", true, "verb=reach&from=0&to=2", "from,to,weight\na,b,5\nb,c,7", "2"],
];

for (const [option, value, fields, file, expected] of AMBIGUOUS_QUESTIONS) {
  test(`--${option} resolves an ambiguity, and the question is kept`, async ({ app, page }) => {
    await app.open(`piece=graph&${fields}&kind=graph&file=${encodeURIComponent(file)}`);
    await expect(page.locator("#trouble")).toContainText(`--${option}`);
    await page.locator("#edit-reading").click();
    const field = page.getByLabel(`--${option}`);
    if (value === true) await field.check();
    else if (option === "repeated-edges") await field.selectOption(value);
    else await field.fill(value);
    await page.locator("#paste-read").click();
    await app.expectAnswer(expected);
    await app.expectAnswerMatchesCommand();
    await expect(page.locator("#edit-reading")).toBeHidden();
    await expect(page).toHaveURL(new RegExp(`#v=2&.*&${option}=`));
    await page.reload();
    await app.expectAnswer(expected);
  });
}
