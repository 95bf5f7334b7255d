import { badge, button, heading, linkButton } from "../components/controls.js";
import { askDelete, showImage } from "../components/image-dialogs.js";
import { labelName, picture } from "../components/picture.js";
import { emptyState, errorState, gradualList } from "../components/states.js";
import { fill, h, latestOnly } from "../lib/dom.js";
import { count, number, pixels, shortName } from "../lib/format.js";
import { stream } from "../lib/http.js";

/** @import { Workspace } from "../lib/workspace.js" */

// Beyond this, the search is long enough to be asked for.
const MOST_IMAGES_UNASKED = 2000;
const GROUPS_AT_ONCE = 12;
const MEMBERS_AT_ONCE = 24;

/**
 * @param {Workspace} workspace
 * @param {DuplicateGroup} group
 * @param {AbortSignal} signal
 */
function groupCard(workspace, { members }, signal) {
  const card = h("section", { class: "card stack group" });
  /** @type {Set<string>} Only an image that has been shown is ever marked. */
  const marked = new Set();
  const remove = button("Delete marked", () => askDelete(workspace, [...marked]), {
    kind: "small",
    icon: "trash",
  });
  /** @type {(id: string, on: boolean) => void} */
  const mark = (id, on) => {
    marked[on ? "add" : "delete"](id);
    remove.disabled = marked.size === 0;
  };

  /** @param {DuplicateGroup["members"][number]} member */
  const memberTile = ({ image, identicalTo }) => {
    // Two photos of like objects can pass for copies, so only what loses nothing starts marked.
    const isSpare = members.some(
      (other) => other.image.id === identicalTo && other.image.label === image.label,
    );
    mark(image.id, isSpare);
    const box = h("input", {
      type: "checkbox",
      checked: isSpare,
      "aria-label": `Mark ${image.id}`,
      onchange: () => mark(image.id, box.checked),
    });
    const open = h(
      "button",
      { class: "tile", title: image.id, onclick: () => showImage(workspace, image) },
      picture(workspace, image),
      labelName(image.label),
      h("small", {}, shortName(image.id)),
      h("small", {}, pixels(image)),
    );
    return h("div", { class: "member" }, open, box, identicalTo && badge("Identical"));
  };

  const markRest = () =>
    card
      .querySelectorAll("input")
      .forEach((box, index) => box.checked === index > 0 || box.click());

  const render = () => {
    marked.clear();
    const labels = new Set(members.map(({ image }) => image.label).filter(Boolean));
    const warning = labels.size > 1 && badge("Labels differ", "warning");
    fill(
      card,
      heading(count(members.length, "copy", "copies"), null, warning),
      gradualList("tiles", members, MEMBERS_AT_ONCE, memberTile),
      h(
        "footer",
        { class: "actions" },
        button("Mark all but first", markRest, { kind: "small quiet" }),
        remove,
      ),
    );
  };
  workspace.onEdit((ids, label) => {
    const edited = members.filter(({ image }) => ids.has(image.id));
    if (edited.length === 0) return;
    if (label === undefined) members = members.filter((member) => !edited.includes(member));
    else for (const { image } of edited) image.label = label;
    if (members.length > 1) render();
    else fill(card, heading("Done", "No copy is left in this group."));
  }, signal);
  render();
  return card;
}

/** @type {import("./shell.js").View["render"]} */
export function duplicatesView(workspace, _query, lifetime) {
  const page = h("div", { class: "page" });
  const nextSearch = latestOnly(lifetime);
  const { imageCount } = workspace.collection;

  const offer = () => {
    nextSearch();
    const text = `Compare ${count(imageCount, "image")} to find those that are the same picture, even if resized, cropped, turned or edited.`;
    const start = button("Find duplicates", search, { kind: "primary", icon: "search" });
    fill(page, emptyState("copies", "Find duplicates", text, start));
  };

  /**
   * @param {DuplicateGroup[]} groups
   * @param {AbortSignal} signal
   */
  const show = (groups, signal) => {
    if (groups.length === 0) {
      return fill(page, emptyState("check", "No duplicates", "No image is a copy of another."));
    }
    fill(
      page,
      heading(
        `${count(groups.length, "group")} of duplicates`,
        "In each, the image with most pixels comes first. Identical spares are marked; edited copies are yours to judge.",
        button("Search again", search),
      ),
      gradualList("groups", groups, GROUPS_AT_ONCE, (group) => groupCard(workspace, group, signal)),
    );
  };

  async function search() {
    const signal = nextSearch();
    const bar = h("progress", { "aria-label": "Images compared" });
    const status = h("small", {}, "Starting");
    const progress = h("div", { class: "stack" }, bar, status, button("Stop", offer));
    fill(page, emptyState("copies", "Looking for duplicates", "", progress));
    /** @type {DuplicateGroup[]} */
    const groups = [];
    try {
      for await (const news of stream(`${workspace.name}:findDuplicates`, { body: {}, signal })) {
        Object.assign(bar, { max: news.totalImages || 1, value: news.checkedImages });
        status.textContent = `${number(news.checkedImages)} of ${count(news.totalImages, "image")}`;
        groups.push(...news.groups);
      }
      show(groups, signal);
    } catch (error) {
      if (!signal.aborted) fill(page, errorState(error, search));
    }
  }

  if (imageCount === 0) {
    const add = linkButton("Add images", workspace.link("images"), "plus");
    fill(page, emptyState("copies", "Nothing to compare", "This collection has no images.", add));
  } else if (imageCount <= MOST_IMAGES_UNASKED) {
    search();
  } else {
    offer();
  }
  return page;
}
