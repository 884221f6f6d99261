import { expect } from "@playwright/test";
import { sumCounts } from "../src/answer/numbers";
import { test } from "./playground";

test("sumCounts agrees with BigInt across limb boundaries", () => {
  const operands = Array.from({ length: 30 }, (_, exponent) => BigInt(exponent)).flatMap((exponent) => [
    10n ** exponent - 1n,
    10n ** exponent,
    7n ** exponent,
  ]);
  const cases = [[], operands, Array<bigint>(512 * 512).fill(10n ** 18n - 1n)];
  cases.push(...operands.flatMap((left) => operands.map((right) => [left, right])));
  const expected = cases.map((terms) => String(terms.reduce((sum, term) => sum + term, 0n)));
  expect(cases.map((terms) => sumCounts(terms.map(String)))).toEqual(expected);
});

test("the sum of a map is shown where its counts exceed the size of a BigInt", async ({ app, page }) => {
  // Firefox throws like this beyond 2^20 bits. A lower limit keeps the count short.
  await page.addInitScript(() => {
    globalThis.BigInt = new Proxy(BigInt, {
      apply(target, _, [value]: [string | number]) {
        if (String(value).length > 1000) throw new RangeError("BigInt is too large to allocate");
        return target(value);
      },
    });
  });
  // With staying put, each move has two choices: 2^12000 walks.
  await app.open("verb=walks&piece=wazir&stay=1&from=0&moves=12000&size=1x2");
  await expect(page.locator("#caption")).toContainText("They add up to about 2.290 × 10^3612");
});
