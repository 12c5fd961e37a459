// The record of play: a list of matches, each {game, rounds}, oldest first. It is plain data, so
// that it can be stored. A match enters it with its first round.

const stated = ({ spelling, rounds }) => ({ ...spelling, rounds });
const isSameGame = (a, b) => JSON.stringify(stated(a)) === JSON.stringify(stated(b));

export const isOver = (match) => match.rounds.length === match.game.rounds;
export const wasGuessed = (round) => round.guess === round.human;

/** The latest match if it is of `game`, finished or not, and otherwise an empty one. */
export function matchOnShow(matches, game) {
  const latest = matches.at(-1);
  return latest && isSameGame(latest.game, game) ? latest : { game, rounds: [] };
}

/** The match that the next round of `game` belongs to, and those before it. */
function splitAtNextRound(matches, game) {
  const shown = matchOnShow(matches, game);
  const current = isOver(shown) ? { game, rounds: [] } : shown;
  return { current, earlier: matches.filter((match) => match !== current) };
}

/** The fields that ask /recommend-move about the next round of `game`. */
export function nextRoundRequest(matches, game) {
  const { current, earlier } = splitAtNextRound(matches, game);
  const moves = ({ rounds }) => ({
    human: rounds.map((round) => round.human),
    bot: rounds.map((round) => round.bot),
  });
  const withItsGame = (match) =>
    isSameGame(match.game, game) ? moves(match) : { game: stated(match.game), ...moves(match) };
  return { game: stated(game), earlier: earlier.map(withItsGame), history: moves(current) };
}

/** `matches` and one more round, in which the person plays `human` against the bot's `answer`. */
export function withRound(matches, game, human, { move, probabilities, reasons = [] }) {
  const { current, earlier } = splitAtNextRound(matches, game);
  const [r, c] = [game.row_actions.indexOf(human), game.col_actions.indexOf(move)];
  const round = {
    human,
    bot: move,
    points: { human: game.row_payoffs[r][c], bot: game.col_payoffs[r][c] },
    guess: game.row_actions.reduce((a, b) => (probabilities[b] > probabilities[a] ? b : a)),
    probabilities,
    reasons: reasons.map((reason) => reason.message),
  };
  return [...earlier, { game, rounds: [...current.rounds, round] }];
}
