// Where the reader is, kept in the address's fragment: `#/jobs?state=running`.
import { useEffect, useState } from "preact/hooks";

const query = (params) =>
  new URLSearchParams(Object.entries(params).filter(([, value]) => value || value === 0))
    .toString()
    .replaceAll("%2F", "/");

/** A path with those of the parameters that have a value. */
export const withQuery = (path, params = {}) => [path, query(params)].filter(Boolean).join("?");

export const href = (path, params) => `#${withQuery(path, params)}`;

function read() {
  const [, path = "/", search] = /^#(\/[^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path, params: Object.fromEntries(new URLSearchParams(search)) };
}

/** `set` changes some parameters without adding to the browser's history. */
export function useRoute() {
  const [route, setRoute] = useState(read);
  useEffect(() => {
    const follow = () => setRoute(read());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  const set = (changes) => {
    const { path, params } = read();
    history.replaceState(null, "", href(path, { ...params, ...changes }));
    setRoute(read());
  };
  return { ...route, set };
}
