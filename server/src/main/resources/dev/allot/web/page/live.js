// Keeping data fresh while somebody can see it.
import { useEffect, useRef, useState } from "preact/hooks";
import { Problem, awaySince, call, noteAway } from "page/api.js";
import { store } from "page/store.js";

const PERIOD_MILLIS = 1500;
const LONGEST_PERIOD_MILLIS = 15_000;
const PATIENCE_MILLIS = 15_000;

/** A reply that is slow to fetch is asked for less often, so that a large cluster is not kept busy. */
const REST_PER_WORK = 8;

const visible = store(!document.hidden);
document.addEventListener("visibilitychange", () => visible.set(!document.hidden));

export function pause(millis, signal) {
  return new Promise((resume) => {
    const done = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", done);
      resume();
    };
    const timer = setTimeout(done, millis);
    signal.addEventListener("abort", done);
  });
}

/** Runs `work(signal)` whenever the tab comes into view, and aborts it when the tab is hidden. */
export function useWhileVisible(work, inputs) {
  const isVisible = visible.use();
  useEffect(() => {
    if (!isVisible) return undefined;
    const controller = new AbortController();
    work(controller.signal);
    return () => controller.abort();
  }, [isVisible, ...inputs]);
}

/**
 * Polls a path, if there is one. Gives `{ data, problem, from, refresh }`. Until a new path has
 * answered, `data` is that of the one before, which `from` names, so that nothing flickers.
 */
export function useLive(path) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  const shown = useRef();

  async function fetchOnce(signal) {
    try {
      const response = await call(path, {
        signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MILLIS)]),
      });
      const text = await response.text();
      if (signal.aborted || shown.current === path + text) return;
      setState({ data: JSON.parse(text), from: path });
      shown.current = path + text;
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Problem) {
        shown.current = undefined;
        setState({ problem: error.message, from: path });
      } else {
        noteAway();
      }
    }
  }

  useWhileVisible(
    async (signal) => {
      while (path && !signal.aborted) {
        const start = performance.now();
        await fetchOnce(signal);
        const rest = (performance.now() - start) * REST_PER_WORK;
        await pause(Math.min(Math.max(PERIOD_MILLIS, rest), LONGEST_PERIOD_MILLIS), signal);
      }
    },
    [path, round],
  );
  return { ...state, refresh: () => setRound(round + 1) };
}

/** Redraws a view every second, for times that run on although no reply has changed. */
export function useTicking() {
  const [, redraw] = useState();
  useWhileVisible((signal) => {
    const timer = setInterval(() => awaySince.get() === null && redraw({}), 1000);
    signal.addEventListener("abort", () => clearInterval(timer));
  }, []);
}
