// Exports the board as a PNG, with a title and a caption below it.

import { Renderer, FONT_FAMILY } from "./renderer";
import { computeGeometry } from "./geometry";
import { paintBoard } from "./paint";
import { getPalette } from "./palette";
import { prepareCanvas, type DisplayState } from "./view";

const MAX_BOARD_SIZE_PX = 720;
const MARGIN_PX = 20;
const LINE_HEIGHT_PX = 22;

/** Wraps text at 76 characters, which need a width of `MIN_WIDTH_PX`. */
const LINE_PATTERN = /\S.{0,75}(?=\s|$)|\S{76}/g;
const MIN_WIDTH_PX = 620;

export function exportPng({ question, scene, isHexagonal }: DisplayState, title: string, caption: string): void {
  const [titleLines, captionLines] = [title.match(LINE_PATTERN) ?? [], caption.match(LINE_PATTERN) ?? []];
  const lines = [...titleLines, ...captionLines];
  const [canvas, palette] = [document.createElement("canvas"), getPalette()];
  const geometry = computeGeometry(question.board, isHexagonal, [MAX_BOARD_SIZE_PX, MAX_BOARD_SIZE_PX]);
  const [width, height] = [Math.max(geometry.size[0], MIN_WIDTH_PX), geometry.size[1]];
  const context = prepareCanvas(
    canvas,
    [width + 2 * MARGIN_PX, height + 2 * MARGIN_PX + (lines.length + 0.5) * LINE_HEIGHT_PX],
    2,
  );
  context.fillStyle = palette.page;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.font = `14px ${FONT_FAMILY}`;
  context.textAlign = "center";
  for (const [index, line] of lines.entries()) {
    context.fillStyle = index < titleLines.length ? palette.foreground : palette.muted;
    context.fillText(line, MARGIN_PX + width / 2, MARGIN_PX + height + (index + 1.3) * LINE_HEIGHT_PX, width);
  }
  context.translate(MARGIN_PX + (width - geometry.size[0]) / 2, MARGIN_PX);
  paintBoard(new Renderer(context, geometry, palette), question, scene);

  const link = document.createElement("a");
  link.download = `boardcount-${question.verb}.png`;
  link.href = canvas.toDataURL();
  link.click();
}
