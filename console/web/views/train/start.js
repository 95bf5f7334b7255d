import { choice, field, heading, whileBusy } from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { banner } from "../../components/states.js";
import { fill, h } from "../../lib/dom.js";
import { count, sentences } from "../../lib/format.js";
import { call, explain } from "../../lib/http.js";
import { backboneRow } from "./backbone.js";

/** @import { Workspace } from "../../lib/workspace.js" */

/** @type {Map<string, ReturnType<typeof optionsForm>>} Kept for a collection's next run. */
const forms = new Map();

function optionsForm() {
  const preset = h(
    "select",
    {},
    h("option", { value: "PRESET_ANCHORED" }, "Anchored"),
    h("option", { value: "PRESET_JEDYNAK_FLEURET" }, "Jedynak and Fleuret"),
  );
  const trees = h("input", { type: "number", min: 1, max: 10_000, placeholder: "Automatic" });
  const seed = h("input", { inputmode: "numeric", pattern: "\\d{1,19}", placeholder: "0" });
  const [turned, mirrored] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const noDetector = h("input", { type: "checkbox" });
  const detection = choice(noDetector, "Only classify: leave the backgrounds out");
  preset.addEventListener("change", () => {
    turned.disabled = mirrored.disabled = preset.selectedIndex > 0;
  });
  const element = h(
    "details",
    {},
    h("summary", {}, "Options"),
    h(
      "div",
      { class: "options" },
      field("Forest", preset),
      field("Trees", trees),
      field("Seed", seed),
      h(
        "div",
        {},
        choice(turned, "Objects may lie at any angle"),
        choice(mirrored, "A mirror image is the same thing"),
        detection,
      ),
    ),
  );
  element.addEventListener("invalid", () => (element.open = true), { capture: true });
  const read = () => ({
    options: {
      preset: preset.value,
      trees: Number(trees.value),
      seed: seed.value || "0",
      ignoreRotation: turned.checked && !turned.disabled,
      ignoreMirroring: mirrored.checked && !mirrored.disabled,
    },
    noDetector: noDetector.checked && !detection.hidden,
  });
  return { element, detection, read };
}

/**
 * @param {Workspace} workspace
 * @param {(run: TrainingRun) => void} onStart
 * @param {AbortSignal} signal
 */
export function startCard(workspace, onStart, signal) {
  const options = forms.get(workspace.id) ?? optionsForm();
  forms.set(workspace.id, options);
  const summary = h("span");
  const summarise = () => {
    const { classes } = workspace;
    const images = classes.reduce((sum, { imageCount }) => sum + imageCount, 0);
    const { backgroundCount } = workspace.collection;
    options.detection.hidden = backgroundCount === 0;
    summary.textContent = sentences(
      classes.length > 0
        ? `On ${count(images, "image")} with ${count(classes.length, "label")}.`
        : "On the scenes with boxes.",
      backgroundCount > 0 && `The collection has ${count(backgroundCount, "background")}.`,
      "The new model becomes the active one.",
    );
  };
  workspace.addEventListener("change", summarise, { signal });
  summarise();

  const failure = h("div");
  const submit = h("button", { class: "button primary" }, icon("tree"), "Train");
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const start = async () => {
      onStart((await call(`${workspace.name}/trainingRuns`, { body: options.read() })).trainingRun);
    };
    whileBusy(submit, start, (error) => fill(failure, banner("bad", explain(error))));
  };
  const title = workspace.collection.modelCount > 0 ? "Train again" : "Train your first model";
  return h(
    "form",
    { class: "card stack start", onsubmit },
    heading(title, summary, submit),
    backboneRow(workspace, signal),
    options.element,
    failure,
  );
}
