// A game in two forms. A draft is what the editor holds, with each cell as the two texts typed
// there. A game is a draft that has been read: the person picks the row, and the bot the column.

import { spoken } from "./dom.js";
import { readNumber } from "./numbers.js";

export const ROLES = ["row", "col"];

/** Where a game of one's own starts: matching pennies, which people play far from the theory. */
export const FIRST_DRAFT = draftOf({
  row_actions: ["up", "down"],
  col_actions: ["left", "right"],
  row_payoffs: [[32, 4], [4, 8]],
  col_payoffs: [[4, 8], [8, 4]],
});

// The dilemma's model learned from short matches; with more actions, a habit takes longer to show.
const ROUNDS = { twoByTwo: 10, larger: 30 };

export function draftOf({ row_actions, col_actions, row_payoffs, col_payoffs }) {
  const cells = row_payoffs.map((row, r) => row.map((x, c) => [`${x}`, `${col_payoffs[r][c]}`]));
  return { actions: { row: row_actions, col: col_actions }, cells };
}

/** `draft` with `count` actions for `role`. New cells pay nothing. */
export function resized(draft, role, count) {
  const labels = draft.actions[role].slice(0, count);
  for (let n = labels.length + 1; labels.length < count; n++) {
    if (!labels.includes(`move ${n}`)) labels.push(`move ${n}`);
  }
  const actions = { ...draft.actions, [role]: labels };
  const cell = (r, c) => draft.cells[r]?.[c] ?? ["0", "0"];
  return { actions, cells: actions.row.map((_, r) => actions.col.map((_, c) => cell(r, c))) };
}

export function nameOfPayoff({ actions }, r, c, side) {
  const whose = ["Your", "The bot's"][side];
  const [yours, its] = [actions.row[r], actions.col[c]].map(spoken);
  return `${whose} points when you play ${yours} and it plays ${its}`;
}

/**
 * The game in `draft`, whose `spelling` in a request is its `name` if it has one.
 * A RangeError names the first payoff that is no number.
 */
export function readGame(draft, name) {
  const read = (text, r, c, side) => {
    try {
      return readNumber(text);
    } catch (error) {
      throw new RangeError(`${nameOfPayoff(draft, r, c, side)} ${error.message}`);
    }
  };
  const payoffs = (side) =>
    draft.cells.map((row, r) => row.map((cell, c) => read(cell[side], r, c, side)));
  const matrix = {
    row_actions: draft.actions.row,
    col_actions: draft.actions.col,
    row_payoffs: payoffs(0),
    col_payoffs: payoffs(1),
  };
  const rounds = draft.cells.flat().length <= 4 ? ROUNDS.twoByTwo : ROUNDS.larger;
  return { ...matrix, rounds, spelling: name ? { name } : matrix };
}
