import { batchesOf } from "./batches.js";
import { call, hasStatus, listAll, queryString } from "./http.js";
import { isSameRole, roleOf } from "./roles.js";
import { Thumbnails } from "./thumbnails.js";

/** @import { Role } from "./roles.js" */

/** @typedef {Map<string, StoredImage | undefined>} Edits Images as they now are, if they are stored. */

const MAX_IDS_PER_CALL = 500;
// They go in the URL, which may have 8 KiB.
const MAX_DIGESTS_PER_CALL = 80;

/** @type {() => Promise<Collection[]>} */
export const listCollections = () => listAll("collections", "collections");

/** @param {Collection} collection */
const imageCounts = ({ labels, backgroundCount }) => JSON.stringify([labels, backgroundCount]);

/**
 * A collection, and the page's one source of its counts. It sends these events:
 * - "change" when `collection` has changed;
 * - "edited", with `Edits` as its detail, when this page has relabelled, annotated or deleted images;
 * - "outdated" when images have changed in any other way, so that lists must be fetched again.
 */
export class Workspace extends EventTarget {
  /** @type {Map<string, {before: StoredImage, after: StoredImage}>} Each image's last relabelling. */
  #relabellings = new Map();
  #refreshesStarted = 0;
  #refreshShown = 0;
  #editsUnderWay = 0;

  /** @param {string} id */
  constructor(id) {
    super();
    this.id = id;
    this.name = `collections/${id}`;
    this.thumbnails = new Thumbnails(this.name);
    this.collection = this.#emptyCollection();
  }

  /** @param {number} [expectedImages] After an edit, how many there are if nobody else made one. */
  async refresh(expectedImages) {
    const turn = ++this.#refreshesStarted;
    const collection = await this.#fetchCollection();
    if (turn < this.#refreshShown) return;
    this.#refreshShown = turn;
    const before = this.collection;
    this.collection = collection;
    if (JSON.stringify(collection) !== JSON.stringify(before)) {
      this.dispatchEvent(new Event("change"));
    }
    const isOutdated =
      expectedImages === undefined
        ? this.#editsUnderWay === 0 && imageCounts(collection) !== imageCounts(before)
        : collection.imageCount !== expectedImages;
    if (isOutdated) this.markOutdated();
  }

  markOutdated() {
    this.dispatchEvent(new Event("outdated"));
  }

  /** A collection comes to exist with its first image or model. */
  get exists() {
    return this.collection.imageCount + this.collection.modelCount > 0;
  }

  /** The labels that images have, which leaves out the empty one. */
  get classes() {
    return this.collection.labels.filter(({ label }) => label);
  }

  /**
   * The address of one of the page's views.
   * @param {string} view
   * @param {Query} query
   */
  link(view, query = {}) {
    return `#/${this.id}/${view}${queryString(query)}`;
  }

  /**
   * @param {string} id
   * @returns {Promise<StoredImage | undefined>} Undefined if it has been deleted.
   */
  async findImage(id) {
    const { images } = await call(`${this.name}/images`, { query: { idPrefix: id, pageSize: 1 } });
    return images[0]?.id === id ? images[0] : undefined;
  }

  /**
   * The images that were added from files with these SHA-256s.
   * @param {string[]} digests
   * @param {AbortSignal} [signal]
   * @returns {Promise<StoredImage[]>}
   */
  async findByDigest(digests, signal) {
    const found = [];
    for (const fileSha256s of batchesOf([...new Set(digests)], MAX_DIGESTS_PER_CALL)) {
      found.push(
        await listAll(`${this.name}/images`, "images", { query: { fileSha256s }, signal }),
      );
    }
    return found.flat();
  }

  /**
   * Passes over the images that are no longer stored.
   * @param {string[]} ids
   * @param {Role} role
   * @returns {Promise<{previous: StoredImage[], missingIds: string[]}>}
   */
  async relabel(ids, role) {
    /** @type {StoredImage[]} */
    const previous = [];
    const missingIds = await this.#edit(ids, this.collection.imageCount, async (batch, edits) => {
      const metadata = role.isBackground ? { use: "background" } : {};
      const reply = await this.#update({ ids: batch, label: role.label, metadata });
      for (const image of reply.images) edits.set(image.id, image);
      // `use` may hold something of the user's own, so it is cleared only where it makes a background.
      const marked = reply.images.filter((image) => image.metadata.use === "background");
      if (!role.isBackground && marked.length > 0) {
        const cleared = await this.#update({
          ids: marked.map(({ id }) => id),
          metadata: { use: "" },
        });
        for (const image of cleared.images) edits.set(image.id, image);
      }
      for (const before of reply.previous) {
        const after = /** @type {StoredImage} */ (edits.get(before.id));
        if (!isSameRole(roleOf(before), role)) this.#relabellings.set(before.id, { before, after });
        previous.push(before);
      }
      return reply.missingIds;
    });
    return { previous, missingIds };
  }

  /**
   * @param {string} id
   * @param {Annotation | undefined} annotation Undefined makes it not annotated.
   */
  async annotate(id, annotation) {
    const missingIds = await this.#edit([id], this.collection.imageCount, async (ids, edits) => {
      const reply = await this.#update({ ids, annotation, clearAnnotation: !annotation });
      for (const image of reply.images) edits.set(image.id, image);
      return reply.missingIds;
    });
    if (missingIds.length > 0) throw new Error("the image has been deleted");
  }

  /** Whether any image is annotated. */
  async hasScenes() {
    if (!this.exists) return false;
    let pageToken = "";
    do {
      /** @type {{images: StoredImage[], nextPageToken: string}} */
      const page = await call(`${this.name}/images`, { query: { pageToken } });
      if (page.images.some(({ annotation }) => annotation)) return true;
      pageToken = page.nextPageToken;
    } while (pageToken);
    return false;
  }

  /**
   * The role that an image had until this page gave it its present one, if it did.
   * @param {StoredImage} image
   */
  previousRole(image) {
    const last = this.#relabellings.get(image.id);
    return last && isSameRole(roleOf(last.after), roleOf(image)) ? roleOf(last.before) : undefined;
  }

  /**
   * @param {string[]} ids
   * @returns {Promise<string[]>} The ids that were no longer stored.
   */
  deleteImages(ids) {
    return this.#edit(ids, this.collection.imageCount - ids.length, async (batch, edits) => {
      const body = { ids: batch, allowMissing: true };
      const { missingIds } = await call(`${this.name}/images:batchDelete`, { body });
      for (const id of batch) edits.set(id, undefined);
      return missingIds;
    });
  }

  /**
   * @param {(edits: Edits) => void} listener
   * @param {AbortSignal} [signal]
   */
  onEdit(listener, signal) {
    /** @param {Event} event */
    const relay = (event) => listener(/** @type {CustomEvent} */ (event).detail);
    this.addEventListener("edited", relay, { signal });
  }

  /**
   * @param {object} change
   * @returns {Promise<{images: StoredImage[], previous: StoredImage[], missingIds: string[]}>}
   */
  #update(change) {
    return call(`${this.name}/images:batchUpdate`, { body: { ...change, allowMissing: true } });
  }

  /**
   * Tells the page of what was done, even if a batch fails.
   * @param {string[]} ids
   * @param {number} expectedImages
   * @param {(batch: string[], edits: Edits) => Promise<string[]>} editBatch Returns the missing ids.
   */
  async #edit(ids, expectedImages, editBatch) {
    /** @type {Edits} */
    const edits = new Map();
    const missingIds = [];
    ++this.#editsUnderWay;
    try {
      for (const batch of batchesOf(ids, MAX_IDS_PER_CALL)) {
        missingIds.push(...(await editBatch(batch, edits)));
      }
    } finally {
      for (const id of missingIds) edits.set(id, undefined);
      this.dispatchEvent(new CustomEvent("edited", { detail: edits }));
      await this.refresh(expectedImages).finally(() => --this.#editsUnderWay);
    }
    return missingIds;
  }

  /** @returns {Promise<Collection>} */
  async #fetchCollection() {
    // The browser logs every 404, so a collection that may not exist is looked for in the list.
    if (!this.exists && !(await listCollections()).some(({ name }) => name === this.name)) {
      return this.#emptyCollection();
    }
    try {
      return (await call(this.name)).collection;
    } catch (error) {
      if (hasStatus(error, "NOT_FOUND")) return this.#emptyCollection();
      throw error;
    }
  }

  /** @returns {Collection} */
  #emptyCollection() {
    const counts = { imageCount: 0, backgroundCount: 0, modelCount: 0 };
    return { name: this.name, ...counts, activeModel: "", labels: [] };
  }
}
