import { h, svg } from "../../lib/dom.js";

/**
 * An outline and some points, to lay over a picture.
 * @param {{width: number, height: number}} size The original's, in whose pixels they are given.
 * @param {Point[]} outline
 * @param {Point[]} points
 * @param {number} [number] Gives it a colour and a tag, by which it is known in another picture.
 */
export function sighting({ width, height }, outline, points, number) {
  const corners = outline.map(({ x, y }) => `${x},${y}`).join(" ");
  const dots = points.map(({ x, y }) => `M${x} ${y}h0`).join("");
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("polygon", { points: corners }),
    svg("path", { d: dots }),
  );
  if (!number) return h("span", { class: "sighting" }, drawing);
  // Each at another corner, as several pictures of one thing have much the same outline.
  const { x, y } = outline[(number - 1) % outline.length];
  const tag = h(
    "strong",
    { style: { "--x": `${(100 * x) / width}%`, "--y": `${(100 * y) / height}%` } },
    `${number}`,
  );
  // Successive hues are far apart.
  return h(
    "span",
    { class: "sighting", style: { "--hue": 48 + 138 * (number - 1) } },
    drawing,
    tag,
  );
}
