// A match against /recommend-move. The bot's move is fetched before the person makes theirs, so a
// round is played whole, in the page, and no outage can drop or double it.

import { byId, percent, spoken } from "./dom.js";
import { showKindOfPlayer } from "./kind.js";
import { showMoves, showMovesPaused } from "./moves.js";
import { Question } from "./question.js";
import { nextRoundRequest, withRound } from "./record.js";
import { showScoreboard } from "./scoreboard.js";
import { keep, recall } from "./storage.js";

const newcomer = () => ({ matches: [], seed: crypto.getRandomValues(new Uint32Array(1))[0] });

const question = new Question(byId("match"), "recommend-move", onReply);
const cooperation = byId("objective").querySelector("[value=cooperation]");
const state = recall("match") ?? { objective: "own_payoff", skill: 1, ...newcomer() };
let game = null;
let held = []; // Moves made in the instant before the bot was ready for them.

/** Goes on with the latest match if it is of `chosen`. Otherwise the next move starts one. */
export function playGame(chosen) {
  game = chosen;
  held = [];
  showMoves(game.row_actions, onMove);
  change({});
}

/** Only a dilemma has cooperation, and it is the service that knows whether a new game is one. */
export function dropCooperation() {
  if (state.objective === "cooperation") state.objective = "own_payoff";
}

export function pauseGame(why) {
  game = null;
  held = [];
  question.withdraw(why);
}

/** Only a new round is `monitor`ed, or the service's live accuracy would count it many times. */
function change(changes, monitor = false) {
  keep("match", Object.assign(state, changes));
  const { matches, objective, skill, seed } = state;
  byId("objective").value = objective;
  byId("skill").value = skill;
  byId("skill-value").textContent = percent(skill);
  if (!game) return;
  showScoreboard(matches, game);
  const settings = { objective, skill, seed, explain: true, monitor };
  question.ask({ ...nextRoundRequest(matches, game), ...settings });
  showPause();
}

function onMove(label) {
  if (question.trouble) return; // The buttons show that they are paused.
  held.push(label);
  playHeldMove();
}

function playHeldMove() {
  if (!question.answer || held.length === 0) return;
  change({ matches: withRound(state.matches, game, held.shift(), question.answer) }, true);
}

function showPause() {
  const { trouble } = question;
  showMovesPaused(Boolean(trouble));
  byId("held").textContent =
    trouble && held.length ? `Kept for when it answers: ${held.map(spoken).join(", ")}.` : "";
}

function onReply() {
  const { answer } = question;
  showPause();
  if (!answer) return;
  cooperation.disabled = !("p_cooperate" in answer);
  showKindOfPlayer(state.matches.length > 0 ? answer.cluster : null);
  playHeldMove();
}

byId("objective").addEventListener("change", ({ target }) => change({ objective: target.value }));
byId("skill").addEventListener("input", ({ target }) => change({ skill: target.valueAsNumber }));
byId("forget").addEventListener("click", () => {
  held = [];
  change(newcomer());
});
