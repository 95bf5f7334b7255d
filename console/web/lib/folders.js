// Which of a folder's files are images, and what labels its sub-folders give. The commands and the
// Python client follow the same rules, and tests/cases/folders.json holds all three to them.

/** @import { Picked } from "./files.js" */

/**
 * @typedef {object} Sorted
 * @property {(Picked & {label: string})[]} images
 * @property {{path: string, cause: string}[]} leftOut To be named to the user.
 * @property {number} sideFiles
 * @property {string[]} emptyClasses Class folders with no image, also to be named.
 * @property {{training: string, heldOut: string} | null} sets The paths of the folders of a data
 *   set that is already divided, whose images then have no label. One may be empty.
 */

const IMAGE_NAME =
  /\.(jpe?g|jpe|jfif|png|webp|tiff?|gif|bmp|p[bgpn]m|hei[cf]|hif|avif|jxl|jp2|j2[kc]|jpx)$/i;
const IMAGE_START = new RegExp(
  "^(\xff\xd8\xff|\x89PNG|RIFF....WEBP|GIF8|II[*+]\0|MM\0[*+]|BM.{13}\0|P[1-6][ \t\r\n]" +
    "|....ftyp(he[iv]|m.f1|avi)|\xff\n|\0\0\0\f(JXL |jP {2})|\xffO\xffQ)",
  "s",
);
const SNIFFED_BYTES = 16;
const RAW_NAME =
  /\.(3fr|arw|cr[23w]|dcr|dng|erf|fff|gpr|iiq|kdc|mef|mos|nef|nrw|orf|pef|raf|rw[2l]|sr[2fw])$/i;
const LEFTOVER_NAME = /\.(jpg_original|bak|tmp|part|crdownload)$/i;
const SIDE_NAME = /\.(thm|ovr|xmp|aae|json|xml|ya?ml|txt|[ct]sv|md|names|labels|cache)$/i;
const SYSTEM_NAMES = new Set([
  ...["@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "$recycle.bin"],
  ...["recycler", "system volume information", "lost+found", "__macosx", "thumbs.db"],
  ...["ehthumbs.db", "desktop.ini", "icon\r", "bocage.db"],
]);
const TRAINING_NAME = /^train(ing)?[ _-]?(images|data)?[ _-]?(set)?[ _-]?\d*$/i;
const HELD_OUT_NAME =
  /^(test(ing)?|val(id(ation)?)?|eval(uation)?)[ _-]?(images|data)?[ _-]?(set)?[ _-]?\d*$/i;

/** @param {string} name */
export const isHidden = (name) =>
  /^\.|\.(explained\.png|(detected|matched)\.jpg)$/.test(name) ||
  SYSTEM_NAMES.has(name.toLowerCase());

/**
 * Why a folder's file is not read, or nothing if it is.
 * @param {Picked} picked
 */
async function causeToLeaveOut({ file, path }) {
  if (IMAGE_NAME.test(path)) return "";
  if (RAW_NAME.test(path)) return "a camera's RAW file; export it as JPEG";
  if (LEFTOVER_NAME.test(path)) return "a backup or an unfinished download";
  const start = new Uint8Array(await file.slice(0, SNIFFED_BYTES).arrayBuffer());
  return IMAGE_START.test(String.fromCharCode(...start)) ? "" : "not of a format that Bocage reads";
}

/**
 * Whether the folders at `level`, counted from 0, divide those above them into kinds.
 * @param {string[][]} branches
 * @param {number} level
 */
function namesKinds(branches, level) {
  /** @type {Map<string, string>} */
  const parentOf = new Map();
  for (const branch of branches) {
    const name = branch[level]?.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    if (!name || /\d/.test(name) || TRAINING_NAME.test(name) || HELD_OUT_NAME.test(name))
      return false;
    const parent = branch.slice(0, level).join("/");
    if ((parentOf.get(name) ?? parent) !== parent) return false;
    parentOf.set(name, parent);
  }
  return parentOf.size > new Set(parentOf.values()).size;
}

/** @param {string[][]} branches Distinct, and in order. */
function findSets(branches) {
  const training = branches.filter(([name]) => TRAINING_NAME.test(name));
  const heldOut = branches.filter(([name]) => HELD_OUT_NAME.test(name));
  const others = branches.filter(
    ([name]) => !TRAINING_NAME.test(name) && !HELD_OUT_NAME.test(name),
  );
  /** @param {string[][]} some */
  const nested = (some) => some.filter((branch) => branch.length > 1).length;
  // Beside car/, train/ is a class; so is valid/ beside invalid/.
  const areSets =
    training.length === 0
      ? heldOut.length > 0 && others.length === 0
      : heldOut.length > 0 || others.length === 0 || (nested(training) > 1 && !nested(others));
  return areSets ? { training: training[0]?.[0] ?? "", heldOut: heldOut[0]?.[0] ?? "" } : null;
}

/**
 * Sorts what was dropped or chosen. One folder is read as `bocage add` reads it, but if it has no
 * images in sub-folders, it names their class itself. Several are read as if their parent was given.
 * @param {Picked[]} picked
 * @param {string[]} [emptyFolders] Their paths, where the browser tells of them.
 * @returns {Promise<Sorted>}
 */
export async function sortFiles(picked, emptyFolders = []) {
  /** @param {string} path What was given by itself is never hidden. */
  const isShown = (path) => !path.split("/").slice(1).some(isHidden);
  /** @param {string} path */
  const foldersOf = (path) => path.split("/").slice(0, -1);
  const shown = picked.filter(({ path }) => isShown(path));
  /** @type {Sorted} */
  const sorted = { images: [], leftOut: [], sideFiles: 0, emptyClasses: [], sets: null };
  for (const each of shown) {
    const inFolder = each.path.includes("/");
    if (inFolder && SIDE_NAME.test(each.path)) {
      ++sorted.sideFiles;
      continue;
    }
    const cause = inFolder ? await causeToLeaveOut(each) : "";
    if (cause) sorted.leftOut.push({ path: each.path, cause });
    else sorted.images.push({ ...each, label: "" });
  }

  const folders = [
    ...shown.map(({ path }) => foldersOf(path)),
    ...emptyFolders.filter(isShown).map((path) => path.split("/")),
  ];
  const isOneFolder = new Set(folders.map(([first]) => first)).size === 1;
  const root = isOneFolder && sorted.images.some(({ path }) => foldersOf(path).length > 1) ? 1 : 0;
  const branches = [
    ...new Set(sorted.images.map(({ path }) => foldersOf(path).slice(root).join("/"))),
  ]
    .filter(Boolean)
    .sort()
    .map((branch) => branch.split("/"));
  const sets = findSets(branches);
  if (sets) {
    /** @param {string} name */
    const pathOf = (name) => name && [...folders[0].slice(0, root), name].join("/");
    return { ...sorted, sets: { training: pathOf(sets.training), heldOut: pathOf(sets.heldOut) } };
  }

  let depth = 1;
  while (namesKinds(branches, depth)) ++depth;
  /** @param {string[]} names */
  const labelOf = (names) => names.slice(root, root + depth).join("/");
  for (const image of sorted.images) image.label = labelOf(foldersOf(image.path));
  const labels = [...new Set(sorted.images.map(({ label }) => `${label}/`))];
  sorted.emptyClasses = [...new Set(folders.map(labelOf))]
    .filter((name) => name && !labels.some((label) => label.startsWith(`${name}/`)))
    .sort();
  return sorted;
}
