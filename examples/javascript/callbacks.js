// An Empirica experiment's server/src/callbacks.js: each player plays a match against the bot.
// In the stage "choose", the player's page calls player.round.set("move", label).

import { ClassicListenersCollector } from "@empirica/core/admin/classic";
import { botMove, finishMatch, recordRound } from "./nextmove.mjs";

const GAME = { name: "rock_paper_scissors", rounds: 10 };
const ACTIONS = ["rock", "paper", "scissors"];

export const Empirica = new ClassicListenersCollector();

Empirica.onGameStart(({ game }) => {
  for (let number = 1; number <= GAME.rounds; number++) {
    const round = game.addRound({ name: `Round ${number}` });
    round.addStage({ name: "choose", duration: 30 });
    round.addStage({ name: "result", duration: 10 });
  }
});

// Empirica awaits a callback given to `unique.on`, but not one given to `onStageEnded` or its kin.
// It runs only one of them for each event, so put your own code for these two events here.
Empirica.unique.on("stage", "ended", async (_, { stage, ended }) => {
  if (!ended || stage.get("name") !== "choose") return;
  await Promise.all(stage.currentGame.players.map(playRound));
});

Empirica.unique.on("game", "ended", async (_, { game, ended }) => {
  if (ended) await Promise.all(game.players.map(finishMatch));
});

// The bot moves only now, since a browser can read whatever is set on its player. It is not told
// this round's move.
async function playRound(player) {
  const random = ACTIONS[Math.floor(Math.random() * ACTIONS.length)];
  const { move, fallback } = await botMove(player, GAME, { fallback: random });
  const chosen = player.round.get("move");
  recordRound(player, ACTIONS.includes(chosen) ? chosen : null, move);
  player.round.set("botMove", move);
  player.round.set("fallback", fallback);
}
