// Shows the question as a shell command or as Python code.

import type { Report } from "../answer/report";
import { formatCommand, formatPython } from "../question/code";
import { copyOnClick, getElement, getInputsByName, setCodeText } from "./dom";

export class CodePanel {
  private report: Report | undefined;

  constructor() {
    for (const input of getInputsByName("language")) input.addEventListener("change", () => this.refresh());
    copyOnClick("copy-code", () => getElement("code", HTMLElement).textContent);
    copyOnClick("copy-refusal", () => getElement("refusal-command", HTMLElement).textContent);
  }

  show(report: Report): void {
    this.report = report;
    this.refresh();
  }

  /** Shows only a question that the engine has validated, so that text from a link cannot inject a flag. */
  private refresh(): void {
    if (this.report?.numericOptions === undefined) {
      setCodeText("code", "");
      return;
    }
    const { call, numericOptions, question } = this.report;
    const isPython = getInputsByName("language").some((input) => input.checked && input.value === "python");
    setCodeText(
      "code",
      isPython ? formatPython(call, numericOptions, question.board.kind === "grid") : formatCommand(call),
    );
  }
}
