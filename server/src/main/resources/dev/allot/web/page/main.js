// The page's frame, and which view is in it.
import { session, signOut } from "page/session.js";
import { h, render } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { wallClock } from "common/format.js";
import { href, useRoute } from "common/route.js";
import { ThemeButton } from "common/theme.js";
import { Tree } from "common/tree.js";
import { Setting, badge, brand, classes, empty, tags } from "common/view.js";
import { awaySince } from "page/api.js";
import { JobView } from "page/job.js";
import { JobsView } from "page/jobs.js";
import { useLive } from "page/live.js";
import { NodesView } from "page/nodes.js";
import { OverviewView } from "page/overview.js";
import { PreemptionsView } from "page/preemptions.js";
import { SignIn } from "page/sign-in.js";
import { StorageView } from "page/storage.js";

const { a, button, div, header, main, nav, span } = tags;

const VIEWS = [
  { path: "/", title: "Overview", view: OverviewView },
  { path: "/nodes", title: "Nodes", view: NodesView },
  { path: "/jobs", title: "Jobs", view: JobsView },
  { path: "/preemptions", title: "Preemptions", view: PreemptionsView },
  { path: "/storage", title: "Storage", view: StorageView },
];

const Nowhere = () => empty("There is no such view", a({ href: href("/") }, "Go to the overview"));

function find(path) {
  const [, id] = /^\/jobs\/(\d+)$/.exec(path) ?? [];
  if (id) return { path: "/jobs", title: `Job ${id}`, view: JobView, id };
  return VIEWS.find((view) => view.path === path) ?? { title: "Not found", view: Nowhere };
}

/** A slash goes to the view's search field, as on many sites. */
function focusSearch(event) {
  const field = document.querySelector("main input[type=search]");
  if (event.key === "/" && field && !event.target.matches("input, select")) {
    event.preventDefault();
    field.focus();
  }
}

function SignedIn() {
  const { data } = useLive("/whoami");
  const { user, role } = data?.token ?? {};
  return user && span({ class: "muted", title: `Signed in with the role ${role}` }, user);
}

function topBar(current, away, skip) {
  const link = ({ path, title }) =>
    a({ href: href(path), "aria-current": path === current ? "page" : undefined }, title);
  return header(
    { class: "top" },
    div(
      { class: "row" },
      button({ class: "skip", onClick: skip }, "Skip to the content"),
      brand(),
      nav({ "aria-label": "Views" }, VIEWS.map(link)),
      div(
        { class: "end" },
        away === null ? badge("good", "Live") : badge("bad", "Offline"),
        h(ThemeButton),
        h(SignedIn),
        button({ class: "plain muted", onClick: signOut }, "Sign out"),
      ),
    ),
    div(
      { role: "alert" },
      away !== null &&
        div(
          { class: "away-notice" },
          span({ class: "strong" }, "The server is not answering."),
          ` This is how things stood at ${wallClock.short(away)}. The page keeps trying.`,
        ),
    ),
  );
}

function Console() {
  const route = useRoute();
  const away = awaySince.use();
  const queues = useLive("/queues");
  const tree = useMemo(() => queues.data && new Tree(queues.data), [queues.data]);
  const { path, title, view, id } = find(route.path);
  const content = useRef();
  const arrived = useRef(false);

  useLayoutEffect(() => {
    document.title = `${title} · Allot`;
    if (arrived.current) {
      content.current.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    arrived.current = true;
  }, [route.path]);
  useEffect(() => {
    addEventListener("keydown", focusSearch);
    return () => removeEventListener("keydown", focusSearch);
  }, []);

  return [
    topBar(path, away, () => content.current.focus()),
    main(
      { ref: content, tabindex: -1, class: classes(away !== null && "stale") },
      tree
        ? h(view, { key: route.path, tree, route, id })
        : queues.problem && empty(queues.problem),
    ),
  ];
}

function Page() {
  const { token, refused } = session.use();
  return token ? h(Console, { key: token }) : h(SignIn, { refused });
}

const setting = { clock: wallClock, jobHref: (id) => href(`/jobs/${id}`) };
render(h(Setting.Provider, { value: setting }, h(Page)), document.getElementById("app"));
