// The answer panel: the answer, or else the progress, an error or a refusal.

import { MAX_READABLE_DIGITS } from "../answer/numbers";
import type { Report } from "../answer/report";
import { buildHeadline } from "../answer/text";
import { formatCommand } from "../question/code";
import { PARSE_OPTIONS } from "../question/source";
import { getElement, createElement, setVisible, setText, setCodeText } from "./dom";
import { showFieldError } from "./form";

/** A longer number uses a smaller font. */
const MAX_LARGE_FONT_DIGITS = 12;

/** Grouping more digits would create too many DOM elements. */
const MAX_GROUPED_DIGITS = 3000;

const FAILURE_TITLES = {
  invalid: "No answer yet",
  "too-large": "Too large for a browser",
  broken: "Something went wrong",
};

/** The gaps between digit groups are CSS margins, so copied text has no separators. */
function showValue(value: string): void {
  const target = getElement("value", HTMLElement);
  if (target.textContent === value) return;
  const isGrouped = /^\d{5,}$/.test(value) && value.length <= MAX_GROUPED_DIGITS;
  const groups = isGrouped ? value.split(/(?=(?:\d{3})+$)/) : [value];
  target.replaceChildren(...groups.map((group) => createElement("span", group)));
  target.classList.toggle("long", value.length > MAX_LARGE_FONT_DIGITS);
}

function showActivity({ activity }: Report): void {
  setVisible("activity", activity !== undefined);
  setText("activity-name", activity ? `${activity.label}…` : "");
  const bar = getElement("progress", HTMLProgressElement);
  if (activity?.fraction === undefined) bar.removeAttribute("value");
  else bar.value = activity.fraction;
}

export function showHeadline(report: Report): void {
  const headline = buildHeadline(report);
  showValue(headline?.value ?? "");
  const digitCountText =
    headline && headline.value.length > MAX_READABLE_DIGITS
      ? ` (${headline.value.length.toLocaleString("en")} digits)`
      : "";
  setText("meaning", headline ? headline.description + digitCountText : "");
}

export function showStatus(report: Report): void {
  const { answer, failure, isStopped, call } = report;
  const isShownAtField = showFieldError(failure);
  setText("trouble-title", failure ? FAILURE_TITLES[failure.kind] : isStopped && !answer ? "Stopped" : "");
  setText("trouble", isShownAtField ? "See the message in red." : (failure?.message ?? ""));
  const hasParseOptionField = failure?.fields.some((field) => PARSE_OPTIONS.includes(field)) ?? false;
  setVisible("edit-reading", hasParseOptionField && report.question.board.kind === "imported");
  setVisible("refusal", failure?.kind === "too-large" && report.numericOptions !== undefined);
  setCodeText("refusal-command", failure?.kind === "too-large" && report.numericOptions ? formatCommand(call) : "");
  setText("remarks", report.notes.join("\n"));
  setVisible("resume", isStopped);
  showActivity(report);
  getElement("answer", HTMLElement).setAttribute("aria-busy", String(report.activity !== undefined));
}
