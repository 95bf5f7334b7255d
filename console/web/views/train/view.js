import { linkButton } from "../../components/controls.js";
import { toast } from "../../components/notices.js";
import { banner, emptyState, load } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { lastPart } from "../../lib/format.js";
import { call, explain, listAll } from "../../lib/http.js";
import { modelReport } from "./report.js";
import { runCard } from "./run.js";
import { startCard } from "./start.js";
import { versionsCard } from "./versions.js";

/** @type {import("../shell.js").View["render"]} */
export function trainView(workspace, query, lifetime) {
  const page = h("div", { class: "page" });
  const nextDrawing = latestOnly(lifetime);

  function redraw() {
    const signal = nextDrawing();
    return load(page, () => draw(signal), signal);
  }

  /** @param {TrainingRun} run */
  function onEnd(run) {
    if (run.model) {
      toast(`Model ${lastPart(run.model.name)} is ready.`);
      query.delete("model");
      history.replaceState(null, "", workspace.link("train"));
    }
    redraw();
  }

  /**
   * The runs that are under way, or else the way to start one.
   * @param {AbortSignal} signal
   */
  async function training(signal) {
    const runs = /** @type {TrainingRun[]} */ (
      await listAll(`${workspace.name}/trainingRuns`, "trainingRuns")
    );
    const slot = h("div", { class: "stack" });
    /** @param {TrainingRun[]} running */
    const watch = (...running) => fill(slot, ...running.map((run) => runCard(run, onEnd, signal)));
    const last = runs.at(-1);
    watch(...runs.filter(({ state }) => state === "STATE_RUNNING"));
    if (!slot.hasChildNodes()) {
      const failed = last?.state === "STATE_FAILED";
      fill(
        slot,
        startCard(workspace, watch, signal),
        failed && banner("bad", `The last run failed: ${last.error?.message}`),
      );
    }
    return slot;
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Child[]>}
   */
  async function draw(signal) {
    await workspace.refresh();
    /** @type {Model[]} */
    const models = await listAll(`${workspace.name}/models`, "models");
    if (models.length === 0 && workspace.classes.length < 2) {
      const text = "A model learns to tell labels apart, so it needs images of at least two.";
      const add = linkButton("Add images", workspace.link("images"), "plus");
      return [emptyState("tree", "Nothing to train on yet", text, add)];
    }
    // A replica has models, but knows nothing of runs.
    const top = await training(signal).catch((error) => banner("warning", explain(error)));
    const shown =
      models.find(({ name }) => lastPart(name) === query.get("model")) ??
      models.find(({ active }) => active) ??
      models.at(-1);
    if (!shown) {
      const text =
        "Its accuracy, its confusions and the images that look mislabelled will be here.";
      return [top, emptyState("tree", "No model yet", text)];
    }
    const { model } = await call(shown.name, { signal });
    const report = modelReport(workspace, model, redraw, signal);
    const versions = versionsCard(workspace, models, shown, redraw);
    return [top, h("div", { class: "model" }, report, versions)];
  }

  workspace.addEventListener("added", redraw, { signal: lifetime });
  redraw();
  return page;
}
