// The files that a user gives, and the labels that their folders suggest.

/** @typedef {{file: File, path: string}} Picked The path starts with the folder that was given. */

const IMAGE_NAME = /\.(jpe?g|png|webp|tiff?|gif|bmp|p[bgpn]m|hei[cf]|avif)$/i;
const HIDDEN = /(^|\/)(\.|@eaDir\/|__MACOSX\/)|\.(explained\.png|detected\.jpg)$/;
const DATA_SPLIT = /^(train(ing)?|test(ing)?|val(id(ation)?)?)$/i;

/**
 * A file that was given by itself is tried whatever its name.
 * @param {Picked} picked
 */
export const mayBeImage = ({ file, path }) =>
  !path.includes("/") || (!HIDDEN.test(path) && (IMAGE_NAME.test(path) || isImageType(file)));

/** @param {File} file */
const isImageType = (file) => file.type.startsWith("image/");

/**
 * @param {Iterable<File>} files
 * @returns {Picked[]}
 */
export const fromFiles = (files) =>
  [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

/**
 * Call it during the drop's event.
 * @param {DataTransfer} transfer
 * @returns {Promise<Picked[]>}
 */
export async function fromDrop(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromFiles(transfer.files);
  return (await Promise.all(entries.map(walk))).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Picked[]>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const leaf = /** @type {FileSystemFileEntry} */ (entry);
    /** @type {File} */
    const file = await new Promise((resolve, reject) => leaf.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(walk))));
  }
}

/**
 * The label of each path: the name of its folder, at the level that tells classes apart. That is
 * below a single folder that holds all the others, and below folders such as train/ and test/.
 * @param {string[]} paths
 */
export function labelsOf(paths) {
  let folders = paths.map((path) => path.split("/").slice(0, -1));
  const names = () => [...new Set(folders.flatMap((path) => path.slice(0, 1)))];
  const descend = () => {
    if (folders.some((path) => path.length > 1)) folders = folders.map((path) => path.slice(1));
  };
  if (names().length === 1) descend();
  if (names().every((name) => DATA_SPLIT.test(name))) descend();
  return folders.map((path) => path[0] ?? "");
}

/**
 * A browser hides where a file is, so its id ends in a checksum (FNV-1a): two cameras'
 * IMG_0001.jpg do not replace each other, and a file that is added again is not stored twice.
 * @param {Picked} picked
 */
export async function idOf({ file, path }) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let sum = 0x811c9dc5;
  for (let i = 0; i < bytes.length; ++i) sum = Math.imul(sum ^ bytes[i], 0x01000193);
  return `${path}@${(sum >>> 0).toString(16).padStart(8, "0")}`;
}
