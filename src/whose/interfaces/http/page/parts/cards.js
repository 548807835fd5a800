// A thing at a glance: its picture, where it is, and how sure the robot is whose it is.

import { h } from "../dom.js";
import { addressOf } from "../home.js";
import { ago, capitalised, percent } from "../words.js";
import { icon } from "./icons.js";
import { picture } from "./pictures.js";

const CERTAINTIES = { told: "I was told", sure: "Sure", likely: "Fairly sure", unsure: "Not sure", disputed: "In doubt", unknown: "No idea yet" };
const MEASURED = ["sure", "likely", "unsure"];

export function cards(home, things) {
  return h("ul.cards", null,
    things.map((thing) =>
      h("li", { "data-key": thing.id },
        h("a.card", { href: addressOf(thing) },
          picture(thing, "cover"),
          h("div.lines", null,
            h("strong", null, h("bdi", null, thing.name)),
            thing.shared && h("span.quiet", { "data-key": "whose" }, home.whose(thing)),
            whereabouts(home, thing),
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
  const when = where.time && `Seen ${ago(where.time)}`;
  return h("span.where", null, icon("place"), h("span", null, place || "Place not known", when && h("small", null, when)));
}
