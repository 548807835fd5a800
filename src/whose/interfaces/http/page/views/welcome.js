// The first steps, for as long as the robot knows of no things.

import { h } from "../dom.js";
import { heading } from "../parts/frame.js";
import { chip } from "../parts/pictures.js";
import { addLink } from "./add.js";

const MOST_SHOWN = 8;

export function welcome({ people }) {
  const known = people.slice(0, MOST_SHOWN).map((each) => h("span.chip", null, chip(each)));
  return [
    heading("Welcome", "I don't know any of your things yet. Three steps get me started."),
    h("ol.steps", null,
      step("Tell me who lives here", people.length ? h("span.row", null, known) : "A name and two or three photos each.",
        addLink("person", { isNext: !people.length }),
      ),
      step("Let me watch", "I learn whose a thing is by seeing who uses it. You can also show me one.",
        h("a.button", { href: "#/camera", class: people.length > 0 && "primary" }, "See the camera"),
        addLink("item"),
      ),
      step("Answer my questions", "When I am not sure, I ask. You can undo every answer.", h("a.button", { href: "#/checks" }, "See the questions")),
    ),
  ];
}

function step(title, about, ...links) {
  return h("li.panel", null, h("h2", null, title), h("p", null, about), h("div.row", null, links));
}
