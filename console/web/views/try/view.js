import { button, heading, linkButton } from "../../components/controls.js";
import { acceptFiles, chooseFiles } from "../../components/file-input.js";
import { toast } from "../../components/notices.js";
import { emptyState, load } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { sortFiles } from "../../lib/folders.js";
import { lastPart, pixels } from "../../lib/format.js";
import { call, explain, hasStatus } from "../../lib/http.js";
import { currentPlace, moveTo } from "../../lib/places.js";
import { answerFor } from "./answer.js";
import { matchLists } from "./matches.js";
import { detect, objectList } from "./objects.js";
import { regionPicker } from "./region-picker.js";
import { queryImageOfFile, queryImageOfStored } from "./query-image.js";

/** @import { QueryImage } from "./query-image.js" */

/**
 * @param {QueryImage} queryImage
 * @param {Region | undefined} box
 * @param {(region: Region | undefined, byPointer?: boolean) => void} onPick
 */
function queryPicture({ photo, size }, box, onPick) {
  if (!photo) {
    return [
      emptyState("image", "No preview", "Bocage reads this format, but your browser does not."),
    ];
  }
  const picker = regionPicker(photo, size, box, (region, byPointer) => {
    whole.hidden = !region;
    onPick(region, byPointer);
  });
  const whole = button("Clear the box", picker.clear, { kind: "small", icon: "close" });
  whole.hidden = !box;
  const hint = "Drag a box, or use the arrow keys, to search for a part.";
  return [picker.element, h("div", { class: "hint" }, h("small", {}, hint), whole)];
}

/** @type {import("../shell.js").View["render"]} */
export function tryView(workspace, query, lifetime) {
  const page = h("div", { class: "page" });
  const nextQueryImage = latestOnly(lifetime);
  let place = currentPlace();

  /** @type {(queryImage: QueryImage, signal: AbortSignal) => Promise<Child[]>} */
  async function examine(queryImage, signal) {
    if (!queryImage.photo) {
      // It may be no image at all, which is better said once than in each card.
      try {
        await call(`${workspace.name}:search`, { query: { k: 1 }, body: queryImage.file, signal });
      } catch (error) {
        if (!hasStatus(error, "INVALID_ARGUMENT")) throw error;
        const another = button("Choose another", choose, { icon: "image" });
        return [emptyState("alert", `${queryImage.name} cannot be read`, explain(error), another)];
      }
    }
    const matches = matchLists(workspace, queryImage, place, signal);
    /** @type {ReturnType<typeof detect> | undefined} Shared by two cards. */
    let detecting;
    const detectOnce = () =>
      (detecting ??= detect(workspace, queryImage, signal).catch((error) => {
        detecting = undefined;
        throw error;
      }));
    const answer = h("section", { class: "card", "aria-label": "Answer" });
    load(answer, () => answerFor(workspace, queryImage, detectOnce, signal), signal);
    const note =
      queryImage.photo && `${pixels(queryImage.size)}${queryImage.id ? " · stored" : ""}`;
    const card = h(
      "section",
      { class: "card stack query-image" },
      heading(queryImage.name, note, button("Try another", choose, { icon: "image" })),
      ...queryPicture(queryImage, place.region, matches.searchRegion),
    );
    card.querySelector(".picker")?.append(matches.overlay);
    const results = h("div", { class: "stack" }, answer, ...matches.sections);
    if (workspace.collection.activeModel) {
      const objects = h("section", { class: "card stack", "aria-label": "Objects" });
      const stage = card.querySelector(".picker");
      load(objects, async () => objectList(await detectOnce(), queryImage, stage), signal);
      answer.after(objects);
    }
    return [h("div", { class: "trial" }, card, results)];
  }

  function draw() {
    const signal = nextQueryImage();
    /** @param {() => Promise<QueryImage>} obtain */
    const show = (obtain) => load(page, async () => examine(await obtain(), signal), signal);
    const [{ file }, id] = [place, query.get("image")];
    if (!workspace.exists) {
      const add = linkButton("Add images", workspace.link("images"), "plus");
      fill(page, emptyState("search", "Nothing to compare with", "This collection is empty.", add));
    } else if (file) {
      show(() => queryImageOfFile(file, file.name));
    } else if (id) {
      show(() => queryImageOfStored(workspace, id));
    } else {
      const invitation = emptyState(
        "search",
        "Drop or paste a picture",
        "See what it is, what is like it, and whether you have a copy. It is not stored.",
        button("Choose a picture", choose, { kind: "primary", icon: "image" }),
      );
      fill(page, h("div", { class: "drop-zone" }, invitation));
    }
  }

  /** @type {import("../../components/file-input.js").Receiver} */
  async function receive({ files }) {
    const [first, ...others] = (await sortFiles(files)).images;
    if (!first) return toast("There is no image in that folder.", "bad");
    if (others.length > 0) toast(`One picture is tried at a time; this is ${first.path}.`);
    place = Object.assign(moveTo(workspace.link("try")), { file: first.file });
    draw();
  }

  function choose() {
    chooseFiles("one", receive);
  }

  let drawn = { exists: workspace.exists, model: workspace.collection.activeModel };
  function followModel() {
    const now = { exists: workspace.exists, model: workspace.collection.activeModel };
    if (now.model && now.model !== drawn.model) toast(`Model ${lastPart(now.model)} answers now.`);
    if (now.model !== drawn.model || now.exists !== drawn.exists) draw();
    drawn = now;
  }

  workspace.addEventListener("change", followModel, { signal: lifetime });
  draw();
  return h("div", { class: "whole" }, page, acceptFiles("Drop to try", receive, lifetime));
}
