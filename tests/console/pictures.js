// Made-up photos of small parts, the same on every run.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

export const PARTS = ["gear", "key", "nut", "screw", "spring", "washer"];

/** Runs in the browser, and returns a JPEG in base64. */
function draw({ part, seed, side }) {
  let state = Math.imul(seed + 1, 0x9e3779b1) ^ Math.imul(part.charCodeAt(1), 0x85ebca6b);
  const random = (least, most) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return least + ((state >>> 0) / 2 ** 32) * (most - least);
  };
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d");
  const path = new Path2D();
  const outline = (points) => {
    points.forEach(([x, y], i) => (i === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
    path.closePath();
  };
  const round = (corners, radius, x = 0, y = 0) =>
    outline(
      Array.from({ length: corners }, (_, i) => {
        const angle = (2 * Math.PI * i) / corners;
        return [x + radius(i) * Math.cos(angle), y + radius(i) * Math.sin(angle)];
      }),
    );
  const disc = (radius, x, y) => round(64, () => radius, x, y);
  const mirrored = (half) => outline([...half, ...half.map(([x, y]) => [x, -y]).reverse()]);
  const pairs = (...values) => values.flatMap((x, i) => (i % 2 ? [] : [[x, values[i + 1]]]));
  const zigzag = (count, from, step, low, high) =>
    Array.from({ length: count }, (_, i) => [from + i * step, i % 2 ? high : low]);
  const shapes = {
    gear() {
      const root = random(28, 32);
      round(4 * Math.floor(random(8, 22)), (i) => (i % 4 < 2 ? 37 : root));
      disc(random(5, 8));
      const holes = Math.floor(random(3, 8));
      for (let i = 0, size = random(3, 6); i < holes; ++i) {
        const angle = (2 * Math.PI * i) / holes;
        disc(size, 18 * Math.cos(angle), 18 * Math.sin(angle));
      }
    },
    key() {
      const bow = Array.from({ length: 32 }, (_, i) => 0.33 + (i / 31) * (2 * Math.PI - 0.66));
      const ring = bow.map((angle) => [-22 + 17 * Math.cos(angle), 17 * Math.sin(angle)]);
      const teeth = zigzag(8, 6, 4, 4, 11).reverse();
      outline([...ring, ...pairs(36, -5.5, 41, 0), ...teeth]);
      disc(6, -26);
    },
    nut() {
      // Each a little out of true, or all would be copies of one drawing.
      round(6, (i) => 34 + 3 * Math.sin((seed + 1) * (i * i + 1)));
      disc(random(13, 17));
    },
    screw: () =>
      mirrored([
        ...pairs(-38, 3, -41, 4, -40, 15, -31, 15),
        ...zigzag(18, -29, 3.4, 6, 10),
        [40, 0],
      ]),
    spring() {
      const turns = Math.floor(random(5, 8));
      for (let t = 0; t <= turns * 2 * Math.PI; t += 0.2) {
        path.lineTo(-32 + (64 * t) / (turns * 2 * Math.PI) - 6 * Math.cos(t), 17 * Math.sin(t));
      }
    },
    washer() {
      disc(32);
      disc(random(12, 19));
    },
  };
  shapes[part]();

  const hue = random(0, 360);
  const ground = pen.createLinearGradient(0, 0, side, side);
  ground.addColorStop(0, `hsl(${hue} 48% 91%)`);
  ground.addColorStop(1, `hsl(${hue + 20} 42% 80%)`);
  pen.fillStyle = ground;
  pen.fillRect(0, 0, side, side);

  pen.translate(side * random(0.46, 0.54), side * random(0.46, 0.54));
  const scale = side * random(0.0085, 0.0108);
  pen.scale(scale, scale);
  pen.rotate(random(-0.6, 0.6));
  const tints = ["215 14%", "42 62%", "18 55%", "205 42%"];
  const tint = tints[Math.floor(random(0, tints.length))];
  const metal = pen.createLinearGradient(-25, -30, 25, 30);
  [38, 66, 42, 30].forEach((light, i) => metal.addColorStop(i / 3, `hsl(${tint} ${light}%)`));
  Object.assign(pen, { shadowColor: "#0006", shadowBlur: side / 28, shadowOffsetY: side / 50 });
  Object.assign(pen, { fillStyle: metal, strokeStyle: metal, lineJoin: "round", lineCap: "round" });
  pen.lineWidth = part === "spring" ? 3.4 : 1.2;
  if (part !== "spring") {
    pen.fill(path, "evenodd");
    Object.assign(pen, { shadowColor: "transparent", strokeStyle: `hsl(${tint} 26%)` });
  }
  pen.stroke(path);
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

/** Runs in the browser, and returns a JPEG in base64. `photos` are laid on it in a row. */
async function drawRoom({ seed, photos }) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = (most) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return ((state >>> 0) / 2 ** 32) * most;
  };
  const canvas = Object.assign(document.createElement("canvas"), { width: 560, height: 400 });
  const pen = canvas.getContext("2d");
  for (let size = 900; size > 20; size *= 0.96) {
    pen.fillStyle = `hsl(${random(360)} 30% ${70 + random(28)}%)`;
    pen.fillRect(random(560) - size, random(400) - size, size + random(size), size + random(size));
  }
  pen.globalCompositeOperation = "darken";
  for (const [i, photo] of photos.entries()) {
    const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${photo}` });
    await image.decode();
    pen.drawImage(image, 20 + 180 * i, 40 + 150 * (i % 2));
  }
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

/** Draws a busy scene with these parts in it, and returns the file's path. */
export async function writeRoom(page, file, seed, parts = []) {
  const photos = [];
  for (const part of parts) photos.push(await page.evaluate(draw, { part, seed, side: 160 }));
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await page.evaluate(drawRoom, { seed, photos }), "base64");
  return file;
}

/** Draws a part with a page of the browser, and returns the file's path. */
export async function writePart(page, file, part, seed, side = 160) {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await page.evaluate(draw, { part, seed, side }), "base64");
  return file;
}

/** Runs in the browser, and returns a JPEG in base64. */
function drawPoster({ seed, size, matrix, caption }) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const random = (most) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39;
    return ((state >>> 0) / 2 ** 32) * most;
  };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#a98";
  pen.fillRect(0, 0, size.width, size.height);
  pen.transform(...matrix);
  pen.rect(0, 0, 400, 300);
  pen.clip();
  for (let reach = 600; reach > 15; reach *= 0.99) {
    const [x, y] = [random(400) - reach / 2, random(300) - reach / 2];
    pen.fillStyle = `hsl(${random(360)} 60% ${10 + random(80)}%)`;
    pen.beginPath();
    for (let i = 0; i < 3; ++i) pen.lineTo(x + random(reach), y + random(reach));
    pen.fill();
  }
  Object.assign(pen, { font: "bold 48px sans-serif", fillStyle: "#fff" });
  pen.fillText(caption, 40, 270);
  return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
}

/** Draws a busy picture of 400 by 300, placed by a canvas's matrix, and returns the file's path. */
export async function writePoster(page, file, seed, options = {}) {
  const plain = { size: { width: 400, height: 300 }, matrix: [1, 0, 0, 1, 0, 0], caption: "" };
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await page.evaluate(drawPoster, { seed, ...plain, ...options }), "base64");
  return file;
}
