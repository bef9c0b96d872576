// The token. It lives as long as the tab, and is sent only in the Authorization header.
import { store } from "page/store.js";

const KEY = "allot.token";

/** Lets a tab that was opened from a link borrow the token of one that is signed in. */
const tabs = new BroadcastChannel(KEY);

/** `{ token }`, or `{ refused }` with the reason once the server has turned one down. */
export const session = store({ token: sessionStorage.getItem(KEY) });

function keep(state) {
  if (state.token) sessionStorage.setItem(KEY, state.token);
  else sessionStorage.removeItem(KEY);
  session.set(state);
}

export function signIn(token) {
  // A header cannot carry anything else, so the server could not even refuse it.
  keep(/^[!-~]+$/.test(token) ? { token } : { refused: "it has characters that no token has" });
}

export function signOut() {
  keep({});
  tabs.postMessage({ signOut: true });
}

export function refuse(token, reason) {
  if (token === session.get().token) keep({ refused: reason });
}

function takeFromLink() {
  const [, token] = /^#token=(.*)$/.exec(location.hash) ?? [];
  if (token === undefined) return;
  history.replaceState(null, "", "#/");
  signIn(token);
}

tabs.onmessage = ({ data }) => {
  const { token } = session.get();
  if (data.signOut) keep({});
  else if (data.token && !token) keep({ token: data.token });
  else if (data.wanted && token) tabs.postMessage({ token });
};
addEventListener("hashchange", takeFromLink);
takeFromLink();
if (!session.get().token) tabs.postMessage({ wanted: true });
