import { badge, heading, linkButton } from "../../components/controls.js";
import { shareRow } from "../../components/picture.js";
import { fill, h } from "../../lib/dom.js";
import { count, lastPart, percent } from "../../lib/format.js";
import { call } from "../../lib/http.js";

const MAX_GUESSES = 4;

/**
 * @param {string} base64
 * @param {AbortSignal} signal Frees it.
 */
function pngUrl(base64, signal) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const url = URL.createObjectURL(new Blob([bytes], { type: "image/png" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

// The user's choices, which last from one picture to the next.
const limits = { minConfidence: 0, strictness: 0.5 };

/**
 * @param {keyof typeof limits} key
 * @param {string} label
 * @param {() => void} onChange
 */
function limitField(key, label, onChange) {
  const shown = h("output", {}, percent(limits[key]));
  const slider = h("input", { type: "range", min: 0, max: 1, step: 0.05, "aria-label": label });
  slider.value = String(limits[key]);
  slider.addEventListener("input", () => {
    limits[key] = slider.valueAsNumber;
    shown.value = percent(limits[key]);
    onChange();
  });
  return h("div", { class: "field" }, h("span", {}, `${label}: `, shown), slider);
}

/**
 * @param {string} model
 * @param {string} title
 * @param {Child} note
 */
const verdictOf = (model, title, note) =>
  h(
    "div",
    { class: "verdict" },
    h("small", {}, `Model ${lastPart(model)} says`),
    h("h2", {}, title),
    note,
  );

/**
 * Decides as the server would with these limits, so that a slider needs no new request.
 * @param {string} model
 * @param {Classification} classification
 */
function pictureVerdict(model, { label, confidence, familiarity }) {
  if (familiarity === 0 || familiarity < limits.strictness)
    return verdictOf(model, "Unknown", badge("Like nothing it was trained on", "warning"));
  if (confidence < limits.minConfidence)
    return verdictOf(model, "Unknown", badge(`Only ${percent(confidence)} confident`, "warning"));
  const tone = confidence < 0.5 ? "warning" : "good";
  return verdictOf(model, label, badge(`${percent(confidence)} confident`, tone));
}

/**
 * @param {string} model
 * @param {DetectedObject[]} objects
 */
function sceneVerdict(model, objects) {
  const kinds = [...Map.groupBy(objects, ({ label }) => label)].map(([label, { length }]) =>
    badge(`${label} · ${length}`, "good"),
  );
  const title = `A scene with ${count(objects.length, "object")}`;
  return verdictOf(model, title, h("div", { class: "actions" }, ...kinds));
}

/**
 * What the active model takes a picture for, and why.
 * @param {import("../../lib/workspace.js").Workspace} workspace
 * @param {import("./query-image.js").QueryImage} queryImage
 * @param {() => Promise<Detections | undefined>} detect
 * @param {AbortSignal} signal
 * @returns {Promise<Child[]>}
 */
export async function answerFor(workspace, queryImage, detect, signal) {
  if (!workspace.collection.activeModel) {
    const train = linkButton("Train", workspace.link("train"), "tree", "");
    return [heading("No model yet", "Train one to have pictures named.", train)];
  }
  const query = { top: MAX_GUESSES, explain: true };
  /** @type {{model: string, classification: Classification}} */
  const { model, classification } = await call(`${workspace.name}:classify`, {
    query,
    body: queryImage.file,
    signal,
  });
  const { top, explanation } = classification;
  // A whole scene is like none of its objects. The card of objects tells if finding them fails.
  const objects = classification.unknown
    ? (await detect().catch(() => undefined))?.objects
    : undefined;
  if (objects?.length) return [sceneVerdict(model, objects)];
  const verdict = h("div", { "aria-live": "polite" });
  const decide = () => fill(verdict, pictureVerdict(model, classification));
  decide();
  const choices = h(
    "details",
    { class: "limits" },
    h("summary", {}, "When to say unknown"),
    h("small", {}, `This picture's familiarity is ${percent(classification.familiarity)}.`),
    limitField("strictness", "Strictness", decide),
    limitField("minConfidence", "Least confidence", decide),
  );
  const evidence = h(
    "figure",
    {},
    h("img", { src: pngUrl(explanation, signal), alt: "The evidence, drawn on the picture" }),
    h("figcaption", {}, h("small", {}, "What it looked at")),
  );
  const guesses = h(
    "ol",
    { class: "guesses", "aria-label": "Best guesses" },
    ...top.map(({ label, confidence }) => shareRow(label, confidence)),
  );
  return [
    h(
      "div",
      { class: "answer-body" },
      h("div", { class: "stack" }, verdict, guesses, choices),
      evidence,
    ),
  ];
}
