import { errorState, loadingState } from "./components/states.js";
import { fill, latestOnly } from "./lib/dom.js";
import { lastPart } from "./lib/format.js";
import { listAll, session } from "./lib/http.js";
import { Workspace } from "./lib/workspace.js";
import { restoreTheme, shell, VIEWS } from "./views/shell.js";
import { signInView } from "./views/sign-in.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const nextView = latestOnly(new AbortController().signal);
/** @type {Workspace | undefined} */
let workspace;

async function firstCollection() {
  const ids = (await listAll("collections", "collections")).map(({ name }) => lastPart(name));
  return ids.length === 0 || ids.includes("default") ? "default" : ids[0];
}

/** Shows what the address names: #/COLLECTION/VIEW?QUERY. */
async function navigate() {
  const signal = nextView();
  closeDialogs();
  const [, id, name, query] = /^#\/([\w-]{1,63})\/(\w+)(\?.*)?$/.exec(location.hash) ?? [];
  const view = VIEWS.find((known) => known.name === name);
  try {
    if (!view) {
      history.replaceState(null, "", `#/${await firstCollection()}/images`);
      return navigate();
    }
    const opened = workspace?.id === id ? workspace : (workspace = new Workspace(id));
    await opened.refresh();
    if (signal.aborted) return;
    const focused = document.activeElement?.id;
    document.title = `${view.title} · ${id} · Bocage`;
    fill(app, ...shell(opened, view, new URLSearchParams(query), signal));
    if (focused) document.getElementById(focused)?.focus();
  } catch (error) {
    if (!signal.aborted) fill(app, errorState(error, navigate));
  }
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

session.addEventListener("refused", () => {
  if (app.querySelector(".sign-in")) return;
  nextView();
  closeDialogs();
  fill(app, signInView(navigate));
  app.querySelector("input")?.focus();
});
addEventListener("hashchange", navigate);
// Or the browser would leave the console to show a dropped file.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.preventDefault());

restoreTheme();
fill(app, loadingState());
navigate();
