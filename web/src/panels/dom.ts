// DOM helpers. Text is always inserted as text, never as markup.

export function getElement<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} with id '${id}'`);
  return element;
}

export function getInputsByName(name: string): HTMLInputElement[] {
  return [...document.querySelectorAll<HTMLInputElement>(`input[name="${name}"]`)];
}

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  text = "",
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

/** Skips the update if `text` is unchanged, which preserves the selection and avoids a screen reader announcement. */
export function setText(id: string, text: string): void {
  const target = getElement(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

export function setVisible(id: string, isVisible: boolean): void {
  getElement(id, HTMLElement).hidden = !isVisible;
}

export function onClick(id: string, handler: () => void): void {
  getElement(id, HTMLButtonElement).addEventListener("click", handler);
}

/** Copies `getText()` on click. The button's label briefly reports success or failure. */
export function copyOnClick(id: string, getText: () => string): void {
  const label = getElement(id, HTMLButtonElement).textContent;
  const copyToClipboard = async (): Promise<void> => navigator.clipboard.writeText(getText());
  onClick(id, () => {
    void copyToClipboard()
      .then(
        () => setText(id, "Copied"),
        () => setText(id, "Not allowed"),
      )
      .then(() => setTimeout(() => setText(id, label), 1500));
  });
}

/** Like `setText`, but the first line wraps only at spaces, never between a flag's two dashes. */
export function setCodeText(id: string, text: string): void {
  const target = getElement(id, HTMLElement);
  if (target.textContent === text) return;
  const firstLine = text.split("\n", 1).join();
  target.replaceChildren(
    ...firstLine.split(/(?<= )/).map((word) => createElement("span", word)),
    text.slice(firstLine.length),
  );
}
