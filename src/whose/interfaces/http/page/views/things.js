// Who owns what.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { cards, guessesFor } from "../parts/cards.js";
import { searchBox } from "../parts/fields.js";
import { heading, nudge } from "../parts/frame.js";
import { picture } from "../parts/pictures.js";
import { empty, showMore } from "../parts/states.js";
import { counted } from "../words.js";
import { welcome } from "./welcome.js";

const AT_A_TIME = 60;

const state = remembered({ search: "", shown: AT_A_TIME });

export function things(home) {
  if (!home.things.length) return welcome(home);
  const found = home.search(state.search);
  const sections = firstOf(home.byOwner(found), state.shown);
  const guesses = guessesFor(sections.flatMap((each) => each.shown));
  const search = (text) => Object.assign(state, { search: text, shown: AT_A_TIME });
  return [
    heading(
      "Who owns what",
      h("span", { role: "status" }, state.search ? `${counted(found.length, "thing")} found` : `${counted(found.length, "thing")} that I know of`),
      searchBox("Find a thing, person or place", { value: state.search, oninput: (event) => search(event.target.value) }),
    ),
    !home.privacy.watching && nudge("camera", home.privacy.say, "warm"),
    !state.search && home.checks.length > 0 && nudge("checks", `I have ${counted(home.checks.length, "question")} for you.`),
    sections.map((each) => ownersSection(home, each, guesses)),
    !found.length && empty({ title: "Nothing matches", say: "Try a kind of thing, a name or a room." },
      h("button.button", { onclick: () => search("") }, "Show everything"),
    ),
    showMore(state.shown, found.length, () => (state.shown += AT_A_TIME)),
  ];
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
