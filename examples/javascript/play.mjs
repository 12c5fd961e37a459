// Three matches of the bot against a scripted tit-for-tat player: node play.mjs

import { botMove, finishMatch, recordRound } from "./nextmove.mjs";

const game = { payoffs: { R: 3, S: 0, T: 5, P: 1 }, rounds: 8 };
const player = new Map(); // In Empirica, a Player.

for (let match = 1; match <= 3; match++) {
  let humanMove = "C";
  let fallbacks = 0;
  for (let round = 1; round <= game.rounds; round++) {
    const { move, fallback } = await botMove(player, game);
    recordRound(player, humanMove, move);
    humanMove = move;
    fallbacks += fallback;
  }
  const { human, bot } = player.get("history");
  await finishMatch(player);
  const kept = player.get("past").earlier.length;
  console.log(JSON.stringify({ match, human: human.join(""), bot: bot.join(""), fallbacks, kept }));
}
