// Pictures need the token, so they are fetched here and not by the browser.

import { h } from "../dom.js";
import { redraw } from "../drawing.js";
import { whenReset } from "../live.js";
import { mayWrite, request } from "../service.js";

const MOST_HELD = 3000;
const UNTIL_THE_NEXT_TRY = 10_000;
const DRAWN = "backpack book bottle cup glasses hat headphones keys laptop medicine phone remote shoes tablet teddy-bear umbrella walking-stick watch".split(" ");

const held = new Map();

whenReset(() => [...held.keys()].forEach(release));

/** Of a person or a thing: the best picture that this device may see, or else a drawing. */
export function picture(subject, size, { described = false, shown = visible(subject)[0] } = {}) {
  const url = shown && urlOf(shown);
  const alt = described && url ? `A picture of ${subject.name}` : "";
  return h("img.picture", { class: `${size} ${subject.kind}`, src: url || drawingOf(subject), alt });
}

/** The inside of a `.chip`. */
export function chip(subject, label = subject.name) {
  return [picture(subject, "small"), h("bdi", null, label)];
}

/** All of them, the best one large. */
export function portraits(subject) {
  const others = visible(subject).slice(1, 4).map((shown) => picture(subject, "small", { shown }));
  return h("div.portraits", null, picture(subject, "large", { described: true }), others.length > 0 && h("div.row", null, others));
}

function visible({ pictures }) {
  return pictures.filter((each) => !each.personal || mayWrite());
}

function drawingOf({ kind, category = "" }) {
  const name = category.replace(" ", "-");
  return `page/drawings/${DRAWN.includes(name) ? name : kind}.svg`;
}

function urlOf({ number, personal }) {
  if (!held.has(number)) {
    if (held.size >= MOST_HELD) release(held.keys().next().value);
    const entry = {};
    held.set(number, entry);
    request(`internal/${personal ? "personal_picture" : "picture"}`, { method: "POST", body: JSON.stringify({ number }) })
      .then((response) => response.blob())
      .then((blob) => (entry.url = URL.createObjectURL(blob)))
      .then(redraw, () => setTimeout(release, UNTIL_THE_NEXT_TRY, number));
  }
  return held.get(number).url;
}

function release(number) {
  URL.revokeObjectURL(held.get(number)?.url);
  held.delete(number);
}
