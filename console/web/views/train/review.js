import { badge, button } from "../../components/controls.js";
import { showImage } from "../../components/image-dialogs.js";
import { labelName, picture } from "../../components/picture.js";
import { gradualList } from "../../components/states.js";
import { fill, h } from "../../lib/dom.js";
import { percent, shortName } from "../../lib/format.js";
import { explain } from "../../lib/http.js";

/** @import { Workspace } from "../../lib/workspace.js" */

const CARDS_AT_ONCE = 12;

/**
 * An image as it is now, which may differ from when the model was trained.
 * @param {Workspace} workspace
 * @param {Suspect} suspect
 * @param {AbortSignal} signal
 */
function reviewCard(workspace, suspect, signal) {
  const { imageId, label, answer, confidence, reason = "looks like" } = suspect;
  const card = h("article", { class: "review" }, h("span", { class: "picture" }));
  const verdict = h("div");
  /** @type {StoredImage | undefined} */
  let image;

  /** @param {string} text */
  const showMissing = (text) =>
    fill(card, h("span", { class: "picture" }), h("small", {}, `${shortName(imageId)}: ${text}`));

  /** @param {string} current */
  function showVerdict(current) {
    const hadFocus = verdict.contains(document.activeElement);
    const isFixed = current !== label;
    const fix = isFixed
      ? button("Undo", () => workspace.relabel([imageId], label), {
          kind: "small quiet",
          icon: "undo",
        })
      : button(`Relabel as ${answer}`, () => workspace.relabel([imageId], answer), {
          kind: "small",
        });
    const sureness = confidence === undefined ? "" : ` (${percent(confidence)})`;
    fill(
      verdict,
      labelName(current),
      isFixed
        ? badge("Relabelled", "good")
        : h("small", { title: answer }, `${reason} ${answer}${sureness}`),
      fix,
    );
    if (hadFocus) fix.focus();
  }

  async function start() {
    const found = (image = await workspace.findImage(imageId));
    if (!found) return showMissing("deleted");
    const onclick = () => showImage(workspace, found);
    const open = { class: "tile", title: imageId, "aria-label": `Open ${imageId}`, onclick };
    fill(card, h("button", open, picture(workspace, found)), verdict);
    showVerdict(found.label);
  }

  workspace.onEdit((ids, newLabel) => {
    if (!image || !ids.has(imageId)) return;
    if (newLabel === undefined) showMissing("deleted");
    else showVerdict((image.label = newLabel));
  }, signal);
  start().catch((error) => showMissing(explain(error)));
  return card;
}

/**
 * Images whose labels are in doubt, each with a button that gives it the model's answer.
 * @param {Workspace} workspace
 * @param {Suspect[]} suspects
 * @param {AbortSignal} signal
 */
export const reviewList = (workspace, suspects, signal) =>
  gradualList("reviews", suspects, CARDS_AT_ONCE, (suspect) =>
    reviewCard(workspace, suspect, signal),
  );
