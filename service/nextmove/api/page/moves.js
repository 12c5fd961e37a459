// The buttons and keys that play a move, and the colour and short name that each action keeps.

import { byId, capitalised, element, spoken } from "./dom.js";

const TINTS = 6; // As many as play.css has.

const group = byId("moves");

export const tintOf = (labels, label) => `tint-${labels.indexOf(label) % TINTS}`;

/** The start of `label`, if one or two letters tell all `labels` apart, and otherwise its number. */
export function shortName(labels, label) {
  for (const length of [1, 2]) {
    const starts = labels.map((each) => capitalised(each.slice(0, length)));
    if (new Set(starts).size === labels.length) return starts[labels.indexOf(label)];
  }
  return `${labels.indexOf(label) + 1}`;
}

/** Each action's initial where those differ, and otherwise its number. The tenth has no key. */
function keysOf(labels) {
  const names = labels.map((label) => shortName(labels, label));
  if (names.every((name) => name.length === 1)) return names;
  return labels.map((_, n) => (n < 9 ? `${n + 1}` : null));
}

/** Shows a button for each of `labels`. Pressing it, or its key, calls `onMove` with the label. */
export function showMoves(labels, onMove) {
  const buttons = keysOf(labels).map((key, n) =>
    element(
      "button",
      {
        className: tintOf(labels, labels[n]),
        ariaKeyShortcuts: key,
        onclick: () => onMove(labels[n]),
      },
      capitalised(spoken(labels[n])),
      key && element("kbd", { ariaHidden: true }, key),
    ),
  );
  group.replaceChildren(...buttons);
}

/** Not `disabled`, which would take the keyboard's focus away. */
export function showMovesPaused(paused) {
  for (const button of group.children) button.ariaDisabled = paused;
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=range])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...group.children].find((b) => b.ariaKeyShortcuts === event.key.toUpperCase());
  if (!button) return;
  event.preventDefault(); // A menu that has the focus would jump to an option with that initial.
  if (!event.repeat) button.click();
});
