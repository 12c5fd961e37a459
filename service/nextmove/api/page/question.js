// The one question that a card has open with the service. The card shows no other's answer.

import { curlCommand } from "./curl.js";
import { element, showTrouble } from "./dom.js";
import { keepAsking } from "./service.js";

// An answer that takes less than this replaces the last with no flicker in between.
const PATIENCE_MS = 600;
const SLOW = { message: "Waiting for the service…", waiting: true };

const PLAIN_NOTES = {
  outside_training_data:
    "The model has seen few people play a game like this, so take its numbers as a rough guess.",
  unused_input: "The model can't use every detail of the games here, and goes by the rest.",
  baseline_left_out: "This game is too large to work out all of the theory for it.",
};

export class Question {
  /** The answer to the latest request, once it has come. */
  answer = null;
  /** Why there is no answer, once that is worth showing: {message, waiting}. */
  trouble = null;

  #card;
  #path;
  #onChange;
  #asking = new AbortController();

  /** The card's `.live` parts are hidden during trouble. `onChange` follows an answer or trouble. */
  constructor(card, path, onChange) {
    this.#card = card;
    this.#path = path;
    this.#onChange = onChange;
  }

  /** Asks `request` in place of whatever was asked before. */
  async ask(request) {
    const signal = this.#replace(request);
    const slow = setTimeout(() => {
      if (!signal.aborted && !this.trouble) this.#settle(null, SLOW);
    }, PATIENCE_MS);
    const report = (trouble) => this.#settle(null, trouble);
    const answer = await keepAsking(this.#path, request, report, signal);
    clearTimeout(slow);
    if (!answer) return;
    this.#showCommand(request); // A key may have been entered since.
    this.#settle(answer, null);
  }

  /** Asks nothing, and shows why. */
  withdraw(message) {
    this.#replace(null);
    this.#settle(null, { message });
  }

  #replace(request) {
    this.#asking.abort();
    this.#asking = new AbortController();
    this.answer = null;
    this.#card.classList.add("asking");
    this.#showCommand(request);
    if (!this.trouble?.waiting) this.#showTrouble(null);
    return this.#asking.signal;
  }

  #settle(answer, trouble) {
    this.answer = answer;
    this.#card.classList.remove("asking");
    this.#showTrouble(trouble);
    this.#card.classList.toggle("answered", Boolean(answer));
    const notes = new Set(answer?.notes.map(({ code, message }) => PLAIN_NOTES[code] ?? message));
    const items = [...notes].map((note) => element("li", {}, note));
    this.#card.querySelector(".notes").replaceChildren(...items);
    this.#onChange();
  }

  #showTrouble(trouble) {
    this.trouble = trouble;
    showTrouble(this.#card.querySelector(".trouble"), trouble);
  }

  #showCommand(request) {
    const place = this.#card.querySelector(".curl");
    place.hidden = !request;
    const command = request ? curlCommand(this.#path, JSON.stringify(request)) : [];
    place.lastElementChild.replaceChildren(...command);
  }
}
