// How people play the game when they meet it once, from /predict-distribution, beside Nash.

import { bar, byId, capitalised, counted, element, spoken } from "./dom.js";
import { ROLES } from "./games.js";
import { Question } from "./question.js";

const question = new Question(byId("editor"), "predict-distribution", show);
let game;

export function predictFirstPlay(chosen) {
  game = chosen;
  question.ask({ ...game.spelling, baselines: true });
}

export const withdrawFirstPlay = (why) => question.withdraw(why);

function show() {
  if (question.answer) for (const role of ROLES) showRole(role, question.answer);
}

function showRole(role, answer) {
  const labels = game[`${role}_actions`].map(spoken);
  const nash = answer.baselines.nash?.[role];
  const actions = answer[role].map((p, n) =>
    element(
      "div",
      { className: "action bars" },
      element("b", {}, capitalised(labels[n])),
      bar("People", p),
      nash && bar("Theory", nash[n], "muted"),
    ),
  );
  byId(`${role}-play`).replaceChildren(...actions);
  const { index, expected_payoff } = answer.best_response[role];
  const worth = counted(Number(expected_payoff.toFixed(2)) || 0, "point");
  byId(`${role}-reply`).textContent =
    `Against a person, no move earns more than ${labels[index]}: ${worth} on average.`;
}
