// What both halves of the page use: requests, and small pieces of markup.

export const byId = (id) => document.getElementById(id);
export const percent = (p) => `${Math.round(100 * p)}%`;

/** Children that are strings become text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function bar(label, p, className = "") {
  const fill = element("span", { className: "fill" });
  fill.style.width = `${100 * p}%`;
  const track = element("span", { className: "track" }, fill);
  const parts = [element("span", {}, label), track, element("span", {}, percent(p))];
  return element("div", { className: `bar ${className}` }, ...parts);
}

export function onKeyEntered(retry) {
  byId("key-form").addEventListener("submit", (event) => {
    event.preventDefault();
    event.target.hidden = true;
    retry();
  });
}

export async function ask(path, request) {
  const headers = { "Content-Type": "application/json" };
  if (byId("key").value) headers.Authorization = `Bearer ${byId("key").value.trim()}`;
  const options = { method: "POST", headers, body: JSON.stringify(request) };
  let response, answer;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(15_000) });
    answer = await response.json();
  } catch {
    throw new Error("The service did not answer. Try again.");
  }
  if (response.ok) return answer;
  if (response.status === 401) {
    byId("key-form").hidden = false;
    throw new Error("Enter a valid API key at the top of the page.");
  }
  const { field, message } = answer.error;
  throw new Error(field ? `${field}: ${message}` : message);
}

export function showError(section, message = "") {
  section.querySelector(".error").textContent = message;
}

export function showNotes(section, notes) {
  const items = notes.map(({ field, message }) => element("li", {}, `${field}: ${message}`));
  section.querySelector(".notes").replaceChildren(...items);
}

export function showCurl(section, path, request) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const lines = [
    `curl ${quoted(new URL(path, document.baseURI).href)}`,
    "-H 'Content-Type: application/json'",
    ...(byId("key").value ? ['-H "Authorization: Bearer $NEXTMOVE_KEY"'] : []),
    `-d ${quoted(JSON.stringify(request))}`,
  ];
  section.querySelector("pre").textContent = lines.join(" \\\n  ");
}
