// The dialog that imports a board file or a contest input. A failed import leaves the question unchanged.

import type { Engine } from "../engine/engine";
import { EngineError, type Flags, type Problem } from "../engine/protocol";
import type { ImportedBoard } from "../question/board";
import { buildMainCall } from "../question/calls";
import { formatCommandLine } from "../question/code";
import { importContest, importFile, PIECE_BY_FILE_KIND, type FileKind, type ImportResult } from "../question/paste";
import { isMark, MARKS, sanitizeText, detectContestProblem, TEXT_FIELDS, type Question } from "../question/question";
import type { Store } from "../question/store";
import { getElement, createElement, onClick, setVisible, setText } from "./dom";

/** The maximum number of contest cases in the list. */
const MAX_LISTED_CASES = 1000;

/** If any of these fields changes, the question no longer equals the imported case. */
const CASE_FIELDS = ["board", "verb", "stay", "rule", "edges", ...TEXT_FIELDS, ...MARKS] as const;

const DOS_END_OF_FILE = "\x1a";

function isCheckbox(field: HTMLInputElement | HTMLSelectElement): field is HTMLInputElement & { type: "checkbox" } {
  return field.type === "checkbox";
}

export class PasteDialog {
  private readonly dialog = getElement("paste", HTMLDialogElement);
  private readonly kindSelect = getElement("paste-kind", HTMLSelectElement);
  private readonly textArea = getElement("paste-text", HTMLTextAreaElement);
  private readonly caseSelect = getElement("case", HTMLSelectElement);
  private readonly parseOptionsSection = getElement("reading", HTMLDetailsElement);
  private readonly parseOptionFields = this.parseOptionsSection.querySelectorAll<HTMLInputElement | HTMLSelectElement>(
    "[name]",
  );
  /** The last pasted board that the fields were set from. */
  private loadedBoard: ImportedBoard | undefined;
  /** The contest input that the case list refers to. */
  private contest: { problem: Problem; text: string } | undefined;
  private importedQuestion: Question | undefined;

  constructor(
    private readonly store: Store,
    private readonly engine: Engine,
  ) {
    onClick("open-paste", () => this.showDialog());
    onClick("edit-reading", () => {
      // Discard any cancelled draft, so that the dialog shows the file that caused the error.
      this.loadedBoard = undefined;
      this.showDialog();
      this.parseOptionsSection.open = true;
    });
    store.subscribe(() => this.syncCaseSelection());
    onClick("paste-cancel", () => this.dialog.close());
    onClick("paste-read", () => void this.importText());
    this.kindSelect.addEventListener("change", () => this.showKind());
    this.caseSelect.addEventListener("change", () => void this.openCase());
    const fileInput = getElement("paste-file", HTMLInputElement);
    fileInput.addEventListener("change", () => {
      const [file, reader] = [fileInput.files?.[0], new FileReader()];
      reader.onload = () => (this.textArea.value = reader.result as string);
      if (file) reader.readAsText(file);
    });
  }

  private showDialog(): void {
    const { question } = this.store;
    if (question.board.kind === "imported" && question.board !== this.loadedBoard) this.loadBoard(question.board);
    if (this.textArea.value === "") this.kindSelect.value = detectContestProblem(question) ?? "grid";
    // An option that is still set applies to the next file too, so it must be visible.
    if (Object.keys(this.getParseOptions()).length > 0) this.parseOptionsSection.open = true;
    this.showKind();
    this.dialog.showModal();
  }

  private loadBoard(board: ImportedBoard): void {
    this.loadedBoard = board;
    this.kindSelect.value = board.figure.kind;
    this.textArea.value = board.text;
    for (const field of this.parseOptionFields) {
      const value = board.parseOptions[field.name];
      if (isCheckbox(field)) field.checked = value === true;
      else field.value = typeof value === "string" ? value : "";
    }
  }

  /** Clears the selected case once the question differs from it. */
  private syncCaseSelection(): void {
    const { question } = this.store;
    if (CASE_FIELDS.some((name) => question[name] !== this.importedQuestion?.[name])) this.caseSelect.selectedIndex = 0;
  }

  private get isFile(): boolean {
    return this.kindSelect.value in PIECE_BY_FILE_KIND;
  }

  private showKind(): void {
    setVisible("reading", this.isFile);
    setText("paste-message", "");
  }

  private getParseOptions(): Flags {
    const flags: Flags = {};
    for (const field of this.parseOptionFields) {
      if (isCheckbox(field) ? field.checked : field.value !== "") {
        flags[field.name] = isCheckbox(field) || sanitizeText(field.value);
      }
    }
    return flags;
  }

  private async importText(): Promise<void> {
    const [text, problem] = [
      sanitizeText(this.textArea.value.replaceAll(DOS_END_OF_FILE, "")),
      this.kindSelect.value as Problem,
    ];
    try {
      const importResult = this.isFile
        ? await importFile(
            this.engine,
            this.store.question,
            this.kindSelect.value as FileKind,
            text,
            this.getParseOptions(),
          )
        : await importContest(this.engine, problem, text, 0);
      this.contest = { problem, text };
      const caseNumbers = Array.from(
        { length: Math.min(importResult.caseCount, MAX_LISTED_CASES) },
        (_, index) => index + 1,
      );
      const heading = Object.assign(createElement("option", "Pasted cases"), { disabled: true });
      const options = caseNumbers.map((number) =>
        createElement("option", `Case ${number} of ${importResult.caseCount}`),
      );
      this.caseSelect.replaceChildren(heading, ...options);
      this.caseSelect.selectedIndex = 1;
      setVisible("cases", importResult.caseCount > 1);
      this.applyImport(importResult);
      this.dialog.close();
    } catch (error) {
      setText("paste-message", this.formatError(error));
      const hasOptionField = error instanceof EngineError && error.failure.fields.length > 0;
      if (hasOptionField) this.parseOptionsSection.open = true;
    }
  }

  private async openCase(): Promise<void> {
    if (this.contest === undefined) return;
    try {
      this.applyImport(
        await importContest(this.engine, this.contest.problem, this.contest.text, this.caseSelect.selectedIndex - 1),
      );
    } catch (error) {
      this.caseSelect.selectedIndex = 0;
      setText("notice", `That case was not opened: ${this.formatError(error)}`);
    }
  }

  private applyImport({ question, notes }: ImportResult): void {
    this.importedQuestion = question;
    this.store.edit(question);
    setText("notice", notes.map((note) => `Note: ${note}`).join("\n"));
  }

  private formatError(error: unknown): string {
    if (!(error instanceof Error)) throw error;
    if (!(error instanceof EngineError) || error.failure.kind !== "too-large") return error.message;
    const call = buildMainCall(this.store.question);
    const piece = this.kindSelect.value === "grid" ? call.piece : PIECE_BY_FILE_KIND[this.kindSelect.value as FileKind];
    // The current board's marks do not apply to the imported board.
    const options = Object.entries(call.options).filter(([name]) => !isMark(name));
    const fileCommand = formatCommandLine(
      { ...call, piece, reading: this.getParseOptions(), options: Object.fromEntries(options) },
      "FILE",
    );
    return `${error.message}. Save it as FILE, and run:\n${this.isFile ? fileCommand : `boardcount judge ${this.kindSelect.value} FILE`}`;
  }
}
