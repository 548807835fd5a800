// A thing at a glance: its picture, where it is, and how sure the robot is whose it is.

import { h } from "../dom.js";
import { addressOf } from "../home.js";
import { reading } from "../readings.js";
import { ago, capitalised, percent } from "../words.js";
import { icon } from "./icons.js";
import { picture } from "./pictures.js";

const CERTAINTIES = { told: "I was told", sure: "Sure", likely: "Fairly sure", unsure: "Not sure", disputed: "In doubt", unknown: "No idea yet" };
const MEASURED = ["sure", "likely", "unsure"];
const LEAST_ODDS = 0.005;

/** By id, where the things of a view may be by now. That is an extra, so it has no failed state. */
export function guessesFor(things) {
  const shape = (found) => new Map(Object.entries(found));
  return reading("internal/guesses", { items: things.map((thing) => thing.id) }, { key: "", shape }).value;
}

export function cards(home, things, guesses) {
  return h("ul.cards", null,
    things.map((thing) =>
      h("li", { "data-key": thing.id },
        h("a.card", { href: addressOf(thing) },
          picture(thing, "cover"),
          h("div.lines", null,
            h("strong", null, h("bdi", null, thing.name)),
            thing.shared && h("span.quiet", { "data-key": "whose" }, home.whose(thing)),
            whereabouts(home, thing),
            guesses?.get(thing.id)?.has_moved && h("em.guess", null, `Now maybe in ${guesses.get(thing.id).places[0].place}`),
            certainty(thing),
          ),
        ),
      ),
    ),
  );
}

export function certainty({ certainty: level, weight }) {
  return h("span.certainty", { class: level }, CERTAINTIES[level], MEASURED.includes(level) && ` · ${percent(weight)}`);
}

export function whereabouts(home, { where }) {
  const place = where.holder ? `With ${home.person(where.holder).name}` : where.place && capitalised(where.place.replace(/^the /, ""));
  return h("span.where", null, icon("place"), h("span", null, place || "Place not known", where.time && h("span.quiet", null, ` · ${ago(where.time)}`)));
}

export function odds({ places }) {
  return h("ul.odds", null,
    places.filter(({ probability }) => probability >= LEAST_ODDS).map(({ place, probability }) =>
      h("li", null, h("span", null, capitalised(place)), h("i", { style: { "--share": probability } }), h("span", null, percent(probability))),
    ),
  );
}
