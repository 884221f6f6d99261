// The question form, and the engine's error messages next to its fields.

import type { Failure } from "../engine/protocol";
import { MAX_SIDE_LENGTH, type GridBoard } from "../question/board";
import { buildMainCall } from "../question/calls";
import { formatCommandLine } from "../question/code";
import { resizeBoard, withVerb } from "../question/edits";
import {
  parseChoice,
  sanitizeText,
  detectContestProblem,
  BOOLEAN_FIELDS,
  TEXT_FIELDS,
  type Question,
} from "../question/question";
import type { Store } from "../question/store";
import { getElement, getInputsByName, setVisible, setText } from "./dom";

const SELECT_FIELDS = ["rule", "edges"] as const;

const MOVES_HINTS = {
  walks: "Exactly so many. Or min for the shortest routes, or any.",
  reach: "At most so many. Leave it empty for no limit.",
  place: "",
  paths: "Exactly so many, or max. Leave it empty for all lengths.",
};

/** Maps an option that the engine names in a failure to the field that shows the message. */
const FIELD_ID_BY_OPTION: Record<string, string> = {
  piece: "piece",
  moves: "moves",
  k: "k",
  mod: "mod",
  rule: "rule",
  from: "board",
  to: "board",
  occupied: "board",
};

export function connectForm(store: Store): void {
  for (const input of getInputsByName("verb")) {
    const verb = parseChoice("verb", input.value);
    if (verb) input.addEventListener("change", () => store.edit(withVerb(store.question, verb)));
  }
  for (const name of TEXT_FIELDS) {
    const input = getElement(name, HTMLInputElement);
    input.addEventListener("input", () => store.edit({ [name]: sanitizeText(input.value) }, name));
  }
  for (const name of SELECT_FIELDS) {
    const select = getElement(name, HTMLSelectElement);
    select.addEventListener("change", () => store.edit({ [name]: parseChoice(name, select.value) }));
  }
  for (const name of BOOLEAN_FIELDS) {
    const input = getElement(name, HTMLInputElement);
    input.addEventListener("change", () => store.edit({ [name]: input.checked }));
  }
  // Listen for `change`, not `input`: while 12 is typed, the intermediate value 1 would crop the board.
  for (const id of ["rows", "cols"])
    getElement(id, HTMLInputElement).addEventListener("change", () => handleResize(store));
}

function handleResize(store: Store): void {
  const readSideLength = (id: string): number => getElement(id, HTMLInputElement).valueAsNumber;
  const [rows, cols] = [readSideLength("rows"), readSideLength("cols")];
  if (![rows, cols].every((length) => Number.isSafeInteger(length) && length > 0)) {
    const sizeText = ["rows", "cols"].map((id) => getElement(id, HTMLInputElement).value || "?").join("x");
    setText("size-message", `The size ${sizeText} is invalid. Enter whole numbers of at least 1.`);
  } else if (Math.max(rows, cols) > MAX_SIDE_LENGTH) {
    const command = formatCommandLine(buildMainCall(store.question), `${rows}x${cols}`);
    setText(
      "size-message",
      `The size ${rows}x${cols} exceeds ${MAX_SIDE_LENGTH} squares per side. For a plain board, run:\n${command}`,
    );
  } else {
    store.edit(resizeBoard(store.question, rows, cols));
  }
}

export function showForm(question: Question): void {
  const { verb, board } = question;
  for (const input of getInputsByName("verb")) input.checked = input.value === verb;
  for (const name of TEXT_FIELDS) {
    const input = getElement(name, HTMLInputElement);
    // Assigning the same value would move the caret.
    if (input.value !== question[name]) input.value = question[name];
  }
  for (const name of SELECT_FIELDS) getElement(name, HTMLSelectElement).value = question[name];
  for (const name of BOOLEAN_FIELDS) getElement(name, HTMLInputElement).checked = question[name];
  for (const section of document.querySelectorAll<HTMLElement>("[data-verbs]")) {
    section.hidden = !section.dataset.verbs?.includes(verb);
  }
  getElement("moves", HTMLInputElement).disabled = verb === "paths" && question.tour;
  const hoursHint = detectContestProblem(question) === "fugitive" ? " L hours allow L − 1 moves." : "";
  setText("moves-hint", MOVES_HINTS[verb] + hoursHint);

  setVisible("shape", board.kind === "grid");
  // A graph has only one piece.
  const isGraph = board.kind === "imported" && board.figure.kind === "graph" && question.piece === "graph";
  getElement("piece", HTMLInputElement).disabled = getElement("pieces", HTMLSelectElement).disabled = isGraph;
  if (board.kind === "grid") showSize(board);
}

/** The slider may be playing during typing, so a focused field is overwritten only if its side length changed. */
function showSize(board: GridBoard): void {
  for (const side of ["rows", "cols"] as const) {
    const [input, length] = [getElement(side, HTMLInputElement), String(board[side])];
    if (input === document.activeElement && input.defaultValue === length) return;
    input.defaultValue = input.value = length;
  }
  setText("size-message", "");
}

/** Shows an "invalid" failure next to its field, and returns whether it has such a field. */
export function showFieldError(failure: Failure | undefined): boolean {
  const fields = failure?.kind === "invalid" ? failure.fields : [];
  const fieldId = fields.map((field) => FIELD_ID_BY_OPTION[field]).find((id) => id !== undefined);
  for (const id of new Set(Object.values(FIELD_ID_BY_OPTION))) {
    setText(`${id}-message`, id === fieldId ? (failure?.message ?? "") : "");
    getElement(id, HTMLElement).setAttribute("aria-invalid", String(id === fieldId));
  }
  return fieldId !== undefined;
}
