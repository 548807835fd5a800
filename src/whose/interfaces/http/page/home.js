// The overview of the home, which every view is given.

import { reading } from "./readings.js";
import { listing, searchFor } from "./words.js";

class Home {
  constructor(overview) {
    Object.assign(this, overview);
    this.byId = {
      person: new Map(this.people.map((each) => [each.id, Object.assign(each, { kind: "person" })])),
      item: new Map(this.things.map((each) => [each.id, Object.assign(each, { kind: "item" })])),
    };
  }

  /** Another reading may be newer than this one, so there is always something to show. */
  person(id) {
    return this.byId.person.get(id) ?? { kind: "person", id, name: id, pictures: [] };
  }

  thing(id) {
    return this.byId.item.get(id) ?? { kind: "item", id, name: id, category: "item", pictures: [] };
  }

  /** The thing or person that a reply calls so, if any. */
  named(name) {
    this.byName ??= new Map([...this.people, ...this.things].map((each) => [each.name.toLowerCase(), each]));
    return this.byName.get(name?.toLowerCase());
  }

  search(words) {
    const matches = searchFor(words);
    return words ? this.things.filter((each) => matches(each.name, each.category, each.where.place, this.whose(each))) : this.things;
  }

  /** "Ann's", "Ann and Bob's" or "Everyone's". */
  whose({ owners, shared = true }) {
    if (!owners.length) return shared ? "Everyone's" : "Owner not known";
    return `${listing(owners.map((id) => this.person(id).name))}'s`;
  }

  /** In sections, each of one owner's things. */
  byOwner(things) {
    const sections = new Map(this.people.map((person) => [`of ${person.id}`, { title: `${person.name}'s`, person }]));
    sections.set("shared", { title: "Shared" }).set("unknown", { title: "Owner not known" });
    for (const thing of things) {
      const key = thing.shared ? "shared" : thing.owners.length ? `of ${thing.owners[0]}` : "unknown";
      (sections.get(key).things ??= []).push(thing);
    }
    return [...sections].map(([key, section]) => ({ key, ...section })).filter((section) => section.things);
  }
}

export function readHome() {
  return reading("internal/overview", {}, { shape: (overview) => new Home(overview) });
}

export function addressOf({ kind, id }) {
  return `#/${kind === "item" ? "thing" : "person"}/${encodeURIComponent(id)}`;
}
