import { svg } from "../lib/dom.js";

// Strokes on a grid of 24.
const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
  box: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m7 10 5 5 5-5",
  close: "m6 6 12 12M18 6 6 18",
  copies: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  folder: "M3 5h6l2 3h10v11H3z",
  image: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 8.7v.1",
  leave: "M10 4H5v16h5m5-12 4 4-4 4m4-4H9",
  plus: "M12 5v14M5 12h14",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0m-1.7 4.8L20 20",
  tag: "M4 4h8l8.5 8.5-8 8L4 12zM8.5 8.5v.1",
  theme: "M20 12a8 8 0 1 1-16 0 8 8 0 0 1 16 0M12 4v16m3-15v14m2.5-12.5v11",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5m4-5v5",
  tree: "M12 22V11m0 3.5 2.5-2.5M8 17a4 4 0 0 1-1.6-7.7 5.7 5.7 0 1 1 11.2 0A4 4 0 0 1 16 17z",
  undo: "M8 5 4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-4",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v5h16v-5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
