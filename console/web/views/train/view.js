import { button, linkButton } from "../../components/controls.js";
import { toast } from "../../components/notices.js";
import { banner, emptyState, load } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { count, lastPart, number } from "../../lib/format.js";
import { call, explain, listAll } from "../../lib/http.js";
import { moveTo } from "../../lib/places.js";
import { poll } from "../../lib/poll.js";
import { activate, modelReport } from "./report.js";
import { runCard } from "./run.js";
import { startCard } from "./start.js";
import { versionsCard } from "./versions.js";

/** @import { Workspace } from "../../lib/workspace.js" */

/** @param {TrainingRun} run */
const isRunning = ({ state }) => state === "STATE_RUNNING";

/** @param {TrainingRun[]} runs */
const statesOf = (runs) => runs.map(({ name, state }) => `${name} ${state}`).join();

/**
 * All of the collection that the view is drawn from, but for counts that keep themselves current.
 * @param {Workspace} workspace
 */
const outlineOf = ({ collection, classes }) =>
  [collection.activeModel, collection.modelCount, classes.length > 1].join();

/**
 * @param {Workspace} workspace
 * @param {TrainingRun} run
 * @param {() => unknown} onChange
 */
function interruptedBanner(workspace, run, onChange) {
  const resume = async () => {
    const body = { options: run.options };
    const { trainingRun } = await call(`${workspace.name}/trainingRuns`, { body });
    if (trainingRun.name !== run.name)
      toast("Its images were not these, so a new run replaces it.");
    onChange();
  };
  const discard = () => call(`${run.name}:cancel`, { method: "POST" }).then(onChange);
  const progress = `${number(run.completedTrees)} of ${count(run.totalTrees, "tree")}`;
  const cause = run.error ? ` ${explain(run.error.message)}` : "";
  const element = banner(
    "warning",
    `Run ${lastPart(run.name)} was interrupted with ${progress} grown, which are kept.${cause}`,
  );
  const actions = [
    button("Resume", resume, { kind: "small" }),
    button("Discard", discard, { kind: "small" }),
  ];
  element.append(h("div", { class: "actions" }, ...actions));
  return element;
}

/**
 * @param {Model[]} models
 * @param {() => void} onChange
 */
function inactiveBanner(models, onChange) {
  const [newest, active] = [models.at(-1), models.find((model) => model.active)];
  if (!newest || !active || newest === active) return undefined;
  const version = lastPart(newest.name);
  const text = `Model ${version} is the newest, but it is not active: model ${lastPart(active.name)} answers.`;
  const element = banner("warning", text);
  const action = button(`Activate model ${version}`, () => activate(newest, onChange), {
    kind: "small",
  });
  element.append(h("div", { class: "actions" }, action));
  return element;
}

/** @type {import("../shell.js").View["render"]} */
export function trainView(workspace, query, lifetime) {
  const page = h("div", { class: "page" });
  const nextDrawing = latestOnly(lifetime);
  /** @type {Set<string>} The runs that were seen under way, whose end is still to be told. */
  const watched = new Set();
  /** @type {string | undefined} Undefined while the view is being drawn. */
  let drawnOutline;
  /** @type {TrainingRun[] | undefined} Undefined while it is being drawn, and on a replica. */
  let drawnRuns;

  /** @type {() => Promise<TrainingRun[]>} */
  const listRuns = () => listAll(`${workspace.name}/trainingRuns`, "trainingRuns");

  function redraw() {
    const signal = nextDrawing();
    drawnOutline = drawnRuns = undefined;
    return load(page, () => draw(signal), signal);
  }

  /** @param {TrainingRun} run */
  function tellOfEnd({ name, state, model }) {
    if (state === "STATE_CANCELLED") toast(`Run ${lastPart(name)} was cancelled.`);
    if (!model) return;
    const version = lastPart(model.name);
    const isActive = model.name === workspace.collection.activeModel;
    const caveat = isActive ? "" : ", but not active, as another was chosen meanwhile";
    toast(`Model ${version} is ready${caveat}.`);
    if (isActive) query.delete("model");
    else query.set("model", version);
    moveTo(workspace.link("train", Object.fromEntries(query)), { replace: true });
  }

  /**
   * The runs that are under way, or else the way to start one.
   * @param {TrainingRun[]} runs
   * @param {AbortSignal} signal
   */
  function training(runs, signal) {
    for (const run of runs) if (!isRunning(run) && watched.delete(run.name)) tellOfEnd(run);
    const slot = h("div", { class: "stack" });
    /** @param {TrainingRun[]} current */
    const show = (current) => {
      drawnRuns = current;
      const [running, last] = [current.filter(isRunning), current.at(-1)];
      for (const { name } of running) watched.add(name);
      if (running.length > 0) {
        return fill(slot, ...running.map((run) => runCard(run, redraw, signal)));
      }
      /** @param {TrainingRun} run */
      const onStart = (run) => {
        watched.add(run.name);
        if (signal.aborted || !isRunning(run)) redraw();
        else show([...current, run]);
      };
      fill(
        slot,
        startCard(workspace, onStart, signal),
        last?.state === "STATE_FAILED" &&
          banner("bad", `The last run failed: ${last.error?.message}`),
        ...current
          .filter(({ state }) => state === "STATE_INTERRUPTED")
          .map((run) => interruptedBanner(workspace, run, redraw)),
      );
    };
    show(runs);
    return slot;
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Child[]>}
   */
  async function draw(signal) {
    // A replica has models, but knows nothing of runs. Runs are read first, so that the model of
    // one that has ended is among the models.
    const runs = await listRuns().catch((error) => banner("warning", explain(error)));
    await workspace.refresh();
    signal.throwIfAborted();
    drawnOutline = outlineOf(workspace);
    /** @type {Model[]} */
    const models = await listAll(`${workspace.name}/models`, "models", { signal });
    if (models.length === 0 && workspace.classes.length < 2 && !(await workspace.hasScenes())) {
      const text = "A model needs images of at least two labels, or scenes with boxes.";
      const add = linkButton("Add images", workspace.link("images"), "plus");
      return [emptyState("tree", "Nothing to train on yet", text, add)];
    }
    const top = Array.isArray(runs) ? training(runs, signal) : runs;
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
    return [top, inactiveBanner(models, redraw), h("div", { class: "model" }, report, versions)];
  }

  function followModels() {
    if (drawnOutline !== undefined && drawnOutline !== outlineOf(workspace)) redraw();
  }

  /** Runs may be started, resumed and cancelled from elsewhere. */
  async function followRuns() {
    const drawn = drawnRuns;
    if (!drawn || drawn.some(isRunning)) return;
    const runs = await listRuns();
    if (drawn === drawnRuns && statesOf(runs) !== statesOf(drawn)) redraw();
  }

  workspace.addEventListener("change", followModels, { signal: lifetime });
  poll(followRuns, lifetime);
  redraw();
  return page;
}
