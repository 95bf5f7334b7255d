import { badge, button, heading } from "../../components/controls.js";
import { toast } from "../../components/notices.js";
import { h } from "../../lib/dom.js";
import { lastPart, moment, percent } from "../../lib/format.js";
import { call } from "../../lib/http.js";

/**
 * @param {import("../../lib/workspace.js").Workspace} workspace
 * @param {Model[]} models
 * @param {Model} shown
 * @param {() => void} onChange
 */
export function versionsCard(workspace, models, shown, onChange) {
  const rollBack = async () => {
    const { model } = await call(`${workspace.name}/models:rollBack`, { method: "POST" });
    toast(`Model ${lastPart(model.name)} is active again.`);
    onChange();
  };
  const rows = models.toReversed().map((model) =>
    h(
      "a",
      {
        href: workspace.link("train", { model: lastPart(model.name) }),
        "aria-current": model === shown && "true",
      },
      h(
        "div",
        {},
        h("div", {}, `Model ${lastPart(model.name)} `, model.active && badge("Active", "good")),
        h("small", {}, moment(model.createTimeSeconds)),
      ),
      model.detector?.sceneCount
        ? model.detector.estimate && `mAP ${model.detector.estimate.map50.toFixed(3)}`
        : model.estimate && percent(model.estimate.accuracy, 1),
    ),
  );
  const undo = models.length > 1 && button("Roll back", rollBack, { kind: "small", icon: "undo" });
  return h(
    "aside",
    { class: "card stack versions" },
    heading("Models", null, undo),
    h("div", { class: "rows" }, ...rows),
  );
}
