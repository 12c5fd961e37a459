// Calling nextmove from a Node server, such as Empirica's callbacks. Needs Node 26.

const BASE_URL = process.env.NEXTMOVE_URL ?? "http://127.0.0.1:3000";
const TIMEOUT_MS = 1000 * Number(process.env.NEXTMOVE_TIMEOUT ?? 0.5);
const KEY = process.env.NEXTMOVE_KEY;

/** The answer, or null while the service is unavailable. A mistake in the request throws. */
export async function ask(path, request) {
  const url = new URL(BASE_URL + path);
  const headers = { "Content-Type": "application/json" };
  if (KEY) headers.Authorization = `Bearer ${KEY}`;
  const options = { method: "POST", headers, body: JSON.stringify(request) };
  let response, body;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
    body = await response.text();
  } catch {
    return null;
  }
  if (response.status >= 500 || [408, 429].includes(response.status)) return null;
  if (!response.ok) throw new Error(`${path} refused the request: ${body}`);
  return JSON.parse(body);
}

// `player` is anything with Empirica's get and set. Only plain JSON is stored on it.
const pastOf = (player) => player.get("past") ?? { earlier: [] };
const historyOf = (player) => player.get("history") ?? { human: "", bot: "" };

/** The bot's move against `player`. Without the service it plays tit for tat. */
export async function botMove(player, game) {
  const history = historyOf(player);
  const answer = await ask("/recommend-move", { game, history, ...pastOf(player) });
  return { move: answer?.move ?? history.human.at(-1) ?? "C", fallback: answer === null };
}

export function recordRound(player, humanMove, botsMove) {
  const { human, bot } = historyOf(player);
  player.set("history", { human: human + humanMove, bot: bot + botsMove });
}

/** Folds the match into `memory`, or keeps it whole while the service is unavailable. */
export async function finishMatch(player) {
  const { memory, earlier } = pastOf(player);
  const matches = [...earlier, historyOf(player)];
  const answer = await ask("/assign-cluster", {
    memory,
    earlier: matches.map(({ human, bot }) => ({ player: human, partner: bot })),
  });
  player.set("past", answer ? { memory: answer.memory, earlier: [] } : { memory, earlier: matches });
  player.set("history", null);
}
