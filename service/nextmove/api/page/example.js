// A route's example, to edit and send.

import { curlCommand } from "./curl.js";
import { element, showTrouble } from "./dom.js";
import { nextKey } from "./key.js";
import { parsed, send } from "./service.js";

const LINE_LENGTH = 44;

/** JSON in which whatever is short stays on one line. */
function laidOut(value, indent = "") {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(
    ([name, each]) => (isList ? "" : `${JSON.stringify(name)}: `) + laidOut(each, `${indent}  `),
  );
  const [open, close] = isList ? "[]" : "{}";
  const line = parts.join(", ");
  if (line.length <= LINE_LENGTH && !line.includes("\n")) return open + line + close;
  return `${open}\n${indent}  ${parts.join(`,\n${indent}  `)}\n${indent}${close}`;
}

function editorFor(path, example) {
  const value = laidOut(example);
  const rows = value.split("\n").length + 1;
  const ariaLabel = `The request to ${path}`;
  return element("textarea", { value, rows, ariaLabel, spellcheck: false, autocapitalize: "off" });
}

function replyElements({ status, text }) {
  const value = parsed(text);
  return [
    element("p", { className: status === 200 ? "good" : "bad" }, `Status ${status}`),
    element("pre", { tabIndex: 0 }, value === undefined ? text : laidOut(value)),
  ];
}

/** A form that sends `example` to `path`, or with no example gets it. */
export function exampleForm(path, example, needsKey) {
  const relative = `.${path}`; // The service may be mounted under a prefix.
  const editor = example && editorFor(path, example);
  const button = element("button", { className: "primary" }, "Send");
  const trouble = element("p", { className: "trouble", role: "alert" });
  const reply = element("div", { className: "reply", role: "status" });
  const command = element("div", {});
  const showCommand = () => command.replaceChildren(...curlCommand(relative, editor?.value, needsKey));
  let latest = 0;

  async function onsubmit(event) {
    event.preventDefault();
    const turn = ++latest;
    reply.replaceChildren();
    showTrouble(trouble, { message: "Waiting for the service…", waiting: true });
    const replied = await send(relative, editor?.value);
    if (turn !== latest) return;
    showTrouble(trouble, replied ? null : { message: "The service did not answer. Send it again." });
    if (replied) reply.replaceChildren(...replyElements(replied));
    if (replied?.status !== 401) return;
    await nextKey();
    button.focus();
    button.click();
  }

  showCommand();
  const curl = element("details", {}, element("summary", {}, "The same with curl"), command);
  const parts = [element("h4", {}, "Try it"), editor, button, trouble, reply, curl];
  return element("form", { className: "example", onsubmit, oninput: showCommand }, ...parts);
}
