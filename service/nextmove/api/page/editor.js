// The table of points, as fields to type in.

import { byId, capitalised, element, figure, spoken } from "./dom.js";
import { ROLES, nameOfPayoff, resized } from "./games.js";
import { readNumber } from "./numbers.js";

const FEWEST_ACTIONS = 2;
const MOST_ACTIONS = 6;

const table = byId("payoffs");

/** Shows `draft`, and calls `onEdit` with a new one after each change. */
export function showEditor(draft, onEdit) {
  const inputs = draft.cells.map((row, r) =>
    row.map((cell, c) => cell.map((text, n) => payoffInput(text, n, nameOfPayoff(draft, r, c, n)))),
  );
  const typed = () => {
    const cells = inputs.map((row) => row.map((pair) => pair.map((input) => input.value)));
    return { ...draft, cells };
  };
  showTable(draft.actions, inputs);
  markUp(inputs.flat(2));
  table.oninput = () => {
    markUp(inputs.flat(2));
    onEdit(typed());
  };
  for (const role of ROLES) {
    showCount(role, draft.actions[role].length, (count) => {
      const next = resized(typed(), role, count);
      showEditor(next, onEdit);
      onEdit(next);
    });
  }
}

/** A text field, since one for numbers drops the characters that it does not know as they come. */
function payoffInput(value, side, ariaLabel) {
  const className = ROLES[side];
  return element("input", { value, className, ariaLabel, autocomplete: "off", spellcheck: false });
}

function showTable(actions, inputs) {
  const heading = (role, label) =>
    element("th", { scope: role, className: role }, capitalised(spoken(label)));
  const cell = (pair) => element("td", {}, element("div", {}, ...pair));
  table.tBodies[0].replaceChildren(
    element("tr", {}, element("td", {}), ...actions.col.map((label) => heading("col", label))),
    ...inputs.map((row, r) => element("tr", {}, heading("row", actions.row[r]), ...row.map(cell))),
  );
}

function showCount(role, count, onChoice) {
  const select = byId(`${role}-count`);
  const length = Math.max(count, MOST_ACTIONS) - FEWEST_ACTIONS + 1;
  select.replaceChildren(...Array.from({ length }, (_, n) => new Option(FEWEST_ACTIONS + n)));
  select.value = count;
  select.onchange = () => onChoice(Number(select.value));
}

/** Widens each field to its text, marks what is no number, and spells out fractions and commas. */
function markUp(inputs) {
  const readings = new Set();
  for (const input of inputs) {
    input.style.setProperty("--characters", input.value.length);
    try {
      const number = readNumber(input.value);
      if (/[,/]/.test(input.value)) readings.add(`${input.value.trim()} as ${figure(number)}`);
      input.ariaInvalid = false;
    } catch {
      input.ariaInvalid = true;
    }
  }
  byId("read-as").textContent = readings.size ? `Reading ${[...readings].join("; ")}.` : "";
}
