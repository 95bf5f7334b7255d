import { button, heading, linkButton } from "../../components/controls.js";
import { acceptFiles, chooseFiles } from "../../components/file-input.js";
import { toast } from "../../components/notices.js";
import { emptyState, load } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { mayBeImage } from "../../lib/files.js";
import { pixels } from "../../lib/format.js";
import { call, explain, hasStatus } from "../../lib/http.js";
import { answerFor } from "./answer.js";
import { matchLists } from "./matches.js";
import { objectsIn } from "./objects.js";
import { regionPicker } from "./region-picker.js";
import { subjectOfFile, subjectOfStored } from "./subject.js";

/** @import { Subject } from "./subject.js" */

/**
 * @param {Subject} subject
 * @param {(region: Region | undefined) => void} onPick
 */
function subjectPicture({ photo, size }, onPick) {
  if (!photo) {
    return [
      emptyState("image", "No preview", "Bocage reads this format, but your browser does not."),
    ];
  }
  const picker = regionPicker(photo, size, (region) => {
    whole.hidden = !region;
    onPick(region);
  });
  const whole = button("Clear the box", picker.clear, { kind: "small", icon: "close" });
  whole.hidden = true;
  const hint = "Drag a box, or use the arrow keys, to search for a part.";
  return [picker.element, h("div", { class: "hint" }, h("small", {}, hint), whole)];
}

/** @type {import("../shell.js").View["render"]} */
export function tryView(workspace, query, lifetime) {
  const page = h("div", { class: "page" });
  const nextSubject = latestOnly(lifetime);

  /** @type {(subject: Subject, signal: AbortSignal) => Promise<Child[]>} */
  async function examine(subject, signal) {
    if (!subject.photo) {
      // It may be no image at all, which is better said once than in each card.
      try {
        await call(`${workspace.name}:search`, { query: { k: 1 }, body: subject.file, signal });
      } catch (error) {
        if (!hasStatus(error, "INVALID_ARGUMENT")) throw error;
        const another = button("Choose another", choose, { icon: "image" });
        return [emptyState("alert", `${subject.name} cannot be read`, explain(error), another)];
      }
    }
    const matches = matchLists(workspace, subject, signal);
    const answer = h("section", { class: "card", "aria-label": "Answer" });
    load(answer, () => answerFor(workspace, subject, signal), signal);
    const note = subject.photo && `${pixels(subject.size)}${subject.id ? " · stored" : ""}`;
    const card = h(
      "section",
      { class: "card stack subject" },
      heading(subject.name, note, button("Try another", choose, { icon: "image" })),
      ...subjectPicture(subject, matches.searchRegion),
    );
    const results = h("div", { class: "stack" }, answer, ...matches.sections);
    if (workspace.collection.activeModel) {
      const objects = h("section", { class: "card stack", "aria-label": "Objects" });
      const stage = card.querySelector(".picker");
      load(objects, () => objectsIn(workspace, subject, stage, signal), signal);
      answer.after(objects);
    }
    return [h("div", { class: "trial" }, card, results)];
  }

  /** @param {() => Promise<Subject>} obtain */
  function show(obtain) {
    const signal = nextSubject();
    load(page, async () => examine(await obtain(), signal), signal);
  }

  /** @type {import("../../components/file-input.js").Receiver} */
  function receive(picked) {
    const [first, ...others] = picked.filter(mayBeImage);
    if (!first) return toast("There is no image in that folder.", "bad");
    if (others.length > 0) toast("One picture is tried at a time; this is the first.");
    history.replaceState(null, "", workspace.link("try"));
    show(() => subjectOfFile(first.file, first.file.name));
  }

  function choose() {
    chooseFiles("one", receive);
  }

  if (!workspace.exists) {
    const add = linkButton("Add images", workspace.link("images"), "plus");
    fill(page, emptyState("search", "Nothing to compare with", "This collection is empty.", add));
    return page;
  }
  const id = query.get("image");
  if (id) {
    show(() => subjectOfStored(workspace, id));
  } else {
    const invitation = emptyState(
      "search",
      "Drop or paste a picture",
      "See what it is, what is like it, and whether you have a copy. It is not stored.",
      button("Choose a picture", choose, { kind: "primary", icon: "image" }),
    );
    fill(page, h("div", { class: "drop-zone" }, invitation));
  }
  return h("div", { class: "whole" }, page, acceptFiles("Drop to try", receive, lifetime));
}
