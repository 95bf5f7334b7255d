import { badge, button, heading, linkButton } from "../../components/controls.js";
import { ask } from "../../components/dialog.js";
import { toast } from "../../components/notices.js";
import { shareRow } from "../../components/picture.js";
import { h } from "../../lib/dom.js";
import { byteSize, count, lastPart, number, percent, shortName } from "../../lib/format.js";
import { call, send } from "../../lib/http.js";
import { backboneName } from "./backbone.js";
import { confusionCard } from "./confusions.js";
import { reviewList } from "./review.js";

/** @import { Workspace } from "../../lib/workspace.js" */

const MAX_NAMED = 50;
const MAX_RECALLS = 20;

/** @param {Model} model */
async function download({ name }) {
  const href = URL.createObjectURL(await (await send(`${name}:export`, {})).blob());
  const [, collection, , version] = name.split("/");
  h("a", { href, download: `${collection}-${version}.model` }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {Model} model
 * @param {() => void} onChange
 */
export async function activate({ name }, onChange) {
  await call(`${name}:activate`, { method: "POST" });
  toast(`Model ${lastPart(name)} is active.`);
  onChange();
}

/**
 * @param {Workspace} workspace
 * @param {Model} model
 * @param {() => void} onChange
 */
function summaryCard(workspace, model, onChange) {
  const title = `Model ${lastPart(model.name)}`;
  const act = () => call(model.name, { method: "DELETE" }).then(onChange);
  const askDelete = () =>
    ask(
      { title: `Delete ${title.toLowerCase()}?`, verb: "Delete", danger: true, act },
      h("p", {}, "This cannot be undone."),
    );
  /** @type {(value: string, name: string) => HTMLElement} */
  const figure = (value, name) => h("div", {}, h("strong", {}, value), h("small", {}, name));
  const { estimate } = model;
  const detection = model.detector?.estimate;
  const baseline = estimate?.baselineAccuracy ?? 0;
  const groups = estimate?.groupCount ?? 0;
  const together =
    groups > 0 && groups < model.imageCount
      ? ` With shots of one scene taken together, they form ${count(groups, "group")}.`
      : "";
  const backbone = model.backbone ? ` and ${backboneName(model.backbone)}` : "";
  const backgrounds = model.detector?.backgroundCount ?? 0;
  return h(
    "section",
    { class: "card stack" },
    heading(
      title,
      `${count(model.treeCount, "tree")}${backbone} · ${byteSize(Number(model.sizeBytes))} · ${model.fingerprint.slice(0, 12)}`,
      model.active && badge("Active", "good"),
      button("Download", () => download(model), { kind: "quiet icon-only", icon: "download" }),
      !model.active && button("Delete", askDelete, { kind: "quiet icon-only", icon: "trash" }),
      model.active
        ? linkButton("Try it", workspace.link("try"), "search", "")
        : button("Activate", () => activate(model, onChange), { icon: "check" }),
    ),
    h(
      "div",
      { class: "figures" },
      estimate && figure(percent(estimate.accuracy, 1), "estimated accuracy"),
      estimate && figure(percent(estimate.balancedAccuracy, 1), "mean over labels"),
      detection && figure(detection.map50.toFixed(3), "estimated mAP at IoU 0.5"),
      detection && figure(percent(detection.precision, 1), "precision"),
      detection && figure(percent(detection.recall, 1), "recall"),
      baseline > 0 && figure(percent(baseline, 1), "by guessing the commonest"),
      figure(number(model.classCount), "labels"),
      model.imageCount > 0 && figure(number(model.imageCount), "distinct images"),
      backgrounds > 0 && figure(number(backgrounds), "backgrounds, to find objects in scenes"),
    ),
    h(
      "small",
      {},
      estimate
        ? `From ${count(estimate.imageCount, "image")}, each held out of training.${together}`
        : detection
          ? `From ${count(detection.sceneCount, "scene")}, each held out of training.`
          : "It has no estimate: it was imported, or no image was held out of its training.",
    ),
  );
}

/** @type {(title: string, note: string, names: string[]) => HTMLElement} */
const namesCard = (title, note, names) =>
  h(
    "section",
    { class: "card stack" },
    heading(title, note),
    h(
      "div",
      { class: "badges" },
      ...names.slice(0, MAX_NAMED).map((name) => badge(name)),
      names.length > MAX_NAMED && h("small", {}, `and ${number(names.length - MAX_NAMED)} more`),
    ),
  );

/** @param {Estimate} estimate */
function recallCard({ classes }) {
  const rows = classes
    .filter(({ imageCount }) => imageCount > 0)
    .map(({ label, imageCount, rightCount }) => ({ label, share: rightCount / imageCount }))
    .sort((a, b) => a.share - b.share);
  const note = `The share of each label's images that got the right answer, ${
    rows.length > MAX_RECALLS ? `for the ${MAX_RECALLS} worst` : "worst first"
  }.`;
  return h(
    "section",
    { class: "card stack", "aria-label": "Recall" },
    heading("Recall", note),
    h(
      "ol",
      { class: "guesses" },
      ...rows.slice(0, MAX_RECALLS).map(({ label, share }) => shareRow(label, share)),
    ),
  );
}

/**
 * @param {Workspace} workspace
 * @param {Model} model
 * @param {() => void} onChange Called when a model has been activated or deleted.
 * @param {AbortSignal} signal
 */
export function modelReport(workspace, model, onChange, signal) {
  // Its accuracy as a classifier would pass for that of detection.
  if (model.detector?.sceneCount) model = { ...model, estimate: undefined };
  /** @type {(title: string, note: string, suspects: Suspect[]) => Child} */
  const reviewCard = (title, note, suspects) =>
    suspects.length > 0 &&
    h(
      "section",
      { class: "card stack" },
      heading(title, note),
      reviewList(workspace, suspects, signal),
    );
  const conflicting = model.conflicts.flatMap(({ imageIds, labels }) =>
    imageIds.map((imageId, i) => ({
      imageId,
      label: labels[i],
      answer: labels[i === 0 ? 1 : 0],
      reason: "also stored as",
    })),
  );
  const fewGroups = model.estimate?.labelsWithFewGroups ?? [];
  const unseparated = model.detector?.unseparatedIds ?? [];
  return h(
    "div",
    { class: "stack" },
    summaryCard(workspace, model, onChange),
    fewGroups.length > 0 &&
      namesCard(
        "Too few separate scenes",
        "The figures say little of new scenes for these labels. Photograph each on three occasions or more, with another place, light or specimen each time.",
        fewGroups,
      ),
    reviewCard(
      "Likely mislabelled",
      "These look like another label. Fix those that are wrong, then train again.",
      model.estimate?.suspects ?? [],
    ),
    reviewCard(
      "One picture, several labels",
      "The same picture is stored under different labels. Fix or delete the wrong ones.",
      conflicting,
    ),
    unseparated.length > 0 &&
      namesCard(
        "Used whole",
        "These have no plain backdrop or transparency, so in scenes the model looks for the whole picture.",
        unseparated.map(shortName),
      ),
    model.estimate && recallCard(model.estimate),
    model.estimate && confusionCard(workspace, model.estimate),
  );
}
