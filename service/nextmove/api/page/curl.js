// A request as a command for a terminal.

import { element, prose } from "./dom.js";
import { currentKey } from "./key.js";

const ABOUT_THE_KEY =
  "`$NEXTMOVE_KEY` stands for your API key, which is kept out of the command so that you can " +
  "share it. Run `export NEXTMOVE_KEY='your key'` first.";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The elements that show what `send(path, body)` sends. */
export function curlCommand(path, body, needsKey = Boolean(currentKey())) {
  const lines = [
    `curl ${quoted(new URL(path, document.baseURI).href)}`,
    body !== undefined && "-H 'Content-Type: application/json'",
    needsKey && '-H "Authorization: Bearer $NEXTMOVE_KEY"',
    body !== undefined && `-d ${quoted(body)}`,
  ];
  const command = lines.filter(Boolean).join(" \\\n  ");
  const block = element("pre", { className: "command", tabIndex: 0 }, command);
  return needsKey ? [block, prose(ABOUT_THE_KEY, "hint")] : [block];
}
