// A typed client for the nextmove service. Node 26 runs it as it is, with no packages.

import type { ErrorAnswer, Routes } from "./types.ts";

export type * from "./types.ts";

/** No answer in time: the service is down, slow or overloaded. A fallback covers this. */
export class UnavailableError extends Error {
  override name = "UnavailableError";
}

/** The service refused the request. No fallback should cover this: it would hide a mistake. */
export class RejectedError extends Error {
  override name = "RejectedError";
  readonly status: number;
  readonly code: string;
  readonly field: string | null;

  constructor(status: number, { code, message, field }: ErrorAnswer["error"]) {
    super(field ? `${field}: ${message}` : message);
    this.status = status;
    this.code = code;
    this.field = field;
  }
}

export interface Options {
  url?: string | undefined;
  apiKey?: string | undefined;
  timeoutMs?: number | undefined;
}

/** One matrix game, as `/games` lists it. */
export interface NamedGame {
  title: string;
  description: string;
  row_payoffs: number[][];
  col_payoffs: number[][];
  row_actions: string[];
  col_actions: string[];
}

export class Client {
  readonly #url: string;
  readonly #headers = new Headers({ "Content-Type": "application/json" });
  readonly #timeoutMs: number;

  constructor({ url = "http://127.0.0.1:3000", apiKey, timeoutMs = 500 }: Options = {}) {
    const parts = URL.parse(url);
    if (!parts || !["http:", "https:"].includes(parts.protocol) || parts.username) {
      throw new TypeError("the URL must be like http://host:port, with any key in `apiKey`");
    }
    this.#url = parts.origin + parts.pathname.replace(/\/+$/, "");
    this.#timeoutMs = Math.ceil(timeoutMs);
    if (apiKey) this.#headers.set("Authorization", `Bearer ${apiKey}`);
  }

  /** The answer of any endpoint. The path decides the type of the request and of the answer. */
  async post<Path extends keyof Routes>(
    path: Path,
    request: Routes[Path]["request"],
  ): Promise<Routes[Path]["answer"]> {
    return this.#ask(path, { method: "POST", body: JSON.stringify(request, refuseNaN) });
  }

  /** The well-known games by name, each with its labels and payoffs. */
  async games(): Promise<Record<string, NamedGame>> {
    return (await this.#ask<{ games: Record<string, NamedGame> }>("/games", {})).games;
  }

  async #ask<Answer>(path: string, request: RequestInit): Promise<Answer> {
    const signal = AbortSignal.timeout(this.#timeoutMs);
    const options = { ...request, headers: this.#headers, signal, redirect: "manual" } as const;
    let status: number, body: string;
    try {
      const response = await fetch(this.#url + path, options);
      [status, body] = [response.status, await response.text()];
      if (status === 200) return JSON.parse(body);
    } catch (cause) {
      throw new UnavailableError(`no answer from ${this.#url}: ${cause}`, { cause });
    }
    if (status >= 500 || status === 408 || status === 429) {
      throw new UnavailableError(`${this.#url} answered with status ${status}`);
    }
    throw new RejectedError(status, problemIn(body, status));
  }
}

/** JSON would write NaN and Infinity as null, which the service reads as absent. */
function refuseNaN(field: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new RangeError(`${field} must be a finite number, not ${value}`);
  }
  return value;
}

function problemIn(body: string, status: number): ErrorAnswer["error"] {
  const fromProxy = { code: "http", message: `refused with status ${status}`, field: null };
  try {
    const { error } = JSON.parse(body);
    return error.message ? error : fromProxy;
  } catch {
    return fromProxy;
  }
}
