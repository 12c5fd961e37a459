// Requests to the service. It keeps no state, so any of them is safe to repeat.

import { currentKey, keyHeaders, keyWasAccepted, keyWasRefused, nextKey } from "./key.js";

const TIMEOUT_MS = 15_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 4_000;

const NO_ANSWER = "The service is not answering. Nothing is lost, and the page keeps trying.";
const NEEDS_KEY = "Enter an API key at the top of the page to go on.";

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const mayPass = (status) => status >= 500 || status === 408 || status === 429;

/** One POST of the text `body`, or with none a GET. Gives {status, text}, or null for no reply. */
export async function send(path, body) {
  const key = currentKey();
  const headers = { "Content-Type": "application/json", ...keyHeaders() };
  const method = body === undefined ? "GET" : "POST";
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(path, { method, headers, body, signal });
    if (key === currentKey()) {
      if (response.status === 401) keyWasRefused();
      else if (method === "POST" && response.status < 500) keyWasAccepted();
    }
    return { status: response.status, text: await response.text() };
  } catch {
    return null;
  }
}

/** The value of the JSON in `text`, or undefined: a proxy's error page is not JSON. */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * The answer to `request`, waiting out an outage or a missing key. It is null if the service
 * refuses the request, or once `signal` aborts. `report` is told {message, waiting} of each setback.
 */
export async function keepAsking(path, request, report, signal) {
  for (let ms = FIRST_PAUSE_MS; !signal?.aborted; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
    const keyEntered = nextKey();
    const { status, text } = (await send(path, JSON.stringify(request))) ?? {};
    if (signal?.aborted) break;
    const body = parsed(text);
    if (status === 200 && body) return body;
    if (status === 401) {
      report({ message: NEEDS_KEY });
      await keyEntered;
    } else if (body?.error && !mayPass(status)) {
      report({ message: `The service refused this: ${body.error.message}` });
      break;
    } else {
      report({ message: NO_ANSWER, waiting: true });
      await pause(ms);
    }
  }
  return null;
}
