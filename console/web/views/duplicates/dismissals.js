import { button } from "../../components/controls.js";
import { openDialog, whileOpen } from "../../components/dialog.js";
import { gradualList, load } from "../../components/states.js";
import { h } from "../../lib/dom.js";
import { pathOf } from "../../lib/format.js";
import { call, listAll } from "../../lib/http.js";

const PAIRS_AT_ONCE = 50;

/**
 * Lists the dismissed pairs, each with a way to undo that.
 * @param {import("../../lib/workspace.js").Workspace} workspace
 * @param {() => void} onUndo
 */
export function showDismissals(workspace, onUndo) {
  const path = `${workspace.name}/dismissals`;

  /** @param {Dismissal} pair */
  function row(pair) {
    const undo = async () => {
      await call(`${path}:batchDelete`, { body: { dismissals: [pair] } });
      onUndo();
      await refresh();
    };
    return h(
      "div",
      { class: "dismissal" },
      `${pathOf(pair.first.id)} and ${pathOf(pair.second.id)}`,
      button("Undo", undo, { kind: "small", icon: "undo" }),
    );
  }

  async function list() {
    const pairs = await listAll(path, "dismissals", { signal });
    if (pairs.length === 0) return [h("p", {}, "No pair has been dismissed.")];
    return [gradualList("stack", pairs, PAIRS_AT_ONCE, row)];
  }

  const content = h("div");
  const signal = whileOpen(openDialog("Dismissed pairs", content));
  const refresh = () => load(content, list, signal);
  refresh();
}
