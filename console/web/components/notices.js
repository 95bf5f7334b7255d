// Messages in a corner of the window.

import { h } from "../lib/dom.js";
import { explain, hasStatus, isAbort } from "../lib/http.js";
import { icon } from "./icon.js";

const corner = /** @type {HTMLElement} */ (document.getElementById("notices"));

/** @param {HTMLElement} notice */
export function showNotice(notice) {
  corner.append(notice);
  // Shown anew, it comes above any open dialog.
  corner.togglePopover(false);
  corner.togglePopover(true);
}

/**
 * @param {string} text
 * @param {"good" | "bad"} tone
 */
export function toast(text, tone = "good") {
  const dismiss = () => notice.remove();
  const notice = h(
    "div",
    { class: `notice toast ${tone}`, role: tone === "bad" ? "alert" : "status" },
    icon(tone === "bad" ? "alert" : "check"),
    h("span", {}, text),
    h(
      "button",
      { class: "button quiet small", "aria-label": "Dismiss", onclick: dismiss },
      icon("close"),
    ),
  );
  corner.querySelector(".toast")?.remove();
  showNotice(notice);
  setTimeout(dismiss, tone === "bad" ? 12_000 : 4000);
}

/** @param {unknown} error */
export function reportError(error) {
  if (!isAbort(error) && !hasStatus(error, "UNAUTHENTICATED")) toast(explain(error), "bad");
}
