// The API key, and the form that appears when the service asks for one.

import { element, prose } from "./dom.js";
import { keep, recall } from "./storage.js";

// What a chat or a word processor wraps around a key: spaces, invisible marks and curly quotes.
const WRAPPING = /^[\s\p{Cf}\p{Pi}\p{Pf}„]+|[\s\p{Cf}\p{Pi}\p{Pf}]+$/gu;
const WHERE_FROM =
  "Whoever runs this service has one: it is any of the keys in its `NEXTMOVE_API_KEYS` setting. " +
  "This tab keeps it until you close it.";

const input = element("input", { type: "password", autocomplete: "off", required: true });
const verdict = element("p", { className: "trouble", role: "alert" });
const form = element(
  "form",
  { id: "key-form", className: "card", hidden: true },
  element("h2", {}, "This service needs a key"),
  prose(WHERE_FROM, "hint"),
  element(
    "div",
    { className: "controls" },
    element("label", {}, "API key", input),
    element("button", { className: "primary" }, "Use key"),
  ),
  verdict,
);

let key = recall("key") ?? "";
let entered = Promise.withResolvers();

export const currentKey = () => key;
export const nextKey = () => entered.promise;

/** A header holds bytes, so the key goes as UTF-8, as it would from curl. */
export function keyHeaders() {
  const bytes = String.fromCharCode(...new TextEncoder().encode(key));
  return key ? { Authorization: `Bearer ${bytes}` } : {};
}

/** Asks for a key, and says what may be wrong with the one that was sent. */
export function keyWasRefused() {
  const [stray] = key.match(/[^!-~]|["']/u) ?? [];
  const advice = stray
    ? `It holds the character [${stray}], which may have slipped in when it was copied.`
    : "Check that all of it was copied, and that it is for this service.";
  verdict.textContent = key ? `The service refused that key. ${advice}` : "";
  form.hidden = false;
  input.focus();
}

/** Only a key that has worked puts the form away, or is kept. */
export function keyWasAccepted() {
  form.hidden = true;
  keep("key", key);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  key = input.value.replace(WRAPPING, "").replace(/\p{Cc}/gu, "");
  verdict.textContent = "";
  entered.resolve();
  entered = Promise.withResolvers();
});
document.querySelector("main").before(form);
