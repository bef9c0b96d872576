// Calls to the server, and whether it is answering them.
import { refuse, session } from "page/session.js";
import { store } from "page/store.js";

/** What a stopping server, or a proxy in front of an absent one, replies. */
const AWAY = [502, 503, 504];

/** When the server was last heard from, in seconds, while it is away; otherwise null. */
export const awaySince = store(null);
let lastHeard = Date.now() / 1000;

/** The server's own account of a request that it turned down. */
export class Problem extends Error {}

export function noteAway() {
  if (awaySince.get() === null) awaySince.set(lastHeard);
}

/** Resolves to a successful response. */
export async function call(path, { method, signal } = {}) {
  const { token } = session.get();
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`api/v1${path}`, {
    method,
    headers,
    signal,
    cache: "no-store",
    credentials: "omit",
  });
  if (!AWAY.includes(response.status)) {
    lastHeard = Date.now() / 1000;
    if (awaySince.get() !== null) awaySince.set(null);
  }
  if (response.ok) return response;
  const { detail, field } = await response.json();
  // Other refusals are about one job, and leave the session as it is.
  if (field === "Authorization") refuse(token, detail);
  throw AWAY.includes(response.status) ? new Error(detail) : new Problem(detail);
}

/** The records of a stream. */
export async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole.filter((line) => line.trim()).map((line) => JSON.parse(line));
  }
}
