import { choice, field, heading } from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { banner } from "../../components/states.js";
import { fill, h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { call, explain } from "../../lib/http.js";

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
      ),
    ),
  );
  element.addEventListener("invalid", () => (element.open = true), { capture: true });
  const read = () => ({
    preset: preset.value,
    trees: Number(trees.value),
    seed: seed.value || "0",
    ignoreRotation: turned.checked && !turned.disabled,
    ignoreMirroring: mirrored.checked && !mirrored.disabled,
  });
  return { element, read };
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
    summary.textContent = `On ${count(images, "image")} with ${count(classes.length, "label")}. The new model becomes the active one.`;
  };
  workspace.addEventListener("change", summarise, { signal });
  summarise();

  const failure = h("div");
  const submit = h("button", { class: "button primary" }, icon("tree"), "Train");
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.ariaBusy) return;
    submit.ariaBusy = "true";
    try {
      const body = { options: options.read() };
      onStart((await call(`${workspace.name}/trainingRuns`, { body })).trainingRun);
    } catch (error) {
      fill(failure, banner("bad", explain(error)));
    }
    submit.ariaBusy = null;
  };
  const title = workspace.collection.modelCount > 0 ? "Train again" : "Train your first model";
  return h(
    "form",
    { class: "card stack start", onsubmit },
    heading(title, summary, submit),
    options.element,
    failure,
  );
}
