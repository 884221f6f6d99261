// Holds the current question and the undo stack.

import type { Question } from "./question";

const MAX_UNDO_DEPTH = 100;

export class Store {
  private undoStack: Question[] = [];
  private lastEditedField: string | undefined;
  private readonly listeners: (() => void)[] = [];

  constructor(private currentQuestion: Question) {}

  get question(): Question {
    return this.currentQuestion;
  }

  get canUndo(): boolean {
    return this.undoStack.length > 0;
  }

  subscribe(listener: () => void): void {
    this.listeners.push(listener);
  }

  /**
   * Applies `change` as one undo step, merged with immediately preceding edits of the same `field`. Resets the slider
   * to its maximum, which shows the answer.
   */
  edit(change: Partial<Question>, field?: string): void {
    const isSameField = field !== undefined && field === this.lastEditedField;
    if (!isSameField) this.undoStack = [...this.undoStack.slice(1 - MAX_UNDO_DEPTH), this.currentQuestion];
    this.lastEditedField = field;
    this.updateWithoutUndo({ ...change, step: undefined });
  }

  /** Like `edit`, but for a complete question, whose slider position is preserved. */
  loadQuestion(question: Question): void {
    this.edit(question);
    if (question.step !== undefined) this.updateWithoutUndo({ step: question.step });
  }

  /** Applies `change` without an undo step, as for the rest of a stroke or a slider move. */
  updateWithoutUndo(change: Partial<Question>): void {
    this.currentQuestion = { ...this.currentQuestion, ...change };
    for (const listener of this.listeners) listener();
  }

  undo(): void {
    const previousQuestion = this.undoStack.pop();
    this.lastEditedField = undefined;
    if (previousQuestion !== undefined) this.updateWithoutUndo(previousQuestion);
  }
}
