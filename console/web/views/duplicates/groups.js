import { call } from "../../lib/http.js";
import { isSameRole, roleOf } from "../../lib/roles.js";

/** @import { Edits, Workspace } from "../../lib/workspace.js" */

/**
 * @typedef {object} Group
 * @property {Member[]} members
 * @property {number} [shown] How many of them are drawn.
 * @property {boolean} [hasLostFirst] The rest were compared only with an image that is gone.
 */

/** @typedef {DuplicateGroup["members"][number] & {isMarked: boolean}} Member */

/** @param {StoredImage} image A mark does not pass to another picture that takes the id. */
const keyOf = ({ id, fileSha256 }) => `${fileSha256.slice(0, 16)} ${id}`;

/**
 * Two photos of like objects can pass for copies, so only what loses nothing starts marked.
 * @param {StoredImage} image
 * @param {StoredImage | undefined} original What it is identical to.
 */
const isSpare = (image, original) =>
  original !== undefined &&
  isSameRole(roleOf(image), roleOf(original)) &&
  Object.entries(image.metadata).every(([key, value]) => original.metadata[key] === value);

/** @param {Group} group */
export const markedIn = ({ members }) => members.filter(({ isMarked }) => isMarked);

/** @param {Group} group */
export const losesEveryCopy = (group) =>
  group.members.length > 0 && group.members.every(({ isMarked }) => isMarked);

/**
 * A collection's last search for duplicates, and the marks for deletion. It outlasts the view, and
 * the marks last as long as the browser's tab. It sends "change" with the groups that changed.
 */
export class Duplicates extends EventTarget {
  /** @type {Group[] | undefined} Undefined until a search has ended. */
  groups;
  /** Whether images have changed since, in ways that the groups do not show. */
  isOutdated = false;
  /** The most distant relation to group by. */
  widest = "RELATION_DUPLICATE";
  /** @type {{shown?: number}} */
  extent = {};
  #workspace;
  #storageKey;
  /** @type {Map<string, boolean>} The marks of every group that the user has touched. */
  #choices;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    super();
    this.#workspace = workspace;
    this.#storageKey = `bocage.marks.${workspace.id}`;
    this.#choices = new Map(JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "[]"));
    workspace.addEventListener("outdated", () => (this.isOutdated = true));
    workspace.onEdit((edits) => this.#apply(edits));
  }

  /** @param {DuplicateGroup[]} found */
  setGroups(found) {
    this.groups = found.map(({ members }) => {
      const images = new Map(members.map(({ image }) => [image.id, image]));
      /** @param {DuplicateGroup["members"][number]} member */
      const isMarked = ({ image, identicalTo }) =>
        this.#choices.get(keyOf(image)) ?? isSpare(image, images.get(identicalTo));
      return { members: members.map((member) => ({ ...member, isMarked: isMarked(member) })) };
    });
    return this.groups;
  }

  /**
   * @param {Group} group
   * @param {(member: Member, index: number) => boolean} isMarked
   */
  mark(group, isMarked) {
    group.members.forEach((member, index) => (member.isMarked = isMarked(member, index)));
    this.#commit([group]);
  }

  /**
   * Says for good that a member is no duplicate of its group's first. That goes by their files, so
   * the member's twins leave the group too.
   * @param {Group} group
   * @param {Member} member
   */
  async dismiss(group, { image }) {
    const [first, second] = [group.members[0].image, image].map(({ id, fileSha256 }) => ({
      id,
      fileSha256,
    }));
    await call(`${this.#workspace.name}/dismissals:batchCreate`, {
      body: { dismissals: [{ first, second }] },
    });
    this.#change(group, (member, index) =>
      index > 0 && member.image.fileSha256 === image.fileSha256 ? [] : member,
    );
    this.#commit([group]);
  }

  /**
   * Reads the groups' images again, as another tab may have deleted the copy that was to be kept.
   * @param {Group[]} groups
   */
  async verify(groups) {
    const images = groups.flatMap(({ members }) => members.map(({ image }) => image));
    const stored = await this.#workspace.findByDigest(images.map(({ fileSha256 }) => fileSha256));
    const current = new Map(stored.map((image) => [keyOf(image), image]));
    const changed = images.filter(
      (image) => JSON.stringify(image) !== JSON.stringify(current.get(keyOf(image))),
    );
    this.#apply(new Map(changed.map((image) => [image.id, current.get(keyOf(image))])));
  }

  /** @param {Edits} edits */
  #apply(edits) {
    const groups = (this.groups ?? []).filter(({ members }) =>
      members.some(({ image }) => edits.has(image.id)),
    );
    for (const group of groups) {
      this.#change(group, (member) => {
        const image = edits.has(member.image.id) ? edits.get(member.image.id) : member.image;
        return image ? { ...member, image } : [];
      });
    }
    this.#commit(groups);
  }

  /**
   * @param {Group} group
   * @param {(member: Member, index: number) => Member | never[]} replace An empty list drops it.
   */
  #change(group, replace) {
    const [first] = group.members;
    for (const { image } of group.members) this.#choices.delete(keyOf(image));
    group.members = group.members.flatMap(replace);
    const [next] = group.members;
    if (!next) return;
    const isNewFirst = next.image.id !== first.image.id;
    if (isNewFirst && next.relation !== "RELATION_IDENTICAL") group.hasLostFirst = true;
    // A mark was made on the understanding that another image stays.
    if (isNewFirst || group.members.length === 1) {
      for (const member of group.hasLostFirst ? group.members : [next]) member.isMarked = false;
    }
  }

  /** @param {Group[]} groups */
  #commit(groups) {
    for (const { members } of groups.filter((group) => group.members.length > 1)) {
      for (const { image, isMarked } of members) this.#choices.set(keyOf(image), isMarked);
    }
    this.dispatchEvent(new CustomEvent("change", { detail: groups }));
    sessionStorage.setItem(this.#storageKey, JSON.stringify([...this.#choices]));
  }
}
