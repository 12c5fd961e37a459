// The choice of game, which both cards follow.

import { byId, showTrouble } from "./dom.js";
import { showEditor } from "./editor.js";
import { predictFirstPlay, withdrawFirstPlay } from "./first-play.js";
import { FIRST_DRAFT, draftOf, readGame } from "./games.js";
import { dropCooperation, pauseGame, playGame } from "./match.js";
import { keepAsking } from "./service.js";
import { keep, recall } from "./storage.js";

const OWN = {
  title: "Your own game",
  description: "The game in the table of points. You pick a row, and the bot picks a column.",
};

// `name` is empty for the person's own game, whose `draft` is kept while they play the others.
const choice = recall("game") ?? { name: "prisoners_dilemma", draft: FIRST_DRAFT };
let named;

const chosenDraft = () => (choice.name ? draftOf(named[choice.name]) : choice.draft);

function choose(changes) {
  keep("game", Object.assign(choice, changes));
  dropCooperation();
  showChoice();
}

function showChoice() {
  byId("game").value = choice.name;
  const { description } = named[choice.name] ?? OWN;
  const seat = description.includes("row player") ? " You are the row player." : "";
  byId("description").textContent = description + seat;
  let game;
  try {
    game = readGame(chosenDraft(), choice.name);
  } catch (error) {
    withdrawFirstPlay(error.message);
    return pauseGame("Play goes on once every cell in the table of points holds a number.");
  }
  predictFirstPlay(game);
  playGame(game);
}

function showDraft() {
  showEditor(chosenDraft(), (draft) => choose({ name: "", draft }));
}

function start(games) {
  named = games;
  if (!(choice.name in named)) choice.name = "";
  const options = Object.entries({ ...named, "": OWN });
  byId("game").append(...options.map(([name, { title }]) => new Option(title, name)));
  byId("game").addEventListener("change", ({ target }) => {
    choose({ name: target.value });
    showDraft();
  });
  showChoice();
  showDraft();
  showTrouble(byId("loading"), null);
  byId("cards").hidden = false;
}

const listed = await keepAsking("games", undefined, (t) => showTrouble(byId("loading"), t));
if (listed) start(listed.games);
