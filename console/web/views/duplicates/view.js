import { button, heading, linkButton, segmented } from "../../components/controls.js";
import { banner, emptyState, errorState, gradualList } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { count, number } from "../../lib/format.js";
import { stream } from "../../lib/http.js";
import { askDeleteMarked, groupCard } from "./card.js";
import { showDismissals } from "./dismissals.js";
import { Duplicates, markedIn } from "./groups.js";

/** @import { Group } from "./groups.js" */

// Beyond this, the search is long enough to be asked for.
const MAX_IMAGES_UNASKED = 2000;
const GROUPS_AT_ONCE = 12;

// What each choice groups by.
const SCOPES = {
  Copies: "RELATION_DUPLICATE",
  "Also edited": "RELATION_EDITED",
  "Also shots": "RELATION_SHOT",
};

/** @type {Map<string, Duplicates>} By collection. */
const searches = new Map();

/** @type {import("../shell.js").View["render"]} */
export function duplicatesView(workspace, _query, lifetime) {
  const duplicates = searches.get(workspace.id) ?? new Duplicates(workspace);
  searches.set(workspace.id, duplicates);
  const page = h("div", { class: "stack" });
  const nextState = latestOnly(lifetime);

  function offer() {
    const signal = nextState();
    workspace.addEventListener("outdated", open, { signal });
    const { imageCount } = workspace.collection;
    if (imageCount === 0) {
      const add = linkButton("Add images", workspace.link("images"), "plus");
      const text = "This collection has no images.";
      return fill(page, emptyState("copies", "Nothing to compare", text, add));
    }
    const text = `Compare ${count(imageCount, "image")} to find those that are the same picture, even if resized, cropped or turned.`;
    const start = button("Find duplicates", search, { kind: "primary", icon: "search" });
    fill(page, emptyState("copies", "Find duplicates", text, start));
  }

  /** @param {Group[]} groups */
  function show(groups) {
    const signal = nextState();
    const again = button("Search again", search);
    const outdated = banner("warning", "The collection has changed since this search.");
    outdated.hidden = !duplicates.isOutdated;
    workspace.addEventListener("outdated", () => (outdated.hidden = false), { signal });
    if (groups.length === 0) {
      const text = "No image is a copy of another.";
      return fill(page, outdated, emptyState("check", "No duplicates", text, again));
    }

    const removeAll = button(
      "Delete all marked",
      () => askDeleteMarked(workspace, duplicates, groups),
      {
        icon: "trash",
      },
    );
    const tally = h("small");
    const header = heading(
      "",
      "In each, the best file comes first. Identical spares are marked; the rest are yours to judge.",
      tally,
      removeAll,
      again,
    );
    const summarise = () => {
      const left = groups.filter(({ members }) => members.length > 1).length;
      const marked = groups.flatMap(markedIn).length;
      fill(header.getElementsByTagName("h2")[0], `${count(left, "group")} of duplicates`);
      tally.textContent = `${number(marked)} marked`;
      removeAll.disabled = marked === 0;
    };
    summarise();

    /** @type {Map<Group, () => void>} */
    const updates = new Map();
    /** @param {Group} group */
    const card = (group) => {
      const { element, update } = groupCard(workspace, duplicates, group);
      updates.set(group, update);
      return element;
    };
    /** @param {Event} event */
    const onChange = (event) => {
      for (const group of /** @type {CustomEvent} */ (event).detail) updates.get(group)?.();
      summarise();
    };
    duplicates.addEventListener("change", onChange, { signal });
    fill(
      page,
      header,
      outdated,
      gradualList("groups", groups, GROUPS_AT_ONCE, card, duplicates.extent),
    );
  }

  async function search() {
    const signal = nextState();
    const bar = h("progress", { "aria-label": "Images compared" });
    const status = h("small", {}, "Starting");
    const progress = h("div", { class: "stack" }, bar, status, button("Stop", offer));
    fill(page, emptyState("copies", "Looking for duplicates", "", progress));
    Object.assign(duplicates, { groups: undefined, isOutdated: false });
    /** @type {DuplicateGroup[]} */
    const groups = [];
    try {
      const body = { widest: duplicates.widest };
      for await (const news of stream(`${workspace.name}:findDuplicates`, { body, signal })) {
        Object.assign(bar, { max: news.totalImages || 1, value: news.checkedImages });
        status.textContent = `${number(news.checkedImages)} of ${count(news.totalImages, "image")}`;
        groups.push(...news.groups);
      }
      show(duplicates.setGroups(groups));
    } catch (error) {
      if (!signal.aborted) fill(page, errorState(error, search));
    }
  }

  function open() {
    const { imageCount } = workspace.collection;
    const isQuick = imageCount <= MAX_IMAGES_UNASKED;
    if (imageCount === 0) offer();
    else if (duplicates.groups && !(duplicates.isOutdated && isQuick)) show(duplicates.groups);
    else if (isQuick) search();
    else offer();
  }

  /** Searches at once if that is quick, and otherwise offers to. */
  function startOver() {
    duplicates.groups = undefined;
    open();
  }

  const choices = Object.entries(SCOPES).map(([text, widest]) => {
    const choose = () => {
      duplicates.widest = widest;
      startOver();
    };
    return [text, choose];
  });
  const scope = segmented(
    "What to group",
    Object.fromEntries(choices),
    Object.values(SCOPES).indexOf(duplicates.widest),
  );
  const dismissed = button("Dismissed pairs", () => showDismissals(workspace, startOver), {
    kind: "quiet",
  });
  open();
  return h("div", { class: "page" }, h("div", { class: "actions" }, scope, dismissed), page);
}
