/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/**
 * @param {number} value
 * @param {string} one
 */
export const count = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;

/**
 * Only a whole is 100%.
 * @param {number} share
 */
export function percent(share, digits = 0) {
  if (share >= 1) return "100%";
  return `${Math.min(100 * share, 100 - 10 ** -digits).toFixed(digits)}%`;
}

/** @param {number} bytes */
export const byteSize = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** @param {string} seconds Since 1970. */
export const moment = (seconds) =>
  new Date(1000 * Number(seconds)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/**
 * The end of a resource's name, such as a model's number.
 * @param {string} name
 */
export const lastPart = (name) => name.slice(name.lastIndexOf("/") + 1);

/**
 * An id without the checksum that an upload adds.
 * @param {string} id
 */
export const pathOf = (id) => id.replace(/@[0-9a-f]{8}$/, "");

/** @param {string} id */
export const shortName = (id) => lastPart(pathOf(id)) || id;

/**
 * Joins the sentences that apply.
 * @param {(string | false)[]} parts
 */
export const sentences = (...parts) => parts.filter(Boolean).join(" ");

/** @param {{width: number, height: number}} size */
export const pixels = ({ width, height }) => `${width} × ${height}`;

/**
 * Such as "412 kB · JPEG quality 85 · grey". An image that an older Bocage added has only the last.
 * @param {StoredImage} image
 */
export const fileFacts = ({ fileSize, format, jpegQuality, colour }) =>
  [
    Number(fileSize) > 0 && byteSize(Number(fileSize)),
    jpegQuality > 0 ? `${format} quality ${jpegQuality}` : format,
    colour ? "colour" : "grey",
  ]
    .filter(Boolean)
    .join(" · ");
