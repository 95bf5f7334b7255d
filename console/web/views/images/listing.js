import { call } from "../../lib/http.js";

/** @import { Workspace } from "../../lib/workspace.js" */

/** The images of a label, or of all labels, fetched a page at a time as far as they are needed. */
export class Listing {
  /** @type {StoredImage[]} */
  images = [];
  #workspace;
  #label;
  #signal;
  #pageToken = "";
  #isComplete = false;
  /** @type {Promise<void> | undefined} */
  #fetching;

  /**
   * @param {Workspace} workspace
   * @param {string | undefined} label
   * @param {AbortSignal} signal
   */
  constructor(workspace, label, signal) {
    this.#workspace = workspace;
    this.#label = label;
    this.#signal = signal;
  }

  /** How many there are, fetched or not. */
  get length() {
    if (this.#isComplete) return this.images.length;
    const { imageCount, labels } = this.#workspace.collection;
    const counted =
      this.#label === undefined
        ? imageCount
        : labels.find(({ label }) => label === this.#label)?.imageCount;
    return Math.max(counted ?? 0, this.images.length);
  }

  /**
   * Fetches until there are `end` images, or no more.
   * @param {number} end
   */
  async reach(end) {
    while (this.images.length < end && !this.#isComplete) {
      this.#fetching ??= this.#fetchPage().finally(() => (this.#fetching = undefined));
      await this.#fetching;
    }
  }

  /**
   * Follows an edit, so that nothing need be fetched again.
   * @param {Set<string>} ids
   * @param {string | undefined} label Undefined if they were deleted.
   */
  apply(ids, label) {
    if (label === undefined || (this.#label ?? label) !== label) {
      this.images = this.images.filter(({ id }) => !ids.has(id));
    } else {
      this.images = this.images.map((image) => (ids.has(image.id) ? { ...image, label } : image));
    }
  }

  async #fetchPage() {
    const page = await call(`${this.#workspace.name}/images`, {
      query: { labels: this.#label, pageToken: this.#pageToken },
      signal: this.#signal,
    });
    this.images.push(...page.images);
    this.#pageToken = page.nextPageToken;
    this.#isComplete = !page.nextPageToken;
  }
}
