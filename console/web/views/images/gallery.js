import { editBoxes } from "../../components/box-editor.js";
import { icon } from "../../components/icon.js";
import { askDelete, askRelabel, showImage } from "../../components/image-dialogs.js";
import { reportError } from "../../components/notices.js";
import { boxOverlay, imageLabel, picture } from "../../components/picture.js";
import { h } from "../../lib/dom.js";
import { shortName } from "../../lib/format.js";
import { roleOf, roleText } from "../../lib/roles.js";
import { Listing } from "./listing.js";
import { VirtualGrid } from "./virtual-grid.js";

/** @import { Workspace } from "../../lib/workspace.js" */

const READ_AHEAD = 300;

/** Some of a collection's images, to be opened and selected by pointer or keyboard. */
export class Gallery {
  /** @type {Set<string>} */
  selected = new Set();
  #workspace;
  #showsLabels;
  #onChange;
  #listing;
  #grid;
  #cursor = 0;
  #anchor = 0;
  #isReading = false;

  /**
   * @param {Workspace} workspace
   * @param {import("./listing.js").Filter} filter
   * @param {Place} place
   * @param {{onChange: () => void, onError: (error: unknown) => void}} listeners
   * @param {AbortSignal} signal
   */
  constructor(workspace, filter, place, { onChange, onError }, signal) {
    this.#workspace = workspace;
    this.#showsLabels = !filter.role && !filter.name;
    this.#onChange = onChange;
    this.#listing = new Listing(workspace, filter, place.grid?.length ?? 0, signal);
    this.#cursor = place.grid?.cursor ?? 0;
    /** @param {unknown} error */
    const fail = (error) => signal.aborted || onError(error);
    /** @type {import("./virtual-grid.js").Source<StoredImage | undefined>} */
    const source = {
      length: () => this.length,
      itemAt: (index) => this.#listing.images[index],
      render: (image, index) => this.#tile(image, index),
      onShown: (end) => {
        this.#markCells();
        place.grid = { position: this.#grid.position, cursor: this.#cursor, length: this.length };
        this.#readAhead(end).catch(fail);
      },
    };
    this.#grid = new VirtualGrid(source, place.grid?.position ?? 0, signal);
    this.element = Object.assign(this.#grid.element, {
      role: "listbox",
      tabIndex: 0,
      ariaLabel: "Images",
      ariaMultiSelectable: "true",
    });
    this.element.addEventListener("keydown", (event) => this.#press(event));
    workspace.addEventListener("change", () => this.#update(), { signal });
    workspace.addEventListener("outdated", () => this.#reload().catch(fail), { signal });
    workspace.onEdit((edits) => {
      this.#listing.apply(edits);
      for (const id of edits.keys()) this.selected.delete(id);
      this.#update();
    }, signal);
  }

  get length() {
    return this.#listing.length;
  }

  /** False while `length` is only a guess. */
  get isCounted() {
    return this.#listing.isCounted;
  }

  selectAll() {
    return this.#selectRange(0, Infinity);
  }

  selectNone() {
    this.selected.clear();
    this.#update();
  }

  async #reload() {
    await this.#listing.reload();
    const listed = new Set(this.#listing.images.map(({ id }) => id));
    for (const id of this.selected) if (!listed.has(id)) this.selected.delete(id);
    this.#update();
  }

  #update() {
    this.#cursor = Math.max(0, Math.min(this.#cursor, this.length - 1));
    this.#grid.draw();
    this.#onChange();
  }

  /**
   * Fetches one page at most, as the user may have scrolled elsewhere by the time that it comes.
   * @param {number} end
   */
  async #readAhead(end) {
    const fetched = this.#listing.images.length;
    if (this.#isReading || fetched >= Math.min(end + READ_AHEAD, this.length)) return;
    this.#isReading = true;
    await this.#listing.reach(fetched + 1);
    this.#isReading = false;
    this.#update();
  }

  /**
   * @param {StoredImage | undefined} image Undefined until it has been fetched.
   * @param {number} index
   */
  #tile(image, index) {
    if (!image) return h("div", { class: "tile" }, h("span", { class: "picture" }));
    const name = shortName(image.id);
    const tick = h("span", { class: "tick" }, icon("check"));
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      this.#cursor = index;
      const selects = event.ctrlKey || event.metaKey || event.composedPath().includes(tick);
      if (event.shiftKey) this.#selectRange(this.#anchor, index).catch(reportError);
      else if (selects || this.selected.size > 0) this.#toggle(index);
      else this.#open(image);
    };
    return h(
      "div",
      {
        class: "tile",
        id: `image-${index}`,
        role: "option",
        title: image.id,
        "aria-label": `${name}, ${roleText(roleOf(image))}`,
        "aria-posinset": index + 1,
        "aria-setsize": this.length,
        onclick,
      },
      picture(this.#workspace, image, { overlay: boxOverlay(image) }),
      tick,
      this.#showsLabels ? imageLabel(image) : h("span", { class: "label" }, name),
    );
  }

  /** @param {StoredImage} image */
  #open(image) {
    this.#grid.draw(); // It notes the cursor, for a return from "Find similar".
    showImage(this.#workspace, image);
  }

  #markCells() {
    for (const [index, { item, element }] of this.#grid.cells) {
      if (item) element.ariaSelected = String(this.selected.has(item.id));
      element.classList.toggle("cursor", index === this.#cursor);
    }
    this.element.classList.toggle("selecting", this.selected.size > 0);
    this.element.setAttribute("aria-activedescendant", `image-${this.#cursor}`);
  }

  /** @param {number} index */
  #toggle(index) {
    const image = this.#listing.images[index];
    if (image && !this.selected.delete(image.id)) this.selected.add(image.id);
    this.#anchor = index;
    this.#update();
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  async #selectRange(from, to) {
    const end = Math.max(from, to) + 1;
    await this.#listing.reach(end);
    for (const { id } of this.#listing.images.slice(Math.min(from, to), end)) this.selected.add(id);
    this.#update();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const withControl = event.ctrlKey || event.metaKey;
    if (event.altKey || (withControl && event.key !== "a")) return;
    const { columns, rowsInView } = this.#grid;
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -columns * rowsInView,
      PageDown: columns * rowsInView,
      Home: -Infinity,
      End: Infinity,
    };
    const image = this.#listing.images[this.#cursor];
    const targets = () => (this.selected.size > 0 ? [...this.selected] : [image.id]);
    const remove = () => image && askDelete(this.#workspace, targets());
    /** @type {Record<string, () => unknown>} */
    const commands = {
      " ": () => this.#toggle(this.#cursor),
      Enter: () => image && this.#open(image),
      Escape: () => this.selectNone(),
      Delete: remove,
      Backspace: remove,
      l: () => image && askRelabel(this.#workspace, targets()),
      b: () => image && editBoxes(this.#workspace, image),
      a: () => withControl && this.selectAll().catch(reportError),
    };
    if (event.key in steps) this.#move(steps[event.key], event.shiftKey);
    else if (event.key in commands) commands[event.key]();
    else return;
    event.preventDefault();
  }

  /**
   * @param {number} step
   * @param {boolean} selects
   */
  #move(step, selects) {
    const from = this.#cursor;
    this.#cursor = Math.max(0, Math.min(from + step, this.length - 1));
    this.#grid.scrollTo(this.#cursor);
    if (selects) this.#selectRange(from, this.#cursor).catch(reportError);
  }
}
