import { call, listAll, queryString } from "./http.js";
import { Thumbnails } from "./thumbnails.js";

const MOST_IDS_A_CALL = 500;

/**
 * The open collection. It sends these events:
 * - "change" when `collection` has been read again;
 * - "added" when images have been uploaded;
 * - "edited", with `{ids, label}` as its detail, when images have been relabelled or, with no
 *   label, deleted.
 */
export class Workspace extends EventTarget {
  /** @type {Collection[]} Every collection of the server. */
  collections = [];

  /** @param {string} id */
  constructor(id) {
    super();
    this.id = id;
    this.name = `collections/${id}`;
    this.thumbnails = new Thumbnails(this.name);
    this.collection = this.#emptyCollection();
  }

  async refresh() {
    this.collections = await listAll("collections", "collections");
    this.collection = this.exists ? (await call(this.name)).collection : this.#emptyCollection();
    this.dispatchEvent(new Event("change"));
  }

  /** A collection comes to exist with its first image. */
  get exists() {
    return this.collections.some(({ name }) => name === this.name);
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
   * @param {string[]} ids
   * @param {string} label
   */
  relabel(ids, label) {
    return this.#edit("batchUpdate", ids, label);
  }

  /** @param {string[]} ids */
  deleteImages(ids) {
    return this.#edit("batchDelete", ids);
  }

  /**
   * @param {(ids: Set<string>, label: string | undefined) => void} listener
   * @param {AbortSignal} signal
   */
  onEdit(listener, signal) {
    /** @param {Event} event */
    const relay = (event) => {
      const { ids, label } = /** @type {CustomEvent} */ (event).detail;
      listener(ids, label);
    };
    this.addEventListener("edited", relay, { signal });
  }

  /**
   * @param {string} method
   * @param {string[]} ids
   * @param {string} [label]
   */
  async #edit(method, ids, label) {
    let done = 0;
    try {
      for (; done < ids.length; done += MOST_IDS_A_CALL) {
        const body = { ids: ids.slice(done, done + MOST_IDS_A_CALL), label };
        await call(`${this.name}/images:${method}`, { body });
      }
    } finally {
      const detail = { ids: new Set(ids.slice(0, done)), label };
      this.dispatchEvent(new CustomEvent("edited", { detail }));
      await this.refresh();
    }
  }

  /** @returns {Collection} */
  #emptyCollection() {
    return { name: this.name, imageCount: 0, modelCount: 0, activeModel: "", labels: [] };
  }
}
