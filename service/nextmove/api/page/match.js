// A repeated prisoner's dilemma against /recommend-move.

import { ask, bar, byId, element, onKeyEntered, percent } from "./shared.js";
import { showCurl, showError, showNotes } from "./shared.js";

const GAME = { payoffs: { R: 3, S: 0, T: 5, P: 1 }, rounds: 10 };
const { R, S, T, P } = GAME.payoffs;
const PAYOFF = { CC: R, CD: S, DC: T, DD: P };
const DID = { C: "cooperated", D: "defected" };

const section = byId("match");
let matches = [[]]; // of rounds: {human, bot, p}
let pending = Promise.resolve();

const movesOf = (match, side) => match.map((round) => round[side]).join("");
const wasCalled = ({ human, p }) => (p >= 0.5) === (human === "C");
const spoken = (name) => name.replaceAll("_", " ");

/** `played` as a request's `earlier` and `history`, under an endpoint's names for the sides. */
function asRequest(played, human, bot) {
  const all = played.map((match) => ({
    [human]: movesOf(match, "human"),
    [bot]: movesOf(match, "bot"),
  }));
  return { earlier: all.slice(0, -1), history: all.at(-1) };
}

function nextRequest() {
  const played = matches.at(-1).length === GAME.rounds ? [...matches, []] : matches;
  return { game: GAME, objective: byId("objective").value, ...asRequest(played, "human", "bot") };
}

/** Steps run in turn, so that quick presses all count, and in order. */
function inTurn(step) {
  pending = pending.then(step).then(
    () => showError(section),
    (error) => showError(section, error.message),
  );
}

async function play(human) {
  const request = nextRequest();
  const answer = await ask("recommend-move", request);
  if (request.earlier.length === matches.length) matches.push([]);
  matches.at(-1).push({ human, bot: answer.move, p: answer.p_cooperate });
  showNotes(section, answer.notes);
  await show(request);
}

async function show(request = nextRequest()) {
  showCurl(section, "recommend-move", request);
  showVerdict();
  showRounds();
  showScore();
  showCluster((await ask("assign-cluster", asRequest(matches, "player", "partner"))).cluster);
}

function showVerdict() {
  const match = matches.at(-1);
  const last = match.at(-1);
  const over = match.length === GAME.rounds ? " Match over. Play on: it remembers you." : "";
  byId("verdict").textContent = last
    ? `It gave you a ${percent(last.p)} chance of cooperating, and you ${DID[last.human]}. ` +
      `The bot ${DID[last.bot]}.${over}`
    : "Your move. The bot will then show what it expected of you.";
}

function showRounds() {
  const match = matches.at(-1);
  const row = (heading, cell) => {
    const cells = Array.from({ length: GAME.rounds }, (_, n) =>
      match[n] ? cell(match[n]) : element("td", {}),
    );
    return element("tr", {}, element("th", { scope: "row" }, heading), ...cells);
  };
  const move = (letter) => element("td", { className: letter }, letter);
  const forecast = (round) =>
    element("td", { className: wasCalled(round) ? "p" : "p missed" }, percent(round.p));
  byId("rounds").caption.textContent =
    `Match ${matches.length}: ${match.length} of ${GAME.rounds} rounds played`;
  byId("rounds").tBodies[0].replaceChildren(
    row("P(C)", forecast),
    row("You", (round) => move(round.human)),
    row("Bot", (round) => move(round.bot)),
  );
}

function showScore() {
  const rounds = matches.flat();
  const points = (own, other) => rounds.reduce((sum, r) => sum + PAYOFF[r[own] + r[other]], 0);
  byId("your-points").textContent = points("human", "bot");
  byId("bot-points").textContent = points("bot", "human");
  byId("called").textContent = `${rounds.filter(wasCalled).length} of ${rounds.length}`;
}

function showCluster({ name, probabilities }) {
  const begun = matches[0].length > 0;
  byId("cluster").textContent = begun ? spoken(name) : "not known yet";
  const bars = Object.entries(probabilities).map(([each, p]) =>
    bar(spoken(each), p, begun && each === name ? "" : "muted"),
  );
  byId("clusters").replaceChildren(...bars);
}

function forget() {
  matches = [[]];
  return show();
}

byId("cooperate").addEventListener("click", () => inTurn(() => play("C")));
byId("defect").addEventListener("click", () => inTurn(() => play("D")));
byId("restart").addEventListener("click", () => inTurn(forget));
document.addEventListener("keydown", (event) => {
  const elsewhere = event.target.closest("input, select, #matrix");
  if (elsewhere || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const move = event.key.toUpperCase();
  if (move in DID) inTurn(() => play(move));
});
onKeyEntered(() => inTurn(() => show()));
inTurn(() => show());
