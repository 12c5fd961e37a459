// A payoff matrix to edit, and /predict-distribution's answer beside Nash.

import { ask, bar, byId, element, onKeyEntered } from "./shared.js";
import { showCurl, showError, showNotes } from "./shared.js";

// Each cell is [row player's payoff, column player's].
const PRESETS = {
  "Lopsided matching pennies": [[[32, 4], [4, 8]], [[4, 8], [8, 4]]],
  "Prisoner's dilemma": [[[3, 3], [0, 5]], [[5, 0], [1, 1]]],
  "Stag hunt": [[[9, 9], [0, 8]], [[8, 0], [7, 7]]],
  "Battle of the sexes": [[[6, 2], [0, 0]], [[0, 0], [2, 6]]],
  "Traveller's dilemma": [
    [[8, 8], [10, 6], [10, 6]],
    [[6, 10], [9, 9], [11, 7]],
    [[6, 10], [7, 11], [10, 10]],
  ],
};
const ROLES = ["row", "col"];
const ACTIONS = { row: [..."ABCDE"], col: [..."VWXYZ"] };
const PLAYER = { row: "Row", col: "Column" };

const section = byId("matrix");
let inputs = []; // [row][column][role]
let latest = 0;

const actionsOf = (role) => ACTIONS[role].slice(0, Number(byId(`${role}-count`).value));

function payoffInput(role, row, column, value) {
  const ariaLabel = `${PLAYER[role]} player's payoff at ${row}, ${column}`;
  return element("input", { type: "number", step: "any", className: role, ariaLabel, value });
}

function buildTable(cells) {
  inputs = actionsOf("row").map((row, r) =>
    actionsOf("col").map((column, c) =>
      ROLES.map((role, n) => payoffInput(role, row, column, cells[r]?.[c]?.[n] ?? 0)),
    ),
  );
  const heading = (role, name) => element("th", { scope: role, className: role }, name);
  const cell = (pair) => element("td", {}, element("div", {}, ...pair));
  byId("payoffs").tBodies[0].replaceChildren(
    element("tr", {}, element("td", {}), ...actionsOf("col").map((name) => heading("col", name))),
    ...inputs.map((row, r) => element("tr", {}, heading("row", ACTIONS.row[r]), ...row.map(cell))),
  );
  update();
}

function readRequest() {
  const blank = inputs.flat(2).find((input) => !Number.isFinite(input.valueAsNumber));
  if (blank) throw new Error(`${blank.ariaLabel} must be a number.`);
  const payoffs = (n) => inputs.map((row) => row.map((pair) => pair[n].valueAsNumber));
  return { row_payoffs: payoffs(0), col_payoffs: payoffs(1), baselines: true };
}

async function predict() {
  const request = readRequest();
  showCurl(section, "predict-distribution", request);
  return ask("predict-distribution", request);
}

async function update() {
  const turn = ++latest;
  const { answer, error } = await predict().then(
    (answer) => ({ answer }),
    (error) => ({ error }),
  );
  if (turn !== latest) return; // the matrix has been edited since
  showError(section, error?.message);
  showNotes(section, answer?.notes ?? []);
  byId("play").hidden = !answer;
  if (answer) ROLES.forEach((role) => showPlay(role, answer));
}

function showPlay(role, answer) {
  const nash = answer.baselines.nash?.[role];
  const pairs = answer[role].map((p, n) => {
    const bars = [bar("People", p), ...(nash ? [bar("Nash", nash[n], "muted")] : [])];
    return element("div", { className: "action" }, element("b", {}, ACTIONS[role][n]), ...bars);
  });
  byId(`${role}-play`).replaceChildren(...pairs);
  const { index, expected_payoff } = answer.best_response[role];
  const worth = expected_payoff.toLocaleString("en", { maximumSignificantDigits: 3 });
  byId(`${role}-reply`).textContent = `Best against people: ${ACTIONS[role][index]}, worth ${worth}`;
}

function loadPreset() {
  const cells = PRESETS[byId("preset").value];
  byId("row-count").value = cells.length;
  byId("col-count").value = cells[0].length;
  buildTable(cells);
}

const options = (names) => names.map((name) => element("option", {}, name));

byId("preset").append(...options(Object.keys(PRESETS)));
byId("preset").addEventListener("change", loadPreset);
for (const role of ROLES) {
  byId(`${role}-count`).append(...options(["2", "3", "4", "5"]));
  byId(`${role}-count`).addEventListener("change", () =>
    buildTable(inputs.map((row) => row.map((pair) => pair.map((input) => input.value)))),
  );
}
byId("payoffs").addEventListener("input", update);
onKeyEntered(update);
loadPreset();
