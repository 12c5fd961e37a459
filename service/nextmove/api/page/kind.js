// The person's cluster, as a kind of player.

import { bar, byId, capitalised, spoken } from "./dom.js";

// A cluster is named for its kind, with a trait in front where several are of one kind.
const KINDS = {
  defector: "mostly defects, whatever the other does",
  cooperator: "mostly cooperates, even after being let down",
  tit_for_tat: "copies the other's last move",
  grim: "cooperates until let down once, and then never again",
  win_stay_lose_shift: "keeps a move that paid, and drops one that did not",
  follower: "takes their cue from the other's last move",
  reciprocator: "tends to cooperate for as long as the other does",
  waverer: "follows no steady rule",
  leaver: "often refuses to play",
  unpredictable: "shows no habit to go on",
  restless: "changes move more often than chance would",
  stubborn: "keeps to one move, win or lose",
  habitual: "has a favourite move, and tends to repeat it",
  settler: "finds a move that works, and stays with it",
  alternator: "goes back and forth between two moves",
  contrarian: "avoids the obvious reply",
  cycler: "goes through the moves in turn",
  streaky: "plays each move in runs",
  homing: "strays from a favourite move, and soon comes back",
};

/** With no `cluster`, as before the first move, there is nothing to say. */
export function showKindOfPlayer(cluster) {
  byId("kind").hidden = !cluster;
  if (!cluster) return;
  const bars = Object.entries(cluster.probabilities).map(([name, p]) =>
    bar(capitalised(spoken(name)), p, name === cluster.name ? "" : "muted"),
  );
  const [, habit] = Object.entries(KINDS).find(([kind]) => cluster.name.endsWith(kind)) ?? [];
  byId("cluster").textContent = spoken(cluster.name);
  byId("habit").textContent = habit ? `Someone who ${habit}.` : "";
  byId("clusters").replaceChildren(...bars);
}
