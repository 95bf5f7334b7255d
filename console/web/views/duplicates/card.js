import { badge, button, choice, heading } from "../../components/controls.js";
import { askDelete, showImage } from "../../components/image-dialogs.js";
import { toast } from "../../components/notices.js";
import { imageLabel, picture } from "../../components/picture.js";
import { banner, gradualList } from "../../components/states.js";
import { fill, h } from "../../lib/dom.js";
import { count, fileFacts, pathOf, pixels, shortName } from "../../lib/format.js";
import { losesEveryCopy, markedIn } from "./groups.js";

/** @import { Workspace } from "../../lib/workspace.js" */
/** @import { Duplicates, Group, Member } from "./groups.js" */

const MEMBERS_AT_ONCE = 24;

/** @type {Record<string, [string, "" | "warning"]>} A badge's text and tone. */
const RELATIONS = {
  RELATION_IDENTICAL: ["Identical", ""],
  RELATION_DUPLICATE: ["Copy", ""],
  RELATION_EDITED: ["Edited", "warning"],
  RELATION_SHOT: ["Another shot", "warning"],
};

/** @type {Record<string, string>} For the changes whose names are not plain words. */
const CHANGES = {
  CHANGE_RETONED: "other brightness",
  CHANGE_RECOLOURED: "other colours",
  CHANGE_EXTENDED: "shows more",
  CHANGE_PART: "only a part",
};

/** @param {Member} member */
const changesText = ({ changes }) =>
  changes.map((name) => CHANGES[name] ?? name.replace("CHANGE_", "").toLowerCase()).join(", ");

/** @param {Member} member */
const addsNothing = ({ relation }) => RELATIONS[relation]?.[1] === "";

/**
 * @param {Workspace} workspace
 * @param {Duplicates} duplicates
 * @param {Group[]} groups
 */
export async function askDeleteMarked(workspace, duplicates, groups) {
  await duplicates.verify(groups.filter((group) => markedIn(group).length > 0));
  const ids = groups.flatMap(markedIn).map(({ image }) => image.id);
  if (ids.length === 0) return toast("The other copies were deleted elsewhere, so none is spare.");
  const lost = groups.filter(losesEveryCopy).map(({ members }) => pathOf(members[0].image.id));
  if (lost.length === 0) return askDelete(workspace, ids);
  const warning = `Every copy of ${count(lost.length, "picture")} is marked, so none would be left: ${lost.join(", ")}.`;
  const consent = h("input", { type: "checkbox", required: true });
  askDelete(workspace, ids, banner("bad", warning), choice(consent, "Delete every copy"));
}

/**
 * @param {Workspace} workspace
 * @param {Duplicates} duplicates
 * @param {Group} group
 * @returns {{element: HTMLElement, update: () => void}}
 */
export function groupCard(workspace, duplicates, group) {
  const element = h("section", { class: "card stack group" });
  /** @type {Map<Member, HTMLInputElement>} */
  const boxes = new Map();
  /** @type {Member[] | undefined} */
  let drawn;
  const noneLeft = badge("No copy would be left", "warning");
  const remove = button("Delete marked", () => askDeleteMarked(workspace, duplicates, [group]), {
    kind: "small",
    icon: "trash",
  });
  // A copy is marked only once it has been shown.
  const markRest = () =>
    duplicates.mark(group, (member, index) => index > 0 && (boxes.has(member) || member.isMarked));

  /** @param {Member} member */
  async function dismiss(member) {
    await duplicates.dismiss(group, member);
    toast(
      `${shortName(member.image.id)} is no longer listed with ${shortName(group.members[0].image.id)}.`,
    );
  }

  /** @param {Member} member */
  function memberTile(member) {
    const { image, relation, isMarked } = member;
    const isFirst = member === group.members[0];
    const isCompared = !isFirst && !group.hasLostFirst;
    const changes = isCompared && changesText(member);
    const box = h("input", {
      type: "checkbox",
      checked: isMarked,
      "aria-label": `Mark ${image.id}`,
      onchange: () =>
        duplicates.mark(group, (each) => (each === member ? box.checked : each.isMarked)),
    });
    boxes.set(member, box);
    const open = h(
      "button",
      { class: "tile", title: image.id, onclick: () => showImage(workspace, image) },
      picture(workspace, image),
      imageLabel(image),
      h("small", {}, shortName(image.id)),
      h("small", {}, pixels(image)),
      h("small", { class: "fact" }, fileFacts(image)),
      changes && h("small", { class: "fact" }, h("strong", {}, changes)),
    );
    return h(
      "div",
      { class: "member" },
      open,
      box,
      isFirst && !group.hasLostFirst && badge("Best", "good"),
      isCompared && badge(...RELATIONS[relation]),
      isCompared && button("Not a duplicate", () => dismiss(member), { kind: "small" }),
    );
  }

  function draw() {
    const members = (drawn = group.members);
    boxes.clear();
    if (members.length < 2) return fill(element, heading("Done", "No duplicate is left here."));
    const labels = new Set(members.map(({ image }) => image.label).filter(Boolean));
    const differ = labels.size > 1 && badge("Labels differ", "warning");
    const areCopies = !group.hasLostFirst && members.slice(1).every(addsNothing);
    const title = areCopies
      ? count(members.length, "copy", "copies")
      : count(members.length, "image");
    fill(
      element,
      heading(title, null, differ, noneLeft),
      group.hasLostFirst &&
        banner("warning", "These were compared only with an image that is deleted. Search again."),
      gradualList("tiles", members, MEMBERS_AT_ONCE, memberTile, group),
      h(
        "footer",
        { class: "actions" },
        button("Mark all but first", markRest, {
          kind: "small quiet",
          disabled: group.hasLostFirst,
        }),
        remove,
      ),
    );
  }

  function update() {
    if (drawn !== group.members) draw();
    for (const [member, box] of boxes) box.checked = member.isMarked;
    remove.disabled = markedIn(group).length === 0;
    noneLeft.hidden = !losesEveryCopy(group);
  }

  update();
  return { element, update };
}
