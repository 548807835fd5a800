// Who owns what.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { cards, guessesFor } from "../parts/cards.js";
import { searchBox } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { picture } from "../parts/pictures.js";
import { empty, showMore } from "../parts/states.js";
import { counted, searchFor } from "../words.js";

const AT_A_TIME = 60;

const state = remembered({ search: "", shown: AT_A_TIME });

export function things(home) {
  if (!home.things.length) return [heading("Welcome"), firstSteps(home)];
  const found = searched(home, state.search);
  const sections = firstOf(home.byOwner(found), state.shown);
  const guesses = guessesFor(sections.flatMap((each) => each.shown));
  const search = (text) => Object.assign(state, { search: text, shown: AT_A_TIME });
  return [
    heading(
      "Who owns what",
      h("span", { role: "status" }, state.search ? `${counted(found.length, "thing")} found` : `${counted(found.length, "thing")} that I know of`),
      searchBox("Find a thing, person or place", { value: state.search, oninput: (event) => search(event.target.value) }),
    ),
    !state.search && home.checks.length > 0 && h("a.nudge", { href: "#/checks" },
      icon("checks"),
      h("span.grows", null, `I have ${counted(home.checks.length, "question")} for you.`),
      icon("next"),
    ),
    sections.map((each) => ownersSection(home, each, guesses)),
    !found.length && empty({ title: "Nothing matches", say: "Try a kind of thing, a name or a room." },
      h("button.button", { onclick: () => search("") }, "Show everything"),
    ),
    showMore(state.shown, found.length, () => (state.shown += AT_A_TIME)),
  ];
}

export function searched(home, search) {
  const matches = searchFor(search);
  return search ? home.things.filter((each) => matches(each.name, each.category, each.where.place, home.whose(each))) : home.things;
}

function firstOf(sections, count) {
  let left = count;
  return sections.flatMap((section) => {
    const shown = section.things.slice(0, left);
    left -= shown.length;
    return shown.length ? [{ ...section, shown }] : [];
  });
}

function ownersSection(home, { key, title, person, things: all, shown }, guesses) {
  const name = person ? h("a", { href: addressOf(person) }, picture(person, "small"), h("bdi", null, title)) : title;
  return h("section.owner", { "data-key": key }, h("h2", null, name, " ", h("small", null, counted(all.length, "thing"))), cards(home, shown, guesses));
}

function firstSteps(home) {
  const step = (title, say, href, action) =>
    h("li.panel", null, h("h2", null, title), h("p", null, say), h("a.button", { href }, action));
  return [
    h("p", null, "I don't know any of your things yet. Three steps get me started."),
    h("ol.steps", null,
      step("Tell me who lives here", home.people.length ? `I know ${home.people.length} so far.` : "A name and two or three photos each.", "#/add", "Add a person"),
      step("Let me watch", "I learn whose a thing is by seeing who uses it. You can also show me things.", "#/camera", "See the camera"),
      step("Answer my questions", "When I am not sure, I ask. You can undo every answer.", "#/checks", "See the questions"),
    ),
  ];
}
