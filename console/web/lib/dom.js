/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes A function listens, as in `onclick`. `style` is an
 *   object. What is false or undefined is left out.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    } else if (name === "style") {
      setStyle(element, /** @type {Record<string, string | number>} */ (value));
    } else {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * Makes an element of a drawing.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string>} attributes
 * @param {SVGElement[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string | number>} properties
 */
export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    element.style.setProperty(name, String(value));
  }
}

/**
 * Returns a function that gives a fresh signal, and aborts the one that it gave before.
 * @param {AbortSignal} lifetime Aborts them all.
 */
export function latestOnly(lifetime) {
  let controller = new AbortController();
  lifetime.addEventListener("abort", () => controller.abort());
  return () => {
    controller.abort();
    if (!lifetime.aborted) controller = new AbortController();
    return controller.signal;
  };
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
