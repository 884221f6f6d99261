// The board's two canvases. The upper one holds only the focus overlay, so that hovering does not repaint the board.

import type { Focus } from "../answer/focus";
import type { Pair } from "../engine/protocol";
import { getElement } from "../panels/dom";
import type { Question } from "../question/question";
import { Renderer } from "./renderer";
import { computeGeometry, type Geometry } from "./geometry";
import { paintBoard } from "./paint";
import { getPalette, darkSchemeQuery } from "./palette";
import type { Scene } from "./scene";
import { paintFocus } from "./focus-overlay";

/** Reserved for the content above and below the board, unless the board would be under `MIN_HEIGHT_PX`. */
const RESERVED_HEIGHT_PX = 400;
const MIN_HEIGHT_PX = 340;

export interface DisplayState {
  question: Question;
  scene: Scene;
  isHexagonal: boolean;
}

/** Sizes and clears a canvas, for drawing in CSS pixels. */
export function prepareCanvas(
  canvas: HTMLCanvasElement,
  [width, height]: Pair,
  pixelRatio: number,
): CanvasRenderingContext2D {
  canvas.width = Math.round(width * pixelRatio);
  canvas.height = Math.round(height * pixelRatio);
  canvas.style.width = `${width}px`;
  const context = canvas.getContext("2d");
  if (context === null)
    throw new Error("the browser provides no 2D canvas context; enable canvas or use another browser");
  context.scale(pixelRatio, pixelRatio);
  return context;
}

export class BoardView {
  geometry: Geometry | undefined;
  private displayState: DisplayState | undefined;
  private focus: Focus | undefined;
  private frameRequestId: number | undefined;
  private readonly container = getElement("stage", HTMLElement);

  constructor() {
    addEventListener("resize", () => this.schedulePaint());
    darkSchemeQuery.addEventListener("change", () => this.schedulePaint());
  }

  show(displayState: DisplayState): void {
    this.displayState = displayState;
    this.schedulePaint();
  }

  showFocus(focus: Focus | undefined): void {
    this.focus = focus;
    this.paintFocus();
  }

  private schedulePaint(): void {
    this.frameRequestId ??= requestAnimationFrame(() => {
      this.frameRequestId = undefined;
      if (this.displayState) this.paint(this.displayState);
    });
  }

  private paint({ question, scene, isHexagonal }: DisplayState): void {
    const maxSize: Pair = [this.container.clientWidth, Math.max(innerHeight - RESERVED_HEIGHT_PX, MIN_HEIGHT_PX)];
    this.geometry = computeGeometry(question.board, isHexagonal, maxSize);
    paintBoard(this.createRenderer("picture", this.geometry), question, scene);
    this.paintFocus();
  }

  private paintFocus(): void {
    if (this.geometry === undefined) return;
    const renderer = this.createRenderer("board", this.geometry);
    if (this.focus) paintFocus(renderer, this.focus);
  }

  private createRenderer(id: string, geometry: Geometry): Renderer {
    const context = prepareCanvas(getElement(id, HTMLCanvasElement), geometry.size, devicePixelRatio);
    return new Renderer(context, geometry, getPalette());
  }
}
