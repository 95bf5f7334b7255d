import { fill, h } from "../lib/dom.js";
import { explain } from "../lib/http.js";
import { button } from "./controls.js";
import { banner } from "./states.js";

/**
 * Shows a modal dialog, which leaves the page once it is closed.
 * @param {string} title
 * @param {HTMLElement} content
 */
export function openDialog(title, content, className = "") {
  /** @type {() => void} */
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { class: className, "aria-label": title, onclose: () => dialog.remove() },
    h("h2", {}, title),
    content,
    button("Close", close, { kind: "quiet icon-only dismiss", icon: "close" }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before acting. If `act` fails, the dialog stays and says why.
 * @param {{title: string, verb: string, danger?: boolean, act: () => unknown}} question
 * @param {Child[]} content
 */
export function ask({ title, verb, danger, act }, ...content) {
  const failure = h("div");
  const submit = h("button", { class: `button ${danger ? "danger" : "primary"}` }, verb);
  const cancel = button("Cancel", () => dialog.close());
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      await act();
      dialog.close();
    } catch (error) {
      fill(failure, banner("bad", explain(error)));
    }
    submit.ariaBusy = null;
  };
  const actions = h("footer", { class: "actions" }, cancel, submit);
  const form = h("form", { class: "stack", onsubmit }, ...content, failure, actions);
  const dialog = openDialog(title, form);
}
