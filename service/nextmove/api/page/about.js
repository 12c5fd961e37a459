// What /model says, for a reader who has not seen the docs.

import { bar, byId, capitalised, element, showTrouble, spoken } from "./dom.js";
import { keepAsking } from "./service.js";

// By the model's place in the manifest.
const PURPOSES = {
  repeated: [
    "The repeated prisoner's dilemma",
    "Predicts whether a person will cooperate next, from their moves so far and their partner's.",
  ],
  matrix: [
    "Any other repeated game",
    "Predicts a person's next move from the habits that they have shown, whatever the game.",
  ],
  oneshot: [
    "A game played once",
    "Predicts how people choose when they first meet a game, from its payoffs alone.",
  ],
};
// By the end of a score's name. The start of the name is the data on which it was measured.
const MEASURES = {
  log_loss: "How surprised it was by what people did (log loss). Lower is better.",
  accuracy: "The share of its best guesses that were right.",
  calibration_error: "How far its stated chances were from what happened. 0 is perfect.",
  squared_error: "How far its shares were from people's (squared error). Lower is better.",
};

/** [title, purpose, entry] for each model. The dilemma may have a model for each `game.mode`. */
function modelsOf(manifest) {
  return Object.entries(PURPOSES).flatMap(([place, [title, purpose]]) => {
    const entries = place === "repeated" ? manifest.repeated : { default: manifest[place] };
    return Object.entries(entries)
      .filter(([, entry]) => entry)
      .map(([mode, entry]) => [mode === "default" ? title : `${title}, ${mode}`, purpose, entry]);
  });
}

function source({ name, licence, decisions }) {
  const size = decisions ? `${decisions.toLocaleString("en")} decisions. ` : "";
  return element("li", {}, name, element("p", { className: "hint" }, `${size}Licence: ${licence}`));
}

function score([name, value]) {
  const [, meaning] = Object.entries(MEASURES).find(([end]) => name.endsWith(end)) ?? [];
  const hint = meaning && element("p", { className: "hint" }, meaning);
  return element("li", {}, `${spoken(name)}: `, element("b", {}, value.toPrecision(3)), hint);
}

function modelCard([title, purpose, { training_data, clusters = [], scores = {} }]) {
  const kinds = clusters.map(({ name, share }) => bar(capitalised(spoken(name)), share));
  const list = (items) => element("ul", { className: "plain" }, ...items);
  const measured = Object.entries(scores).map(score);
  return element(
    "section",
    { className: "card" },
    element("h2", {}, title),
    element("p", {}, purpose),
    kinds.length > 0 && element("h3", {}, "The kinds of player that it tells apart"),
    kinds.length > 0 && element("div", { className: "bars" }, ...kinds),
    element("h3", {}, "What it learned from"),
    list(training_data.map(source)),
    measured.length > 0 &&
      element("details", {}, element("summary", {}, "How it scored, by data set"), list(measured)),
  );
}

const described = await keepAsking("model", undefined, (t) => showTrouble(byId("loading"), t));
if (described) {
  const { model, providers, manifest } = described;
  const device = providers.some((name) => name.startsWith("CUDA")) ? "CPU and a GPU" : "CPU";
  showTrouble(byId("loading"), null);
  byId("version").textContent = `These are version ${model}, and run on the ${device}.`;
  byId("models").replaceChildren(...modelsOf(manifest).map(modelCard));
}
