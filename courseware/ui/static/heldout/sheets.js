// Moving between the questions of an attempt. They are fetched once, so that it works offline too.
import { enhance, loadKatex } from "./enhance.js";
import { ask } from "./server.js";

export class Sheets {
  #loading = null;

  constructor(holder, url, beforeLoad, onLoad) {
    Object.assign(this, { holder, url, beforeLoad, onLoad });
    // A whole room starts together, so spread the requests out.
    setTimeout(() => this.load(), 1000 + Math.random() * 30_000);
    addEventListener("online", () => this.load());
    addEventListener("popstate", () => this.show(location.pathname));
    document.addEventListener("click", async (event) => {
      const link = event.target.closest("a[data-question]");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      await this.load();
      if (this.show(link.pathname)) history.pushState(null, "", link.href);
      else if (navigator.onLine) location.assign(link.href);
    });
  }

  get forms() {
    return [...this.holder.querySelectorAll("form[data-page]")];
  }

  load() {
    this.#loading ??= this.#fetch().catch(() => (this.#loading = null));
    return this.#loading;
  }

  async #fetch() {
    await this.beforeLoad();
    const { html } = await ask(this.url);
    const all = Object.assign(document.createElement("template"), { innerHTML: html ?? "" }).content;
    if (!html) throw new Error("The questions were refused.");
    const known = this.forms.map((form) => form.dataset.page);
    for (const form of [...all.children].filter((form) => !known.includes(form.dataset.page))) {
      form.hidden = true;
      this.holder.append(form);
      this.onLoad(form);
    }
    if (this.holder.querySelector(".math")) loadKatex();
  }

  show(page) {
    const wanted = this.forms.find((form) => form.dataset.page === page);
    if (!wanted) return false;
    for (const form of this.forms) form.hidden = form !== wanted;
    for (const link of document.querySelectorAll(".navigator a")) {
      link.ariaCurrent = link.pathname === page ? "page" : null;
    }
    enhance(wanted);
    wanted.querySelector("h1").focus();
    return true;
  }
}
