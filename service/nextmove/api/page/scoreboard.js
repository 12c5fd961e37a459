// What has happened: the last round, the score, and what the bot made of the person.

import { bar, byId, capitalised, counted, element, figure, percent, spoken } from "./dom.js";
import { shortName, tintOf } from "./moves.js";
import { isOver, matchOnShow, wasGuessed } from "./record.js";

const ROUNDS_ON_SHOW = 10;
// The service writes about the person to somebody else, and the page writes to the person.
const TO_THE_PERSON = { "their partner": "the bot", their: "your", they: "you", them: "you" };
const ABOUT_THE_PERSON = new RegExp(`\\b(${Object.keys(TO_THE_PERSON).join("|")})\\b`, "gi");

const sum = (numbers) => numbers.reduce((total, x) => total + x, 0);
const total = (match, side) => Number(sum(match.rounds.map((r) => r.points[side])).toPrecision(12));

export function showScoreboard(matches, game) {
  const match = matchOnShow(matches, game);
  byId("verdict").replaceChildren(...verdict(match));
  showRounds(match, matches.includes(match) ? matches.length : matches.length + 1);
  byId("your-points").textContent = figure(total(match, "human"));
  byId("bot-points").textContent = figure(total(match, "bot"));
  showHitRate(matches);
  showReading(match);
}

function verdict(match) {
  const last = match.rounds.at(-1);
  if (!last) return ["Your move. The bot picks first, unseen, then shows what it expected of you."];
  const { human, bot, points } = last;
  const [className, said] = wasGuessed(last)
    ? ["bad", "It saw that coming."]
    : ["good", "You surprised it."];
  return [
    element("b", { className }, said),
    ` You played ${spoken(human)} and it played ${spoken(bot)}: ` +
      `${counted(points.human, "point")} for you, ${figure(points.bot)} for the bot.`,
    isOver(match) ? ` ${result(match)} Play on for a rematch: it remembers you.` : "",
  ];
}

function result(match) {
  const lead = total(match, "human") - total(match, "bot");
  if (lead === 0) return "The match ends level.";
  return `The match ends with ${lead > 0 ? "you" : "the bot"} ${figure(Math.abs(lead))} ahead.`;
}

function showRounds({ game, rounds }, number) {
  const latest = rounds.slice(-ROUNDS_ON_SHOW);
  const row = (heading, cell) => {
    const cells = Array.from({ length: ROUNDS_ON_SHOW }, (_, n) =>
      latest[n] ? cell(latest[n]) : element("td", {}),
    );
    return element("tr", {}, element("th", { scope: "row" }, heading), ...cells);
  };
  const move = (labels, label, look) => {
    const className = `${look} ${tintOf(labels, label)}`;
    return element("td", { className, title: spoken(label) }, shortName(labels, label));
  };
  byId("rounds").caption.textContent =
    `Match ${number}: ${rounds.length} of ${game.rounds} rounds played`;
  byId("rounds").tBodies[0].replaceChildren(
    row("Its guess", (r) => move(game.row_actions, r.guess, wasGuessed(r) ? "hit" : "miss")),
    row("You", (r) => move(game.row_actions, r.human, "played")),
    row("The bot", (r) => move(game.col_actions, r.bot, "played")),
  );
}

function showHitRate(matches) {
  const rounds = matches.flatMap((match) => match.rounds);
  const hits = rounds.filter(wasGuessed).length;
  const luckyHits = sum(matches.map((m) => m.rounds.length / m.game.row_actions.length));
  byId("hit-rate").textContent = rounds.length ? percent(hits / rounds.length) : "–";
  byId("hits").textContent = rounds.length
    ? `It has guessed ${hits} of your ${counted(rounds.length, "move")} since it met you. ` +
      `Blind luck would get ${percent(luckyHits / rounds.length)}.`
    : "";
}

function showReading({ game, rounds }) {
  const last = rounds.at(-1);
  byId("reading").hidden = !last;
  if (!last) return;
  const bars = game.row_actions.map((label) => {
    const name = capitalised(spoken(label)) + (label === last.human ? " (your move)" : "");
    return bar(name, last.probabilities[label], tintOf(game.row_actions, label));
  });
  const reasons = last.reasons.map(addressed);
  byId("expected-title").textContent =
    `What it expected of you in round ${rounds.length}${reasons.length ? ", and why" : ""}`;
  byId("expected").replaceChildren(...bars);
  byId("reasons").replaceChildren(...reasons.map((reason) => element("li", {}, reason)));
}

function addressed(message) {
  const toYou = (words) => TO_THE_PERSON[words.toLowerCase()];
  return capitalised(message.replace(ABOUT_THE_PERSON, toYou));
}
