import { badge, button, choice } from "../../components/controls.js";
import { ask } from "../../components/dialog.js";
import { labelInput } from "../../components/image-dialogs.js";
import { reportError, showNotice, toast } from "../../components/notices.js";
import { banner } from "../../components/states.js";
import { fill, h } from "../../lib/dom.js";
import { idOf, labelsOf, mayBeImage } from "../../lib/files.js";
import { count, labelText, number } from "../../lib/format.js";
import { ApiError, call, explain } from "../../lib/http.js";

/** @import { Picked } from "../../lib/files.js" */
/** @import { Workspace } from "../../lib/workspace.js" */

const FILES_AT_ONCE = 3;
const MOST_LABELS_SHOWN = 12;
const MOST_FAILURES_SHOWN = 100;

/**
 * Sends files, whichever view the user moves on to. A file that cannot be read fails alone; any
 * other failure ends the upload.
 * @param {Workspace} workspace
 * @param {Picked[]} files
 * @param {(index: number) => Query} labelling
 */
async function upload(workspace, files, labelling) {
  const tally = { next: 0, added: 0, known: 0 };
  /** @type {string[]} */
  const failures = [];
  /** @type {unknown} */
  let fatal;
  const running = new AbortController();
  const status = h("strong", {}, `Adding ${count(files.length, "image")}`);
  const bar = h("progress", { max: files.length, value: 0, "aria-label": "Images sent" });
  const stop = button("Stop", () => running.abort(), { kind: "small" });
  const notice = h("div", { class: "notice stack" }, h("header", {}, status, stop), bar);
  showNotice(notice);
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: running.signal });

  /** @param {number} index */
  const sendOne = async (index) => {
    const { file, path } = files[index];
    try {
      const query = { id: await idOf(files[index]), ...labelling(index) };
      const { outcome } = await call(`${workspace.name}/images:add`, { query, body: file });
      ++tally[outcome === "OUTCOME_ADDED" ? "added" : "known"];
    } catch (error) {
      if (error instanceof ApiError && error.status !== "INVALID_ARGUMENT") {
        fatal = error;
        running.abort();
      } else {
        failures.push(`${path}: ${explain(error)}`);
      }
    }
    ++bar.value;
  };
  const sendMany = async () => {
    while (tally.next < files.length && !running.signal.aborted) await sendOne(tally.next++);
  };
  await Promise.all(Array.from({ length: FILES_AT_ONCE }, sendMany));
  running.abort();

  const unsent = files.length - tally.added - tally.known - failures.length;
  const summary = [
    `Added ${count(tally.added, "image")}.`,
    tally.known > 0 && `${count(tally.known, "was", "were")} there already.`,
    failures.length > 0 && `${number(failures.length)} could not be read.`,
    unsent > 0 && `${count(unsent, "was", "were")} not sent.`,
  ];
  status.textContent = summary.filter(Boolean).join(" ");
  if (fatal || failures.length > 0) {
    const lines = failures.slice(0, MOST_FAILURES_SHOWN).map((line) => h("li", {}, line));
    fill(
      notice,
      h(
        "header",
        {},
        status,
        button("Dismiss", () => notice.remove(), { kind: "small" }),
      ),
      Boolean(fatal) && banner("bad", explain(fatal)),
      h("ul", {}, ...lines),
    );
  } else {
    notice.remove();
    toast(status.textContent);
  }
  await workspace.refresh();
  workspace.dispatchEvent(new Event("added"));
}

/** @param {string[]} labels */
function labelPreview(labels) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const label of labels.toSorted()) counts.set(label, (counts.get(label) ?? 0) + 1);
  const shown = [...counts].slice(0, MOST_LABELS_SHOWN);
  return h(
    "div",
    { class: "badges" },
    ...shown.map(([label, images]) => badge(`${labelText(label)} · ${number(images)}`)),
    counts.size > shown.length && h("small", {}, `and ${number(counts.size - shown.length)} more`),
  );
}

/**
 * Asks how to label the files, and adds them.
 * @param {Workspace} workspace
 * @param {Picked[]} picked
 * @param {string} [openLabel] The label that the user is looking at.
 */
export function askUpload(workspace, picked, openLabel = "") {
  const files = picked.filter(mayBeImage);
  if (files.length === 0) return toast("There is no image in that folder.", "bad");
  const labels = labelsOf(files.map(({ path }) => path));
  const hasFolders = labels.some(Boolean);
  /** @param {boolean} checked */
  const radio = (checked) => h("input", { type: "radio", name: "labelling", checked });
  const [byFolder, byName, none] = [radio(hasFolders), radio(!hasFolders), radio(false)];
  const asBackgrounds = radio(false);
  const { input, suggestions } = labelInput(workspace, openLabel);
  Object.assign(input, { ariaLabel: "Label", placeholder: "Such as bolt" });
  input.addEventListener("input", () => (byName.checked = true));

  const act = () => {
    const label = none.checked ? "" : input.value.trim();
    // Adding a folder again must not undo the labels that were corrected since.
    /** @param {number} index */
    const labelling = (index) => {
      if (asBackgrounds.checked) return { metadata: "use=background" };
      return byFolder.checked ? { label: labels[index], keepLabel: true } : { label };
    };
    upload(workspace, files, labelling).catch(reportError);
  };
  const passedOver = picked.length - files.length;
  ask(
    { title: `Add ${count(files.length, "image")}`, verb: "Add", act },
    hasFolders && h("div", {}, choice(byFolder, "Label them by folder"), labelPreview(labels)),
    h("div", {}, choice(byName, "Give them one label"), h("div", { class: "indented" }, input)),
    choice(none, "No label: for search only"),
    choice(
      asBackgrounds,
      "Backgrounds: they show none of the objects, for finding those in scenes",
    ),
    suggestions,
    passedOver > 0 && h("small", {}, `Left out: ${count(passedOver, "hidden or other file")}.`),
  );
  if (!hasFolders) input.focus();
}
