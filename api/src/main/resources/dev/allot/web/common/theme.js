// Light or dark: the system's choice, until the reader makes one.
import { useEffect, useState } from "preact/hooks";
import { tags } from "common/view.js";

const KEY = "allot.theme";
const DARK = "(prefers-color-scheme: dark)";

/** Only listened to: reading it just after a change can swallow the event. */
const system = matchMedia(DARK);
const changes = new EventTarget();
const systemTheme = () => (matchMedia(DARK).matches ? "dark" : "light");
const current = () => localStorage.getItem(KEY) ?? systemTheme();

function apply() {
  document.documentElement.style.colorScheme = localStorage.getItem(KEY) ?? "";
  changes.dispatchEvent(new Event("change"));
}
system.addEventListener("change", apply);
addEventListener("storage", apply);
apply();

export function useTheme() {
  const [theme, setTheme] = useState(current);
  useEffect(() => {
    const follow = () => setTheme(current());
    changes.addEventListener("change", follow);
    return () => changes.removeEventListener("change", follow);
  }, []);
  return theme;
}

export function ThemeButton() {
  const other = useTheme() === "dark" ? "light" : "dark";
  const change = () => {
    if (other === systemTheme()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, other);
    apply();
  };
  const label = `Use the ${other} theme`;
  return tags.button({ class: "plain theme", title: label, "aria-label": label, onClick: change });
}
