// The ownership matrix, as a heat map.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { searchBox } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { picture } from "../parts/pictures.js";
import { empty, loaded, showMore } from "../parts/states.js";
import { reading } from "../readings.js";
import { counted } from "../words.js";

const AT_A_TIME = 50;
const SHADES = 5;

const state = remembered({ search: "", shown: AT_A_TIME });

export function matrix(home) {
  const oninput = (event) => Object.assign(state, { search: event.target.value, shown: AT_A_TIME });
  const title = heading("Who uses what", "Each person's share of the times that a thing was used lately.",
    home.things.length > 0 && searchBox("Find a thing, person or place", { value: state.search, oninput }),
  );
  const all = home.byOwner(home.search(state.search)).flatMap((section) => section.things);
  if (!all.length) {
    const say = state.search ? "Try a kind of thing, a name or a room." : "This fills in as I see people use their things.";
    return [title, empty({ title: "Nothing to show", say, sign: "matrix" })];
  }
  const things = all.slice(0, state.shown);
  const turns = reading("internal/matrix", { items: things.map((thing) => thing.id) }, { key: "", shape: asMaps });
  return [
    title,
    h("p.legend", null,
      h("span", null, "Seldom", Array.from({ length: SHADES }, (_, shade) => h("i.heat", { class: `shade-${shade + 1}` })), "Always"),
      h("span", null, h("i.heat.owns.shade-2", null), "Whose I think it is"),
    ),
    loaded(turns, (rows) => table(home, things.filter((thing) => rows.has(thing.id)), rows)),
    showMore(state.shown, all.length, () => (state.shown += AT_A_TIME)),
  ];
}

function asMaps(rows) {
  return new Map(Object.entries(rows).map(([item, counts]) => [item, new Map(Object.entries(counts))]));
}

function table(home, things, rows) {
  const present = new Set(things.flatMap((thing) => [...rows.get(thing.id).keys(), ...thing.owners]));
  const people = home.people.filter((person) => present.has(person.id));
  const link = (subject, size) => h("a", { href: addressOf(subject) }, picture(subject, size), h("bdi", null, subject.name));
  const row = (thing) => {
    const counts = rows.get(thing.id);
    const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
    return h("tr", { "data-key": thing.id },
      h("th", { scope: "row" }, link(thing, "tiny")),
      people.map(({ id }) => cell(counts.get(id) ?? 0, total, thing.owners.includes(id))),
    );
  };
  return h("div.scrolls.panel", { tabindex: 0, role: "region", "aria-label": "Who uses what" },
    h("table.matrix", null,
      h("thead", null, h("tr", null, h("th", { scope: "col" }, h("span.unseen", null, "Thing")), people.map((person) => h("th", { scope: "col" }, link(person, "small"))))),
      h("tbody", null, things.map(row)),
    ),
  );
}

function cell(count, total, owns) {
  const share = count && count / total;
  return h("td.heat", { class: `shade-${Math.ceil(share * SHADES)}${owns ? " owns" : ""}`, title: counted(count, "time") },
    count > 0 && `${Math.max(1, Math.round(100 * share))}%`,
    owns && h("span.unseen", null, ", owner"),
  );
}
