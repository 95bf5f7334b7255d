import { button, heading } from "../../components/controls.js";
import { icon } from "../../components/icon.js";
import { banner } from "../../components/states.js";
import { fill, h, pause } from "../../lib/dom.js";
import { count, lastPart, number } from "../../lib/format.js";
import { call, explain, hasStatus, stream } from "../../lib/http.js";

const HEDGE_LENGTH = 24;
const RETRY_MILLISECONDS = 2000;

/** @param {TrainingRun["workers"]} workers */
function workerTable(workers) {
  const rows = workers.map(({ name, threads, leasedTasks, completedTasks }) =>
    h(
      "tr",
      {},
      h("td", {}, h("span", { class: leasedTasks > 0 ? "dot busy" : "dot" }), name),
      h("td", {}, `${leasedTasks} of ${count(threads, "thread")}`),
      h("td", {}, number(completedTasks)),
    ),
  );
  const titles = ["Worker", "Busy", "Tasks done"].map((title) => h("th", {}, title));
  return h("table", {}, h("thead", {}, h("tr", {}, ...titles)), h("tbody", {}, ...rows));
}

const noWorker = () =>
  banner(
    "warning",
    "No worker is connected, so this run is waiting. Start one with ",
    h("code", {}, "bocage worker --coordinator HOST:PORT"),
    ".",
  );

/**
 * Follows a run until it ends, through any loss of contact.
 * @param {TrainingRun} run
 * @param {() => void} onEnd
 * @param {AbortSignal} signal
 */
export function runCard(run, onEnd, signal) {
  const status = h("span");
  const trees = Array.from({ length: HEDGE_LENGTH }, () => icon("tree"));
  const hedge = h("div", { class: "hedge", role: "progressbar", "aria-label": "Tasks" }, ...trees);
  const workers = h("div");
  const cancel = () => call(`${run.name}:cancel`, { method: "POST" });

  /** @param {TrainingRun} state */
  function show({
    completedTrees,
    totalTrees,
    completedTasks,
    totalTasks,
    leasedTasks,
    imageCount,
  }) {
    // Only some tasks grow trees: those of a detector's networks grow none.
    const work =
      completedTrees < totalTrees
        ? `${number(completedTrees)} of ${count(totalTrees, "tree")} grown`
        : `${number(completedTasks)} of ${count(totalTasks, "task")} done`;
    status.textContent = `${work}, from ${count(imageCount, "image")}. It goes on if you leave.`;
    hedge.ariaValueMax = String(totalTasks);
    hedge.ariaValueNow = String(completedTasks);
    const grown = Math.floor((HEDGE_LENGTH * completedTasks) / (totalTasks || 1));
    trees.forEach((tree, i) => {
      tree.classList.toggle("grown", i < grown);
      tree.classList.toggle("growing", i >= grown && i < grown + leasedTasks);
    });
  }

  async function follow() {
    while (!signal.aborted) {
      try {
        for await (const { trainingRun } of stream(`${run.name}:watch`, { signal })) {
          if (trainingRun.state !== "STATE_RUNNING") return onEnd();
          show(trainingRun);
          if (trainingRun.workers.length > 0) fill(workers, workerTable(trainingRun.workers));
          else if (!workers.querySelector("code")) fill(workers, noWorker());
        }
      } catch (error) {
        if (hasStatus(error, "NOT_FOUND")) return onEnd();
        fill(workers, banner("warning", `${explain(error)} Trying again…`));
      }
      await pause(RETRY_MILLISECONDS);
    }
  }

  show(run);
  follow();
  return h(
    "section",
    { class: "card stack" },
    heading(`Training: run ${lastPart(run.name)}`, status, button("Cancel the run", cancel)),
    hedge,
    workers,
  );
}
