// The drawing tools, Undo and Clear.

import type { Verb } from "../engine/protocol";
import { clearBoard, getAvailableTools, type Tool } from "../question/edits";
import { usesPipes, type Question } from "../question/question";
import type { Store } from "../question/store";
import { getElement, getInputsByName, onClick, setText } from "./dom";

const HOVER_HINTS: Record<Verb, string> = {
  walks: "Point at a square to see where its count comes from.",
  reach: "Point at a square to see where it is reached from.",
  place: "Point at a square to see its count and its attacks.",
  paths: "Point at a square to see its moves.",
};

const TOOL_HINTS: Record<Tool, string> = {
  look: "",
  wall: "Click or drag to draw walls, or to remove them.",
  pipe: "Drag to lay a pipe. Click a square to give it the next shape.",
  from: "Click a square to move the start there. Click the start to remove it.",
  to: "Click a square to make it the goal. Click the goal to remove it.",
  occupied: "Click a square to fix a piece there, or to free it.",
};

export class Tools {
  /** A touch device starts with no drawing tool, so that touches still scroll the page. */
  private selectedTool: Tool = matchMedia("(pointer: coarse)").matches ? "look" : "wall";

  constructor(
    private readonly store: Store,
    onChange: () => void,
  ) {
    for (const input of getInputsByName("tool")) {
      input.addEventListener("change", () => {
        this.selectedTool = input.value as Tool;
        this.show(store.question);
        onChange();
      });
    }
    onClick("undo", () => store.undo());
    onClick("clear", () => store.edit(clearBoard(store.question)));
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.matches("input[type=text], dialog *");
      if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping) store.undo();
    });
  }

  get tool(): Tool {
    return getAvailableTools(this.store.question).includes(this.selectedTool) ? this.selectedTool : "look";
  }

  get hint(): string {
    const isEraser = this.tool === "wall" && usesPipes(this.store.question);
    return `${HOVER_HINTS[this.store.question.verb]} ${isEraser ? "Click or drag to erase pipes." : TOOL_HINTS[this.tool]}`;
  }

  show(question: Question): void {
    const availableTools: string[] = getAvailableTools(question);
    for (const input of getInputsByName("tool")) {
      input.checked = input.value === this.tool;
      input.parentElement?.toggleAttribute("hidden", !availableTools.includes(input.value));
    }
    setText("wall-name", usesPipes(question) ? "Erase" : "Wall");
    getElement("board", HTMLCanvasElement).dataset.tool = this.tool;
    getElement("undo", HTMLButtonElement).disabled = !this.store.canUndo;
  }
}
