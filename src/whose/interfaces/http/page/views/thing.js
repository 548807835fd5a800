// One thing: whose it is and why, who used it, and the ways to correct that.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { cards, certainty, guessesFor, odds, whereabouts } from "../parts/cards.js";
import { askName, askSameAs, askSplit, askToForget, askWhose, correctionButtons } from "../parts/corrections.js";
import { cycles } from "../parts/cycles.js";
import { backTo, nudge, section } from "../parts/frame.js";
import { portraits } from "../parts/pictures.js";
import { empty, failed, loaded, loading, showMore } from "../parts/states.js";
import { chart, handoverList, turnList } from "../parts/timeline.js";
import { reading } from "../readings.js";
import { mayWrite } from "../service.js";
import { capitalised } from "../words.js";
import { addPhotosOf } from "./add.js";

const AT_FIRST = 5;
const AT_A_TIME = 25;

const state = remembered({ of: null, shown: AT_FIRST });

export function thing(home, id) {
  const story = reading("internal/story", { item: id });
  const it = home.byId.item.get(id);
  if (!it) return elsewhere(id, story);
  const turns = story.value?.turns ?? [];
  const check = home.checks.find((each) => ["dispute", "sameness"].includes(each.about) && each.subject === id);
  return [
    backTo("things", "All things"),
    h("header.subject", null,
      portraits(it),
      h("div.lines", null,
        it.category !== it.name.toLowerCase() && h("p.quiet", null, capitalised(it.category)),
        h("h1", null, h("bdi", null, it.name)),
        h("p.row.verdict", null, h("strong", null, home.whose(it)), certainty(it)),
        whereabouts(home, it),
      ),
      mayWrite() && correctionButtons(
        ["Whose is it?", () => askWhose(home, it), "primary"],
        ["Rename", () => askName(it)],
        ["Add photos", () => addPhotosOf(it)],
        home.things.length > 1 && ["Same as…", () => askSameAs(home, it)],
        turns.length > 1 && ["Split in two", () => askSplit(home, it, turns)],
        ["Forget", () => askToForget(it), "wary"],
      ),
    ),
    check && nudge("checks", check.say),
    loaded(story, (value) => told(home, it, value)),
  ];
}

function told(home, it, story) {
  const { reason, turns, handovers, look_alikes: alike } = story;
  const shown = state.of === it.id ? state.shown : AT_FIRST;
  const guessed = guessesFor([it])?.get(it.id);
  return [
    h("div.pair", null,
      section("Why I think so", h("p", null, reason)),
      guessed && section("Where it may be now", odds(guessed), h("small", null, "A guess, from where it usually goes.")),
    ),
    alike.length > 0 && section("It looks like", cards(home, alike.flatMap((id) => home.byId.item.get(id) ?? []))),
    section("Who used it",
      turns.length ? chart(home, story) : h("p.quiet", null, "I have not seen anybody with it yet. If you know whose it is, tell me."),
      handoverList(home, handovers),
      turnList(home, it, turns.slice(0, shown)),
      showMore(shown, turns.length, () => Object.assign(state, { of: it.id, shown: shown + AT_A_TIME })),
    ),
    turns.length > 0 && section("Counted another way", loaded(reading("internal/item_cycles", { item: it.id }), (value) => cycles(home, value), "Counting…")),
  ];
}

/** It was joined with another, or forgotten. */
function elsewhere(id, { value, error }) {
  if (value && !error && value.item !== id) location.replace(addressOf({ kind: "item", id: value.item }));
  if (!error) return loading();
  if (error.status !== 400) return failed(error);
  return empty({ title: "I don't know this thing", say: "It may have been forgotten.", level: "h1" }, h("a.button", { href: "#/things" }, "See all things"));
}
