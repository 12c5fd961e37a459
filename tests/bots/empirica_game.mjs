// Plays callbacks.js on Empirica's own listeners, scopes and attributes, in place of its server.
// The arguments are the player's moves, as JSON. It prints what had been stored after each event.

import { Attributes, Scopes, classicKinds } from "@empirica/core/admin/classic";
import { Subject } from "rxjs";
import { Empirica } from "../../examples/javascript/callbacks.js";

const [attributeUpdates, scopeUpdates, done] = [new Subject(), new Subject(), new Subject()];
const unsaved = [];
const attributes = new Attributes(attributeUpdates, done, async (inputs) => unsaved.push(...inputs));
const server = { addScopes: async () => [], addFinalizer() {} };
const scopes = new Scopes(scopeUpdates, done, {}, classicKinds, attributes, server);

function add(kind, id, values) {
  scopeUpdates.next({ scope: { id, kind }, removed: false });
  for (const [key, value] of Object.entries(values)) scopes.scope(id).set(key, value);
  return scopes.scope(id);
}

/** As Empirica's run loop does: await each listener, then save what has been set by then. */
async function emit(kind, scope, key) {
  unsaved.length = 0;
  const id = `${scope.id}-${key}`;
  const props = { [kind]: scope, [key]: true, attribute: { id }, attrId: id };
  for (const listener of Empirica.attributeListeners) {
    if (listener.kind === kind && listener.key === key) await listener.callback({}, props);
  }
  return Object.fromEntries(unsaved.map(({ key, val }) => [key, JSON.parse(val)]));
}

async function playRound(game, player, id, move) {
  add("round", id, { gameID: game.id });
  const own = add("playerRound", `${id}-own`, {});
  player.set(`playerRoundID-${id}`, own.id);
  if (move !== null) own.set("move", move);
  const saved = {};
  for (const name of ["choose", "result"]) {
    const stage = add("stage", `${id}-${name}`, { name, gameID: game.id, roundID: id });
    game.set("stageID", stage.id);
    saved[name] = await emit("stage", stage, "ended");
  }
  return saved;
}

async function play(moves) {
  const game = add("game", "game", { batchID: "batch" });
  const player = add("player", "player", { gameID: game.id });
  await emit("game", game, "start");
  const rounds = [];
  for (const [index, move] of moves.entries()) rounds.push(await playRound(game, player, `round${index}`, move));
  game.set("stageID", null);
  return { rounds, end: await emit("game", game, "ended") };
}

play(JSON.parse(process.argv[2])).then((saved) => console.log(JSON.stringify(saved)));
