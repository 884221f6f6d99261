// Links of version 1 that need a migration, each with the answer of the release that wrote this format.

import { expect } from "@playwright/test";
import { formatAddress, parseAddress } from "../src/question/address";
import { buildMainCall } from "../src/question/calls";
import { formatCommand } from "../src/question/code";
import { engine } from "./engine";
import { runShell, test } from "./playground";

// People keep links. Never edit their fields or answers; add to them.
const STORED_LINKS: [rule: string, fields: string, answer: string, commandFragment: string][] = [
  [
    "starts and goals follow the order of first mention",
    "verb=reach&piece=graph&from=0&to=3&kind=graph&file=from%2Cto%0A3%2C1%0A1%2C4%0A4%2C2",
    "3",
    "--from 3 --to 2",
  ],
  [
    "fixed pieces follow it too",
    "verb=place&piece=graph&occupied=0&kind=graph&file=from%2Cto%0A2%2C1%0A2%2C3",
    "1",
    "--occupied 2",
  ],
  [
    "arrows are edges",
    "verb=walks&piece=graph&moves=3&from=0&kind=graph&file=a+-%3E+b%0Ab+-%3E+c",
    "2",
    "--symmetrize",
  ],
  [
    "arrows under directed are arcs",
    "verb=walks&piece=graph&moves=3&from=0&directed=1&kind=graph&file=a+-%3E+b%0Ab+-%3E+a%0Ab+-%3E+c",
    "1",
    "--directed <<",
  ],
  [
    "an asymmetric matrix is symmetrized",
    "verb=walks&piece=graph&moves=3&from=0&board-format=adjacency&kind=graph&file=0+1+0%0A0+0+1%0A0+0+0",
    "2",
    "--symmetrize",
  ],
  [
    "a gap in the numbers is no vertex",
    "verb=place&piece=graph&kind=graph&file=from%2Cto%0A1%2C2%0A2%2C4",
    "5",
    "--vertices named",
  ],
  [
    "a stated number of vertices is ignored",
    "verb=place&piece=graph&occupied=2&kind=graph&file=%23+Nodes%3A+6+Edges%3A+2%0A4+2%0A2+5",
    "2",
    "--vertices named",
  ],
  [
    "repeated edges are merged",
    "verb=walks&piece=graph&moves=3&from=0&kind=graph&file=a+b%0Aa+b%0Ab+c",
    "2",
    "--repeated-edges merge",
  ],
  [
    "edge weights are ignored",
    "verb=reach&piece=graph&from=0&to=2&kind=graph&file=from%2Cto%2Cweight%0Aa%2Cb%2C5%0Ab%2Cc%2C7",
    "2",
    "--unweighted",
  ],
  [
    "point weights are ignored",
    "verb=place&piece=disk%3A1&k=2&kind=points&file=x%2Cy%2Cweight%0A0%2C0%2C5%0A1%2C0%2C2%0A2%2C0%2C3",
    "1",
    "--unweighted",
  ],
  [
    "walks take no loops",
    "verb=walks&piece=graph&moves=3&from=0&kind=graph&file=from%2Cto%0A3%2C1%0A1%2C1%0A1%2C2%0A3%2C4%0A5%2C5",
    "5",
    "--from 3",
  ],
  [
    "walks take no loops among quoted names",
    "verb=walks&piece=graph&moves=3&from=0&kind=graph&file=from%2Cto%0ANew+York%2C%22Rome%2C+IT%22%0ANew+York%2CNew+York%0A%22Rome%2C+IT%22%2CBern",
    "2",
    "--from 'New York'",
  ],
  [
    "fields of version 2 are ignored",
    "verb=walks&piece=graph&moves=3&from=0&repeated-edges=keep&kind=graph&file=a+b%0Aa+b",
    "1",
    "--repeated-edges merge",
  ],
  [
    "an isolated first row is an edge",
    "verb=place&piece=graph&kind=graph&file=p+q%0Aa+b%0Ab+c",
    "15",
    "--skip-lines 0",
  ],
  [
    "words above numbers are a title",
    "verb=place&piece=graph&kind=graph&file=left%2Cright%0A1%2C2%0A2%2C3",
    "5",
    "--skip-lines 1",
  ],
  ["a rule is a title", "verb=place&piece=graph&kind=graph&file=...%0A1+2%0A2+3", "5", "--skip-lines 1"],
  [
    "a first adjacency list is no header",
    "verb=place&piece=graph&board-format=adjlist&kind=graph&file=p+q%0Aa+b%0Ab+c",
    "15",
    "--skip-lines 0",
  ],
  [
    "a first row like a contest's sizes is an edge",
    "verb=place&piece=graph&kind=graph&file=4+9%0A1+2%0A2+3%0A2+4",
    "14",
    "--board-format edges",
  ],
  [
    "a first column that counts up is no index",
    "verb=place&piece=graph&kind=graph&file=0%2C5%2C6%0A1%2C6%2C7%0A2%2C7%2C8",
    "27",
    "--board-format edges",
  ],
  ["two rows of bits are no matrix", "verb=place&piece=graph&kind=graph&file=0+1%0A1+1", "3", "--board-format edges"],
  [
    "names in another case are vertices",
    "verb=place&piece=graph&kind=graph&file=Ann+Bob%0ABob+ann",
    "5",
    "--vertices named",
  ],
  ["comments alone are an empty graph", "verb=place&piece=graph&kind=graph&file=%23+nothing", "1", "--vertices named"],
  [
    "an array of neighbours is numbered from 0",
    "verb=walks&piece=graph&moves=1&from=0&directed=1&board-format=adjlist&kind=graph&file=%5B%5B2%5D%2C%5B%5D%2C%5B1%5D%5D",
    "1",
    "--vertices 0..2",
  ],
  [
    "a column of flags is ignored",
    "verb=place&piece=disk%3A1&kind=points&file=x%2Cy%2Coccupied%0A0%2C0%2C1%0A1%2C0%2C0%0A2%2C0%2C1",
    "5",
    "x,y,ignored_occupied",
  ],
  [
    "a filling of edges is ignored",
    "verb=place&piece=graph&kind=graph&file=from%2Cto%2Cfilling%0Aa%2Cb%2C1%0Ab%2Cc%2C0",
    "5",
    "from,to,ignored_filling",
  ],
  [
    "a vertex may have the name of such a column",
    "verb=place&piece=graph&kind=graph&file=from%2Cto%0Aactive%2Cempty%0Aempty%2Ctype%0Aorigin%2Ctype",
    "8",
    "active,empty\nempty,type\norigin,type",
  ],
  [
    "a height is ignored",
    "verb=place&piece=disk%3A1&kind=points&file=x%2Cy%2Cheight%0A0%2C0%2C0%0A1%2C0%2C9",
    "3",
    "x,y,ignored_height",
  ],
  [
    "a row labelled as a summary is a point",
    "verb=place&piece=disk%3A1&kind=points&file=name%2Cx%2Cy%0Ap%2C0%2C0%0Aq%2C2%2C2%0AMean%2C1%2C1",
    "8",
    "Mean_,1,1",
  ],
  [
    "a last row with a word for its number is a point",
    "verb=place&piece=disk%3A1&kind=points&file=id%2Cx%2Cy%0A1%2C0%2C0%0A2%2C1%2C0%0A3%2C5%2C3%0Aq%2C2%2C1",
    "12",
    "0,2,1",
  ],
  [
    "a last row with the sums of the columns is a point",
    "verb=place&piece=disk%3A1&kind=points&file=x%2Cy%0A0%2C0%0A1%2C0%0A5%2C3%0A%0A6%2C3",
    "9",
    "6,3",
  ],
  [
    "a last row with a word is an edge",
    "verb=place&piece=graph&kind=graph&file=from%2Cto%0A1%2C2%0A2%2C3%0A3%2C4%0Aq%2C3",
    "14",
    "--vertices named",
  ],
  [
    "a row after # is a comment",
    "verb=place&piece=disk%3A1&kind=points&file=label%2Cx%2Cy%0Aq0%2C1%2C2%0A%23q1%2C9%2C9",
    "2",
    "# q1,9,9",
  ],
  [
    "origin and destination are vertices",
    "verb=place&piece=graph&kind=graph&file=Origin%2CDestination%0ABern%2CRome%0ARome%2COslo",
    "15",
    "Origin_,Destination_",
  ],
  [
    "a bipartite graph has one set of vertices",
    "verb=place&piece=graph&kind=graph&file=%25+bip%0A%25+2+2+3%0A2+1%0A1+3",
    "5",
    "\n%\n2 1",
  ],
  [
    "a comment's number of edges is ignored",
    "verb=place&piece=graph&kind=graph&file=%23+Nodes%3A+9+Edges%3A+9%0A0+1",
    "3",
    "\n\n0 1",
  ],
  [
    "DIMACS may list more edges than its header",
    "verb=place&piece=graph&kind=graph&file=p+edge+3+2%0Ae+1+2%0Ae+2+3%0Ae+1+3",
    "4",
    "p edge 3 3",
  ],
  ["a row with no arrow is read beside arrows", "verb=place&piece=graph&kind=graph&file=a+-%3E+b%0Ab+c", "5", "b -> c"],
  [
    "under directed, a line is one arc",
    "verb=walks&piece=graph&moves=1&from=1&directed=1&kind=graph&file=a+--+b%0Ab+--+c",
    "1",
    "a -> b",
  ],
  [
    "under directed, a comment states no direction",
    "verb=walks&piece=graph&moves=1&from=1&directed=1&kind=graph&file=%23+Undirected+graph%0Aa+b%0Ab+c",
    "1",
    "--directed",
  ],
  [
    "under directed, a column of types is ignored",
    "verb=walks&piece=graph&moves=1&from=1&directed=1&kind=graph&file=Source%2CTarget%2CType%0Aa%2Cb%2CUndirected%0Ab%2Cc%2CDirected",
    "1",
    "ignored_Type",
  ],
  [
    "under directed, a DIMACS edge is one arc",
    "verb=walks&piece=graph&moves=1&from=1&directed=1&kind=graph&file=p+sp+3+2%0Ae+1+2%0Aa+2+3",
    "1",
    "a 1 2",
  ],
  ["L and J are the camel and the zebra", "verb=walks&piece=LJJ&moves=3&from=27&size=8x8", "1364", " CZZ "],
  ["an alias beside its atom makes no rider", "verb=walks&piece=CL&moves=3&from=27&size=8x8", "172", " C+C "],
  ["directions apply to both atoms of K", "verb=walks&piece=frK&moves=3&from=27&size=8x8", "27", " frWfrF "],
  [
    "directions apply to both atoms of Q",
    "verb=walks&piece=knight%2BmfQ2BK&moves=3&from=27&size=8x8",
    "10532",
    " knight+mfR2mfB2BK ",
  ],
  ["a name in capitals is no Betza", "verb=walks&piece=CAMEL&moves=3&from=27&size=8x8", "172", " CAMEL "],
  [
    "a radius is exact where the tolerance adds a pair",
    "verb=place&piece=disk%3A1&k=2&kind=points&file=x%2Cy%0A0%2C0%0A0.5%2C0.866026",
    "1",
    " disk:=1 ",
  ],
  [
    "a radius is exact where it would be refused",
    "verb=walks&piece=disk%3A1.4142135&moves=3&from=27&size=8x8",
    "64",
    " disk:=1.4142135 ",
  ],
  [
    "a radius is exact where the tolerance adds a leap",
    "verb=walks&piece=disk%3A1.4142135623730&edges=torus&moves=3&from=27&size=8x8",
    "64",
    " disk:=1.4142135623730 ",
  ],
  [
    "a radius is exact where it is far above the layout",
    "verb=place&piece=disk%3A5000&kind=points&file=x%2Cy%0A0%2C0%0A1%2C0",
    "3",
    " disk:=5000 ",
  ],
  [
    "any other radius is kept",
    "verb=place&piece=disk%3A1.5&k=2&kind=points&file=x%2Cy%0A0%2C0%0A1%2C1%0A2%2C0",
    "1",
    " disk:1.5 ",
  ],
];

for (const [rule, fields, expected, commandFragment] of STORED_LINKS) {
  test(`in a link of version 1, ${rule}`, async () => {
    const question = await parseAddress(`#v=1&${fields}`, engine);
    const call = buildMainCall(question);
    const { count, moves } = await engine.sendRequest("answer", { question: call });
    expect(count ?? String(moves)).toBe(expected);
    expect(formatCommand(call)).toContain(commandFragment);
    expect(runShell(formatCommand(call))).toBe(expected);
    expect(await parseAddress(formatAddress(question), engine)).toEqual(question);
  });
}

test("the page migrates a link of version 1, and copies one of version 2", async ({ app, page }) => {
  await app.open("verb=walks&piece=graph&moves=1&from=1&kind=graph&file=3+-%3E+1%0A1+-%3E+2", 1);
  await app.expectAnswer("2");
  await page.locator("#copy-link").click();
  await expect(page).toHaveURL(/#v=2&.*&from=0&symmetrize=1&/);
  await page.reload();
  await app.expectAnswer("2");
});
