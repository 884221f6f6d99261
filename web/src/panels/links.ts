// Synchronises the URL with the question. The contest problems and the other examples are ordinary links.

import type { Engine } from "../engine/engine";
import { formatAddress, parseAddress } from "../question/address";
import { detectContestProblem, type Question } from "../question/question";
import type { Store } from "../question/store";
import { copyOnClick, getElement, setText } from "./dom";

/** Browsers rate-limit history updates. */
const URL_DEBOUNCE_MS = 300;

/** Firefox rejects a URL of 1 MiB. The limit is the same in every browser, so that a link opens in all of them. */
const MAX_URL_LENGTH = 1_000_000;

/** Starts the hash of a history entry whose address is in `history.state`. */
const PLACEHOLDER_PREFIX = "#too-long-";

const STATUS_TEXT_BY_STORAGE = {
  url: "",
  state: "This question is too long for a link. A reload keeps it; to share it, copy the command.",
  unsaved: "The browser did not store this question, so a reload would lose it. To keep it, copy the command.",
};

type AddressStorage = keyof typeof STATUS_TEXT_BY_STORAGE;

/** Falls back to the first contest problem if the URL has no hash or an invalid one. */
export async function loadInitialQuestion(engine: Engine): Promise<Question> {
  const linkedQuestion = location.hash === "" ? undefined : await tryParseLink(location.hash, engine);
  return linkedQuestion ?? parseAddress(getElement("fairy-chess", HTMLAnchorElement).hash, engine);
}

/** Returns `hash`, or the address in `history.state` if `hash` is a placeholder. */
function resolveAddress(hash: string): string {
  if (!hash.startsWith(PLACEHOLDER_PREFIX)) return hash;
  const state: unknown = history.state;
  if (typeof state !== "string") throw new Error("its question was too long for a link");
  return state;
}

/** Browsers throw if the state is too large, or if the history changes too often. */
function tryReplaceState(state: string | null, hash: string): boolean {
  try {
    history.replaceState(state, "", hash);
    return true;
  } catch {
    return false;
  }
}

/** Stores `address` in the current history entry, and returns where. */
function storeAddress(address: string): AddressStorage {
  const urlLength = location.href.length - location.hash.length + address.length;
  if (urlLength <= MAX_URL_LENGTH && tryReplaceState(null, address)) return "url";
  // Back fires `hashchange` only between entries with different hashes.
  const placeholder = `${PLACEHOLDER_PREFIX}${Date.now()}`;
  if (tryReplaceState(address, placeholder)) return "state";
  // Otherwise a reload would show the answer to an earlier question.
  tryReplaceState(null, placeholder);
  return "unsaved";
}

async function tryParseLink(hash: string, engine: Engine): Promise<Question | undefined> {
  try {
    return await parseAddress(resolveAddress(hash), engine);
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    setText("notice", `This link cannot be opened: ${error.message}.`);
    return undefined;
  }
}

export function connectLinks(store: Store, engine: Engine): void {
  let debounceTimerId: number | undefined;
  const saveAddress = (): AddressStorage => {
    const storage = storeAddress(formatAddress(store.question));
    setText("link-status", STATUS_TEXT_BY_STORAGE[storage]);
    return storage;
  };
  const openAddress = async (address: string): Promise<void> => {
    clearTimeout(debounceTimerId);
    const question = await tryParseLink(address, engine);
    if (question) store.loadQuestion(question);
  };
  store.subscribe(() => {
    clearTimeout(debounceTimerId);
    debounceTimerId = window.setTimeout(saveAddress, URL_DEBOUNCE_MS);
  });
  addEventListener("hashchange", (event) => void openAddress(new URL(event.newURL).hash));
  // Save first, so that Back restores the current question and the link's hash differs from the current one.
  for (const link of document.querySelectorAll("nav a")) link.addEventListener("click", saveAddress);
  copyOnClick("copy-link", () => {
    if (saveAddress() !== "url") throw new Error("the URL does not hold the question");
    return location.href;
  });
  if (typeof history.state === "string") setText("link-status", STATUS_TEXT_BY_STORAGE.state);
}

/** Highlights the contest problem that `question` is an instance of, and shows its statement. */
export function showProblem(question: Question): void {
  const problem = detectContestProblem(question);
  for (const link of document.querySelectorAll(".contests a"))
    link.setAttribute("aria-current", String(link.id === problem));
  for (const statement of document.querySelectorAll<HTMLElement>("[data-problem]")) {
    statement.hidden = statement.dataset.problem !== problem;
  }
}
