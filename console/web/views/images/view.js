import { button, heading, linkButton } from "../../components/controls.js";
import { acceptFiles, chooseFiles } from "../../components/file-input.js";
import { askDelete, askRelabel } from "../../components/image-dialogs.js";
import { emptyState, errorState } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { count, labelText, number } from "../../lib/format.js";
import { Gallery } from "./gallery.js";
import { labelList } from "./labels.js";
import { askUpload } from "./upload.js";

/** @import { Receiver } from "../../components/file-input.js" */
/** @import { Workspace } from "../../lib/workspace.js" */

const STEPS = [
  ["Add", "A few dozen photos of each thing, in a folder named after it."],
  ["Train", "It takes seconds, and shows which labels look wrong."],
  ["Try", "Drop a new picture to see what it is, and what is like it."],
];

/** @param {Receiver} receive */
function welcome(receive) {
  const steps = STEPS.map(([name, text]) => h("li", {}, h("strong", {}, name), h("p", {}, text)));
  const invitation = emptyState(
    "upload",
    "Drop a folder of photos here",
    "Each sub-folder becomes a label, such as bolt/ and nut/. Photos with no label can still be searched.",
    button("Choose a folder", () => chooseFiles("folder", receive), {
      kind: "primary",
      icon: "folder",
    }),
    button("Choose files", () => chooseFiles("many", receive), { icon: "image" }),
  );
  return h(
    "div",
    { class: "page" },
    h("div", { class: "drop-zone" }, invitation),
    h("ol", { class: "steps" }, ...steps),
  );
}

/**
 * @param {Workspace} workspace
 * @param {Gallery} gallery
 */
function selectionBar(workspace, gallery) {
  /**
   * The bar is replaced as the selection changes, so its buttons hand the focus to the grid.
   * @param {(ids: string[]) => unknown} action
   */
  const onGrid = (action) => () => {
    gallery.element.focus();
    return action([...gallery.selected]);
  };
  const selectAll = onGrid(() => gallery.selectAll());
  const selectNone = onGrid(() => gallery.selectNone());
  const relabel = onGrid((ids) => askRelabel(workspace, ids));
  const remove = onGrid((ids) => askDelete(workspace, ids));
  return heading(
    `${number(gallery.selected.size)} selected`,
    null,
    gallery.selected.size < gallery.length && button("Select all", selectAll, { kind: "quiet" }),
    button("Relabel", relabel, { kind: "primary", icon: "tag" }),
    button("Delete", remove, { icon: "trash" }),
    button("Select none", selectNone, { kind: "quiet icon-only", icon: "close" }),
  );
}

/** @type {import("../shell.js").View["render"]} */
export function imagesView(workspace, query, lifetime) {
  let label = query.get("label") ?? undefined;
  /** @type {Receiver} */
  const receive = (picked) => askUpload(workspace, picked, label);
  const nextGallery = latestOnly(lifetime);
  const content = h("div", { class: "images" });
  const toolbar = h("div", { class: "toolbar" });
  const shelf = h("section", { class: "shelf" });
  const labels = labelList(workspace, (chosen) => {
    label = chosen;
    history.pushState(null, "", workspace.link("images", { label }));
    open();
  });

  /** @param {Gallery} gallery */
  const titleBar = (gallery) =>
    heading(
      label === undefined ? "All images" : labelText(label),
      count(gallery.length, "image"),
      button("Add files", () => chooseFiles("many", receive), { icon: "plus" }),
      button("Add a folder", () => chooseFiles("folder", receive), { icon: "folder" }),
      workspace.classes.length > 1 &&
        !workspace.collection.activeModel &&
        linkButton("Next: train", workspace.link("train"), "tree"),
    );

  function open() {
    const signal = nextGallery();
    if (workspace.collection.imageCount === 0) return fill(content, welcome(receive));
    const onChange = () => {
      fill(
        toolbar,
        gallery.selected.size > 0 ? selectionBar(workspace, gallery) : titleBar(gallery),
      );
      if (gallery.length > 0) return;
      const text = "No image has this label. Drop some here to give it to them.";
      fill(shelf, toolbar, emptyState("tag", "Nothing here", text));
    };
    /** @param {unknown} error */
    const onError = (error) => fill(shelf, errorState(error, open));
    const gallery = new Gallery(workspace, label, { onChange, onError }, signal);
    const hint = "Arrows move · Space selects · Enter opens · L relabels · Delete deletes";
    fill(shelf, toolbar, gallery.element, h("small", { class: "keys" }, hint));
    onChange();
    labels.show(label);
    if (!content.contains(shelf)) fill(content, labels.element, shelf);
  }

  const onRefresh = () => (workspace.collection.imageCount === 0 ? open() : labels.show(label));
  workspace.addEventListener("change", onRefresh, { signal: lifetime });
  workspace.addEventListener("added", open, { signal: lifetime });
  open();
  return h("div", { class: "whole" }, content, acceptFiles("Drop to add", receive, lifetime));
}
