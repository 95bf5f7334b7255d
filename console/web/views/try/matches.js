import { heading, segmented } from "../../components/controls.js";
import { showImage } from "../../components/image-dialogs.js";
import { imageLabel, picture } from "../../components/picture.js";
import { banner, load } from "../../components/states.js";
import { fill, h, latestOnly } from "../../lib/dom.js";
import { count, percent, shortName } from "../../lib/format.js";
import { call } from "../../lib/http.js";
import { sighting } from "./sighting.js";

/** @import { Workspace } from "../../lib/workspace.js" */

const MAX_MATCHES = 24;
const MAX_OUTLINED_AT_ONCE = 6;
const LEAST_TURN_TOLD = 3;
const LEAST_STRETCH_TOLD = 0.02;

/** @param {Match} match */
const isSameThing = ({ kinship }) => kinship === "KINSHIP_SAME";

/** @type {(name: string, ...content: Child[]) => HTMLElement} */
const section = (name, ...content) =>
  h("section", { class: "card stack", "aria-label": name }, ...content);

/** @param {Match} match */
function kinshipText({ kinship, transform, score }) {
  if (kinship === "KINSHIP_IDENTICAL") return "Identical";
  if (kinship === "KINSHIP_SAME") return "Same thing";
  if (kinship !== "KINSHIP_COPY") return `${percent(score)} alike`;
  const turn = Math.abs(Math.round(transform?.rotation ?? 0));
  const isStretched = Math.abs((transform?.stretch ?? 1) - 1) >= LEAST_STRETCH_TOLD;
  const edits = [
    isStretched && "stretched",
    transform?.mirrored && "mirrored",
    turn >= LEAST_TURN_TOLD && `turned ${turn}°`,
  ];
  return ["Copy", ...edits].filter(Boolean).join(", ");
}

/**
 * @param {Workspace} workspace
 * @param {Match} match
 * @param {Child} overlay
 */
function matchTile(workspace, match, overlay) {
  const { image } = match;
  return h(
    "button",
    { class: "tile", title: image.id, onclick: () => showImage(workspace, image) },
    picture(workspace, image, { overlay }),
    image.label ? imageLabel(image) : h("span", { class: "label" }, shortName(image.id)),
    h("small", {}, kinshipText(match)),
  );
}

/** @param {Match} match */
function outlineOfPart({ image, region, outline }) {
  const isPart = region && region.width * region.height < 0.9 * image.width * image.height;
  return isPart && sighting(image, outline, []);
}

/**
 * Matches' tiles with their outlines and points, and the same for the query's picture. Pointing at
 * a tile singles out its match there.
 * @param {Workspace} workspace
 * @param {Match[]} matches
 * @param {{width: number, height: number}} querySize
 */
function numberedMatches(workspace, matches, querySize) {
  const marks = matches.map(({ queryOutline, points }, i) => {
    const mark = sighting(
      querySize,
      queryOutline,
      points.map(({ query }) => query),
      i + 1,
    );
    mark.classList.toggle("spare", i >= MAX_OUTLINED_AT_ONCE);
    return mark;
  });
  const tiles = matches.map((match, i) => {
    const points = match.points.map(({ stored }) => stored);
    const tile = matchTile(workspace, match, sighting(match.image, match.outline, points, i + 1));
    for (const event of ["pointerenter", "focus"]) {
      tile.addEventListener(event, () => marks[i].classList.add("pointed"));
    }
    for (const event of ["pointerleave", "blur"]) {
      tile.addEventListener(event, () => marks[i].classList.remove("pointed"));
    }
    return tile;
  });
  return { tiles, marks };
}

/**
 * A picture's copies, the pictures of the same things, and similar images.
 * @param {Workspace} workspace
 * @param {import("./query-image.js").QueryImage} queryImage
 * @param {Place} place Holds the box and the ranking.
 * @param {AbortSignal} lifetime
 */
export function matchLists(workspace, queryImage, place, lifetime) {
  const [copies, similar] = [h("div"), h("div")];
  const same = h("div", { class: "tiles numbered" });
  const sameSection = section(
    "The same thing",
    heading("The same thing", "Outlined in both pictures, with the points that match."),
    same,
  );
  const overlay = h("div", { class: "sightings" });
  const notes = [h("span"), h("span")];
  const nextSearch = latestOnly(lifetime);

  /** @type {(method: Query, ifNone: string, signal: AbortSignal) => Promise<Child[]>} */
  async function find(method, ifNone, signal) {
    const box = Object.entries(place.region ?? {}).map(([name, value]) => [
      `region.${name}`,
      value,
    ]);
    const query = { k: MAX_MATCHES, imageId: queryImage.id, ...method, ...Object.fromEntries(box) };
    const body = queryImage.id ? undefined : queryImage.file;
    const { result, unindexedImages } = await call(`${workspace.name}:search`, {
      method: "POST",
      query,
      body,
      signal,
    });
    /** @type {Match[]} */
    const matches = result.matches;
    if (method.points && !signal.aborted) showSame(matches.filter(isSameThing));
    const tiles = matches.map((match) => matchTile(workspace, match, outlineOfPart(match)));
    return [
      unindexedImages > 0 &&
        banner(
          "warning",
          `Not yet indexed, and so not searched: ${count(unindexedImages, "image")}.`,
        ),
      tiles.length > 0 ? h("div", { class: "tiles" }, ...tiles) : h("p", { class: "none" }, ifNone),
    ];
  }

  /** @param {Match[]} matches */
  function showSame(matches) {
    const { tiles, marks } = numberedMatches(workspace, matches, queryImage.size);
    fill(same, ...tiles);
    fill(overlay, ...marks);
    sameSection.hidden = matches.length === 0;
  }

  function search() {
    const signal = nextSearch();
    const { region } = place;
    const byModel = Boolean(place.byModel && workspace.collection.activeModel);
    notes[0].textContent = region
      ? "Images that hold the boxed part."
      : "The same picture, even if edited.";
    notes[1].textContent = region ? "Like the boxed part, best first." : "Best first.";
    showSame([]);
    return Promise.all([
      load(copies, () => find({ copies: true }, "None is stored.", signal), signal),
      load(
        similar,
        () => find({ byModel, points: !byModel }, "No other image is stored.", signal),
        signal,
      ),
    ]);
  }

  /** @param {boolean} value */
  const rankByModel = (value) => {
    place.byModel = value;
    search();
  };
  const ranking =
    workspace.collection.activeModel &&
    segmented(
      "Ranking",
      {
        "By look": () => rankByModel(false),
        "By model": () => rankByModel(true),
      },
      place.byModel ? 1 : 0,
    );
  workspace.onEdit(search, lifetime);
  workspace.addEventListener("outdated", search, { signal: lifetime });
  search();
  const sections = [
    section("Copies", heading("Copies", notes[0]), copies),
    sameSection,
    section("Similar images", heading("Similar images", notes[1], ranking), similar),
  ];
  return {
    sections,
    /** To lay on the query's picture. */
    overlay,
    /**
     * @param {Region | undefined} region
     * @param {boolean} [byPointer] A box that the keys move must stay in view instead.
     */
    async searchRegion(region, byPointer) {
      if (region === place.region) return;
      place.region = region;
      await search();
      if (!region || !byPointer || region !== place.region) return;
      const firstRow = same.querySelector(".tile") ?? similar.querySelector(".tile") ?? similar;
      const bottom = firstRow.closest("main")?.getBoundingClientRect().bottom ?? Infinity;
      if (firstRow.getBoundingClientRect().bottom > bottom) sections[0].scrollIntoView();
    },
  };
}
