import { labelName } from "../../components/picture.js";
import { fill, h } from "../../lib/dom.js";
import { number } from "../../lib/format.js";

const MOST_LABELS_UNFILTERED = 15;
const byName = new Intl.Collator([], { numeric: true }).compare;

/**
 * The collection's labels, with their counts.
 * @param {import("../../lib/workspace.js").Workspace} workspace
 * @param {(label: string | undefined) => void} choose Undefined means all.
 */
export function labelList(workspace, choose) {
  /** @type {string | undefined} */
  let current;
  const rows = h("div", { class: "rows" });
  const filter = h("input", {
    type: "search",
    placeholder: "Find a label",
    "aria-label": "Find a label",
    oninput: () => show(current),
  });

  /** @param {{label?: string, imageCount: number}} entry */
  const row = ({ label, imageCount }) => {
    const onclick = () => {
      choose(label);
      /** @type {HTMLElement | null} */ (rows.querySelector("[aria-current]"))?.focus();
    };
    return h(
      "button",
      { "aria-current": label === current && "true", onclick },
      label === undefined ? h("span", { class: "label" }, "All images") : labelName(label),
      h("small", {}, number(imageCount)),
    );
  };

  /** @param {string | undefined} chosen */
  function show(chosen) {
    current = chosen;
    const { imageCount, labels } = workspace.collection;
    filter.hidden = labels.length <= MOST_LABELS_UNFILTERED && !filter.value;
    const found = labels
      .filter(({ label }) => label.toLowerCase().includes(filter.value.toLowerCase()))
      .sort((a, b) => byName(a.label, b.label));
    fill(rows, row({ imageCount }), ...found.map(row));
  }

  return { element: h("nav", { class: "labels", "aria-label": "Labels" }, filter, rows), show };
}
