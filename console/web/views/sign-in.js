import { field } from "../components/controls.js";
import { banner } from "../components/states.js";
import { fill, h } from "../lib/dom.js";
import { call, explain, token } from "../lib/http.js";

/** @param {() => void} proceed */
export function signInView(proceed) {
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "A token is ASCII, with no space.",
    autocomplete: "off",
  });
  const failure = h("div");
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    try {
      await call("collections", { query: { pageSize: 1 } });
      proceed();
    } catch (error) {
      token.set("");
      fill(failure, banner("bad", explain(error)));
      input.select();
    }
  };
  const form = h(
    "form",
    { class: "card stack", onsubmit },
    h("img", { src: "icon.svg", alt: "" }),
    h("h1", {}, "Sign in to Bocage"),
    h("p", {}, "This server needs a token. A reader’s lets you look; a writer’s lets you change."),
    field("Token", input, "It is kept until you close this tab."),
    failure,
    h("button", { class: "button primary" }, "Sign in"),
  );
  return h("main", { class: "sign-in" }, form);
}
