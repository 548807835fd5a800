// The dialogs by which the family puts the robot right.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { moment, searchFor } from "../words.js";
import { openDialog } from "./dialog.js";
import { boundTo, choice, choices, searchBox, textField } from "./fields.js";
import { announce, correct, write } from "./toast.js";

const MOST_OFFERED = 8;

export function askWhose(home, thing) {
  const people = () => home.people.map((person) =>
    choice(person, { type: "checkbox", name: "owner", defaultChecked: thing.owners.includes(person.id) }),
  );
  openDialog({
    title: `Who owns ${thing.name}?`,
    fields: () => choices("Tick one, or several who share it. With nobody ticked, it is everyone's.", people()),
    action: "Save",
    submit: (form) => sayWhose(thing, form.getAll("owner")),
  });
}

export function sayWhose(thing, owners) {
  return correct("state", { item: thing.id, ...(owners.length ? { owner: owners } : { shared: true }) });
}

export function askName(subject) {
  const isStranger = subject.is_named === false;
  openDialog({
    title: isStranger ? `Who is ${subject.name}?` : `Rename ${subject.name}`,
    fields: () => textField(isStranger ? "Their name" : "New name", { name: "name", defaultValue: isStranger ? "" : subject.name }),
    action: isStranger ? "Save" : "Rename",
    submit: async (form) => {
      if (form.get("name").trim() === subject.name) return;
      const { kind } = await giveName(subject, form.get("name"));
      // They have turned out to be somebody whom the robot knows.
      if (kind === "statement") location.replace("#/people");
    },
  });
}

export function giveName({ kind, id }, name) {
  return correct("internal/give_name", { kind, old: id, new: name });
}

export function askSameAs(home, subject) {
  const { kind, id, name } = subject;
  const state = remembered({ search: "" });
  const others = (kind === "item" ? home.things : home.people).filter((each) => each.id !== id);
  others.sort((one, other) => (other.category === subject.category) - (one.category === subject.category));
  const offered = () => {
    const matches = searchFor(state.search);
    const found = others.filter((each) => matches(each.name, each.category)).slice(0, MOST_OFFERED);
    const options = found.map((each) => choice(each, { name: "into", required: true }, kind === "item" && home.whose(each)));
    return options.length ? options : h("p.quiet", null, "There is no other by that name.");
  };
  openDialog({
    title: `Join ${name} with…`,
    fields: () => [
      others.length > MOST_OFFERED && searchBox("Search by name", boundTo(state, "search")),
      choices("The two become one, under the name that you choose here.", offered()),
    ],
    action: "Join them",
    submit: async (form) => {
      if (!form.has("into")) throw new Error("Choose which one it is.");
      await correct("merge", { kind, name: id, into: form.get("into") });
      location.replace(addressOf({ kind, id: form.get("into") }));
    },
  });
}

export function askSplit(home, thing, turns) {
  const users = [...new Set(turns.map((turn) => turn.person))].map((id) => home.person(id));
  const state = remembered({ isByDay: false });
  const option = (subject, label, isByDay) =>
    choice({ ...subject, name: label }, { name: "person", required: true, onchange: () => (state.isByDay = isByDay) });
  openDialog({
    title: `Split ${thing.name} in two`,
    fields: () => [
      choices("Which is the other one?",
        users.map((person) => option(person, `The one that ${person.name} uses`, false)),
        option({ id: "" }, "The one seen since a certain day", true),
      ),
      state.isByDay && textField("First day", { type: "date", name: "since" }),
      textField("A name for the other one", { name: "new" }),
    ],
    action: "Split",
    submit: (form) =>
      correct("split", { item: thing.id, new: form.get("new"), person: form.get("person") || null, since: form.get("since") }),
  });
}

export function askWhoItWas(home, thing, turn) {
  const person = home.person(turn.person);
  const others = home.people.filter((each) => each.id !== person.id);
  openDialog({
    title: `That was not ${person.name}`,
    fields: () =>
      choices(`Who had ${thing.name} on ${moment(turn.start)}?`,
        choice({ id: "", name: "I don't know: leave it out" }, { name: "who", defaultChecked: true }),
        others.map((each) => choice(each, { name: "who" })),
      ),
    action: "Save",
    submit: (form) => {
      const sightings = { person: person.id, item: thing.id, since: turn.start, until: turn.end };
      return form.get("who") ? correct("reassign", { ...sightings, to_person: form.get("who") }) : correct("withdraw", sightings);
    },
  });
}

export function askToForget({ kind, id, name }) {
  const what = kind === "person" ? "their face, their pictures and all that I saw them do. Their things stay" : "its pictures and all that I saw of it";
  openDialog({
    title: `Forget ${name} for good?`,
    fields: () => [h("p", null, `I will erase ${what}.`), h("p", null, h("strong", null, "This cannot be undone."))],
    action: "Forget for good",
    isDangerous: true,
    submit: async () => {
      await write("forget", { kind, name: id });
      location.replace(kind === "person" ? "#/people" : "#/things");
      announce("Forgotten, and erased from the robot.");
    },
  });
}

/** For a page's header. */
export function correctionButtons(...buttons) {
  return h("div.row", null,
    buttons.filter(Boolean).map(([label, onclick, kind]) => h("button.button", { class: kind, onclick, "data-key": label }, label)),
  );
}
