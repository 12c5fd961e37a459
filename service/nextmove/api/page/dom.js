// Small pieces of markup and wording that every page uses.

export const byId = (id) => document.getElementById(id);
export const percent = (p) => `${Math.round(100 * p)}%`;
export const figure = (x) => x.toLocaleString("en", { maximumSignificantDigits: 6 });
export const spoken = (name) => name.replaceAll("_", " ");
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (n, noun) => `${figure(n)} ${noun}${Math.abs(n) === 1 ? "" : "s"}`;

/** Children that are strings become text, never markup. Those that are false are left out. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** A paragraph in which what stands between backticks is code. */
export function prose(text, className = "") {
  const parts = text.split("`").map((part, n) => (n % 2 ? element("code", {}, part) : part));
  return element("p", { className }, ...parts);
}

/** A labelled bar, as long as the probability `p`. */
export function bar(label, p, className = "") {
  const fill = element("span", { className: "fill", style: `width: ${100 * p}%` });
  const track = element("span", { className: "track" }, fill);
  const parts = [element("span", {}, label), track, element("span", {}, percent(p))];
  return element("div", { className: `bar ${className}` }, ...parts);
}

/** Shows a refusal or a wait in `place`, or with no `trouble` clears it. */
export function showTrouble(place, trouble) {
  place.textContent = trouble?.message ?? "";
  place.classList.toggle("waiting", Boolean(trouble?.waiting));
}
