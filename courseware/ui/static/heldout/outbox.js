// Answers on their way to the server.
//
// A change is written to localStorage at once, and removed only when the server says that it has
// stored it. So it outlives a lost network, a reload and a crash. Each page load is a writer with
// a rising sequence number, which lets the server tell a newer save from a slow or repeated one.
import { asBody } from "./fields.js";
import { ask } from "./server.js";

const PREFIX = `heldout:answer:${document.body.dataset.user}:`;
const RETRY_MS = 2000;

// Storage may be switched off or full. Answers then wait in memory alone.
function storing(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const storedKeys = () => storing((store) => Object.keys(store).filter((key) => key.startsWith(PREFIX))) ?? [];
export const hasWaiting = () => storedKeys().length > 0;

export class Outbox extends EventTarget {
  writer = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  trouble = null; // "offline", or the reply that refused the last save
  #sequence = 0;
  #waiting = new Map();
  #changed = new Set();
  #timer = null;
  #sending = null;

  constructor() {
    super();
    addEventListener("online", () => this.flush());
    addEventListener("pagehide", () => {
      for (const save of this.#waiting.values()) this.#post(save, { keepalive: true }).catch(() => {});
    });
  }

  get size() {
    return this.#waiting.size;
  }

  holds(urlPrefix) {
    return [...this.#waiting.values()].some((save) => save.url.startsWith(urlPrefix));
  }

  // Takes over what other pages left, oldest first. Sending one twice is harmless.
  adopt() {
    const left = storedKeys().map((key) => [key, JSON.parse(localStorage.getItem(key))]);
    left.sort(([, a], [, b]) => a.order - b.order);
    for (const [key, save] of left) this.#waiting.set(key, save);
    this.flush();
    return left.map(([, save]) => save);
  }

  put(url, raw, replaces, delay) {
    const key = `${PREFIX}${url}:${this.writer}`;
    const save = { url, raw, replaces, writer: this.writer, sequence: ++this.#sequence, order: Date.now() };
    this.#waiting.set(key, save);
    this.#changed.add(url);
    storing((store) => store.setItem(key, JSON.stringify(save)));
    if (!delay) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), delay);
    this.dispatchEvent(new Event("change"));
  }

  // Resolves to whether everything has been stored.
  flush() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
      if (this.size) this.#timer ??= setTimeout(() => this.flush(), this.trouble ? RETRY_MS : 0);
      this.dispatchEvent(new Event("change"));
    });
    return this.#sending;
  }

  #post({ url, raw, replaces, writer, sequence }, options) {
    return ask(url, asBody(raw, { replaces, writer, sequence }), options);
  }

  async #send() {
    this.trouble = null;
    for (const key of [...this.#waiting.keys()]) {
      const save = this.#waiting.get(key);
      const reply = await this.#post(save).catch(() => null);
      if (reply?.status === 200) {
        this.#forget(key, save);
        this.dispatchEvent(new CustomEvent("stored", { detail: { save, reply } }));
      } else if (reply?.status === 404 && save.writer !== this.writer) {
        this.#waiting.delete(key); // of a course that the user has left: it stays in storage
      } else if (reply?.status === 400 && this.#supersedes(save)) {
        this.#forget(key, save);
      } else {
        this.trouble = reply && reply.status < 500 ? reply : "offline";
        if (this.trouble === "offline") break;
      }
    }
    return !this.size;
  }

  // Whether this page has since changed an answer that an earlier page could not save.
  #supersedes(save) {
    return save.writer !== this.writer && this.#changed.has(save.url);
  }

  #forget(key, save) {
    if (this.#waiting.get(key) === save) this.#waiting.delete(key);
    storing((store) => JSON.parse(store.getItem(key))?.sequence === save.sequence && store.removeItem(key));
  }
}
