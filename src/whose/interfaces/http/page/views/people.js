// Everybody whom the robot knows, and one of them.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { cards, guessesFor } from "../parts/cards.js";
import { askName, askSameAs, askToForget, correctionButtons } from "../parts/corrections.js";
import { dropDown } from "../parts/fields.js";
import { backTo, heading } from "../parts/frame.js";
import { picture, portraits } from "../parts/pictures.js";
import { empty, showMore } from "../parts/states.js";
import { acting, correct } from "../parts/toast.js";
import { mayWrite } from "../service.js";
import { counted } from "../words.js";
import { addLink, addPhotosOf } from "./add.js";

const ROLES = { resident: "Lives here", visitor: "Visitor", carer: "Carer" };
const AT_A_TIME = 60;

const state = remembered({ people: AT_A_TIME, things: AT_A_TIME });

export function people(home) {
  const add = mayWrite() && addLink("person", { isNext: true });
  if (!home.people.length) return [heading("People"), empty({ title: "I know nobody yet", say: "Start with those who live here.", sign: "people" }, add)];
  const card = (each) =>
    h("li", { "data-key": each.id },
      h("a.card", { href: addressOf(each) },
        picture(each, "cover"),
        h("div.lines", null, h("strong", null, h("bdi", null, each.name)), h("span.quiet", null, `${standing(each)} · ${counted(thingsOf(home, each).length, "thing")}`)),
      ),
    );
  return [
    heading("People", null, add),
    h("ul.cards", null, home.people.slice(0, state.people).map(card)),
    showMore(state.people, home.people.length, () => (state.people += AT_A_TIME)),
  ];
}

export function person(home, id) {
  const who = home.byId.person.get(id);
  if (!who) {
    const say = "They may have been forgotten, or have turned out to be somebody else.";
    return empty({ title: "I don't know this person", say, level: "h1" }, h("a.button", { href: "#/people" }, "See everybody"));
  }
  const theirs = thingsOf(home, who);
  const shown = theirs.slice(0, state.things);
  const mark = (event) => correct("mark", { person: id, role: event.target.value });
  return [
    backTo("people", "Everybody"),
    h("header.subject", null,
      portraits(who),
      h("div.lines", null,
        h("h1", null, h("bdi", null, who.name)),
        mayWrite() && who.is_named
          ? dropDown("In this home", Object.entries(ROLES), { value: who.role, onchange: acting(mark) })
          : h("p.quiet", null, standing(who)),
      ),
      mayWrite() && correctionButtons(
        who.is_named ? ["Rename", () => askName(who)] : ["Give them a name", () => askName(who), "primary"],
        who.is_named && ["Add photos", () => addPhotosOf(who)],
        home.people.length > 1 && ["Same as…", () => askSameAs(home, who)],
        ["Forget", () => askToForget(who), "wary"],
      ),
    ),
    h("section.owner", null,
      h("h2", null, "Their things"),
      theirs.length ? cards(home, shown, guessesFor(shown)) : h("p.quiet", null, "None that I know of. Open a thing to tell me that it is theirs."),
    ),
    showMore(state.things, theirs.length, () => (state.things += AT_A_TIME)),
  ];
}

function standing({ is_named: isNamed, role }) {
  return isNamed || role !== "resident" ? ROLES[role] : "Not named yet";
}

function thingsOf(home, { id }) {
  return home.things.filter((thing) => thing.owners.includes(id));
}
