// What is around every view: the ways to the others, and what is wrong.

import { h } from "../dom.js";
import { line } from "../live.js";
import { mayWrite } from "../service.js";
import { icon } from "./icons.js";

const MAIN_VIEWS = { things: "Things", checks: "To check", talk: "Talk", camera: "Camera" };
export const OTHER_VIEWS = {
  people: "People",
  add: "Add",
  matrix: "Who uses what",
  changes: "Changes",
  console: "Queries",
  settings: "Settings",
};
const PARENTS = { thing: "things", person: "people" };

export function frame(view, home, content) {
  const current = PARENTS[view] ?? view;
  const tab = ([name, label], where) =>
    h("a.tab", { href: `#/${name}`, class: where, "aria-current": name === current ? "page" : null },
      icon(name),
      h("span", null, label),
      name === "checks" && home?.checks.length > 0 && h("span.badge", null, home.checks.length),
    );
  return [
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to the content"),
    h("nav", { "aria-label": "Main" },
      h("p.brand", null, "whose"),
      Object.entries(MAIN_VIEWS).map((each) => tab(each)),
      Object.entries(OTHER_VIEWS).map((each) => tab(each, "wide-only")),
      tab(["more", "More"], `narrow-only ${current in OTHER_VIEWS ? "holds-current" : ""}`),
    ),
    h("main", { tabindex: -1 },
      line.isDown && h("p.notice.bad", { role: "alert", "data-key": "down" },
        "The robot does not answer, so this may be out of date. Check that it is on. I keep trying.",
      ),
      !mayWrite() && h("p.notice", { "data-key": "reads" },
        "This device can only look. It cannot correct the robot, give it orders, or see faces or the camera. ",
        h("a", { href: "#/settings" }, "Sign in another way"),
      ),
      content,
    ),
  ];
}

export function heading(title, about, ...beside) {
  return h("header.heading", null, h("div", null, h("h1", null, title), about && h("p.quiet", null, about)), beside);
}

export function section(title, ...content) {
  return h("section.panel", { "data-key": title }, h("h2", null, title), content);
}

export function nudge(view, say, tone) {
  return h("a.nudge", { href: `#/${view}`, class: tone, "data-key": `to ${view}` }, icon(view), h("span.grows", null, say), icon("next"));
}

export function backTo(view, label) {
  return h("a.back", { href: `#/${view}` }, icon("back"), label);
}
