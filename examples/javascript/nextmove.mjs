// Playing the bot from a Node server, such as Empirica's callbacks. Needs client.ts beside it.

import { Client, UnavailableError } from "./client.ts";

const client = new Client({
  url: process.env.NEXTMOVE_URL,
  apiKey: process.env.NEXTMOVE_KEY,
  timeoutMs: 1000 * Number(process.env.NEXTMOVE_TIMEOUT ?? 0.5),
});

/** The answer, or null while the service is unavailable. A mistake in the request throws. */
export async function ask(path, request) {
  try {
    return await client.post(path, request);
  } catch (error) {
    if (error instanceof UnavailableError) return null;
    throw error;
  }
}

// `player` is anything with Empirica's get and set. Only plain JSON is stored on it, and no seed:
// in Empirica the player's browser can read it all.
const pastOf = (player) => player.get("past") ?? { earlier: [] };
const matchOf = (player) => player.get("history") ?? { human: [], bot: [] };

/**
 * The bot's move against `player`. Other `fields`, such as `skill`, go into the request.
 * Without the service it plays `fallback`, which in a game of C and D is tit for tat by default.
 */
export async function botMove(player, game, { fallback, ...fields } = {}) {
  const { human, bot } = matchOf(player);
  player.set("history", { human, bot, game });
  const request = { game, history: { human, bot }, ...pastOf(player), ...fields };
  const answer = await ask("/recommend-move", request);
  if (answer) return { move: answer.move, fallback: false };
  if (fallback == null && !game.payoffs && !game.mode) {
    throw new UnavailableError("the service is unavailable, and botMove has no `fallback`");
  }
  return { move: fallback ?? titForTat(human), fallback: true };
}

function titForTat(moves) {
  return [...moves].findLast((move) => /^[CD]$/i.test(move))?.toUpperCase() ?? "C";
}

/** Adds a round. A blank move, as after a time-out, counts as not recorded. */
export function recordRound(player, humanMove, botsMove) {
  const match = matchOf(player);
  const add = (moves, move) => [...moves, move === "" ? null : (move ?? null)];
  player.set("history", { ...match, human: add(match.human, humanMove), bot: add(match.bot, botsMove) });
}

/** Folds the match into `memory`, or keeps it whole while the service is unavailable. */
export async function finishMatch(player) {
  const { memory, earlier } = pastOf(player);
  const matches = [...earlier, matchOf(player)].filter(({ human }) => human.length > 0);
  player.set("past", { memory, earlier: matches });
  player.set("history", null);
  const answer = await ask("/assign-cluster", {
    memory,
    earlier: matches.map(({ human, bot, game }) => ({ player: human, partner: bot, game })),
  });
  if (answer) player.set("past", { memory: answer.memory, earlier: [] });
}
