// The entry point. An edit creates a new question, the solver builds its report, and the panels render both.
//
// engine/    The message protocol, and the worker that runs the WebAssembly module. Stop terminates the worker.
// question/  The question, its edits and its other forms: engine calls, a link, a command and Python code.
// answer/    Requests the answer and its illustrations, and formats them.
// board/     Paints the board on a canvas, and handles pointer and keyboard input.
// panels/    The rest of index.html, with a file for each part.
//
// The page uses no framework, and has no dependency at run time.

import wasmUrl from "../../target/web/wasm32-unknown-unknown/web/boardcount_web.wasm?url";
import { Solver } from "./answer/solver";
import { BoardInput } from "./board/input";
import { darkSchemeQuery } from "./board/palette";
import { BoardView } from "./board/view";
import { Engine } from "./engine/engine";
import { EngineError } from "./engine/protocol";
import { warmUpEngine } from "./engine/warm-up";
import { showHeadline, showStatus } from "./panels/answer";
import { Chart } from "./panels/chart";
import { CodePanel } from "./panels/code";
import { getElement, onClick, setText } from "./panels/dom";
import { connectForm, showForm } from "./panels/form";
import { connectLinks, loadInitialQuestion, showProblem } from "./panels/links";
import { PasteDialog } from "./panels/paste";
import { populatePieceList, showDiagram } from "./panels/piece";
import { CellInspector } from "./panels/inspector";
import { Slider } from "./panels/slider";
import { BoardPanel } from "./panels/board";
import { Tools } from "./panels/tools";
import { Store } from "./question/store";

/** Lets the first question finish and render before the warm-up starts. */
const WARM_UP_DELAY_MS = 300;

async function startApp(): Promise<void> {
  const module = await WebAssembly.compile(await (await fetch(wasmUrl)).arrayBuffer());
  // Parsing has its own worker, so that it never waits for a count.
  const [countingEngine, parsingEngine] = [new Engine(module), new Engine(module)];
  const store = new Store(await loadInitialQuestion(parsingEngine));

  const view = new BoardView();
  const boardPanel = new BoardPanel(store, view);
  const tools: Tools = new Tools(store, () => inspector.refresh());
  const inspector = new CellInspector(parsingEngine, view, () => tools.hint);
  const [slider, chart, codePanel] = [new Slider(store), new Chart(store), new CodePanel()];
  new PasteDialog(store, parsingEngine);
  new BoardInput(
    store,
    view,
    () => tools.tool,
    (cell) => inspector.setHoveredCell(cell),
  );
  connectForm(store);
  connectLinks(store, parsingEngine);

  const solver = new Solver(countingEngine, {
    onHeadline: showHeadline,
    onStatus: showStatus,
    onDetails(report) {
      boardPanel.showReport(report);
      inspector.showReport(report);
      for (const panel of [slider, chart, codePanel]) panel.show(report);
    },
  });
  onClick("stop", () => {
    solver.stop();
    getElement("resume", HTMLButtonElement).focus();
  });
  onClick("resume", () => solver.solve(store.question));

  const showPiece = async (): Promise<void> => {
    const { piece } = store.question;
    const diagram = await parsingEngine.sendRequest("piece", { piece: piece.trim() }).catch((error: unknown) => {
      // The solver reports a piece that does not parse.
      if (error instanceof EngineError) return undefined;
      throw error;
    });
    if (piece !== store.question.piece) return;
    // The diagram shows a grid, so it does not apply to points or a graph.
    showDiagram(store.question.board.kind === "grid" ? diagram : undefined);
    if (diagram) boardPanel.showPiece(piece, diagram.isHexagonal);
  };
  const showQuestion = (): void => {
    getElement("answer", HTMLElement).setAttribute("aria-busy", "true");
    showForm(store.question);
    showProblem(store.question);
    tools.show(store.question);
    boardPanel.showQuestion();
    void showPiece();
    solver.solve(store.question);
  };
  store.subscribe(showQuestion);
  store.subscribe(() => setText("notice", ""));
  darkSchemeQuery.addEventListener("change", () => void showPiece());
  getElement("main", HTMLElement).inert = false;
  showQuestion();
  populatePieceList(await parsingEngine.sendRequest("pieces", {}), (piece) => store.edit({ piece }));
  setTimeout(() => void warmUpEngine(countingEngine), WARM_UP_DELAY_MS);
}

startApp().catch((error: unknown) => {
  setText("activity-name", "");
  setText("notice", `The engine did not start. It needs a browser with WebAssembly SIMD. (${String(error)})`);
});
