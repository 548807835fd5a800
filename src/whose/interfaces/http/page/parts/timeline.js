// Who had a thing when: as a chart with a lane for each person, and as a list.

import { h } from "../dom.js";
import { grouped } from "../grouping.js";
import { mayWrite } from "../service.js";
import { counted, day, moment } from "../words.js";
import { askWhoItWas } from "./corrections.js";
import { picture } from "./pictures.js";

const MOST_LANES = 6;
const HOUR = 3_600_000;
const TAKEN_FOR = {
  "own use": "As an owner would",
  borrowing: "Borrowed",
  tidying: "Tidied away",
  "odd day": "On an unusual day",
  helping: "Helping or visiting",
  overruled: "No longer counts",
};

const isOdd = (turn) => turn.taken_for !== "own use";

export function chart(home, { turns, handovers }) {
  const times = turns.map((turn) => Date.parse(turn.start));
  const changes = handovers.map((each) => Date.parse(each.time)).filter((time) => time > Math.min(...times));
  const [first, last] = [Math.min(...times) - HOUR, Math.max(...times, ...changes) + HOUR];
  const at = (time) => ({ "--at": `${(100 * (time - first)) / (last - first)}%` });
  const lanes = grouped(turns, (turn) => turn.person);
  const shown = [...lanes].sort(([, some], [, others]) => others.length - some.length).slice(0, MOST_LANES);
  const summary = shown.map(([id, its]) => `${home.person(id).name} ${counted(its.length, "time")}`).join(", ");
  const mark = (turn) =>
    h("i.mark", { class: isOdd(turn) && "other", style: at(Date.parse(turn.start)), title: `${moment(turn.start)}: ${TAKEN_FOR[turn.taken_for]}` });
  return [
    h("div.timeline", { role: "img", "aria-label": `From ${day(first)} to ${day(last)}: ${summary}` },
      shown.map(([id, its]) => [
        h("span.who", null, picture(home.person(id), "tiny"), h("bdi", null, home.person(id).name)),
        h("div.lane", null, its.map(mark), changes.map((time) => h("i.handover", { style: at(time) }))),
      ]),
      h("div.axis", null, [first, (first + last) / 2, last].map((time) => h("span", null, last - first > 48 * HOUR ? day(time) : moment(time)))),
    ),
    h("p.legend", null,
      h("span", null, h("i.mark", null), TAKEN_FOR["own use"]),
      turns.some(isOdd) && h("span", null, h("i.mark.other", null), "Borrowed, tidied or not counted"),
      changes.length > 0 && h("span", null, h("i.handover", null), "Changed hands"),
    ),
  ];
}

export function handoverList(home, handovers) {
  const say = ({ time, owners, giver, told }) =>
    told
      ? `I was told that from ${day(time)} it is ${owners.length ? home.whose({ owners }) : "everyone's"}.`
      : `It changed hands around ${day(time)}, from ${home.person(giver).name} to ${home.person(owners[0]).name}.`;
  return handovers.length > 0 && h("ul.handovers", null, handovers.map((each) => h("li", null, say(each))));
}

export function turnList(home, thing, turns) {
  return h("ul.list", null,
    turns.map((turn) => {
      const person = home.person(turn.person);
      const details = [moment(turn.start), turn.place, isOdd(turn) && TAKEN_FOR[turn.taken_for]];
      const notThem = { onclick: () => askWhoItWas(home, thing, turn), "aria-label": `Not ${person.name}, on ${moment(turn.start)}` };
      return h("li", { "data-key": `${turn.person} ${turn.start}` },
        picture(person, "small"),
        h("span.grows", null,
          h("bdi", null, person.name),
          turn.relation === "wears" ? " wore it" : " had it",
          h("small", null, details.filter(Boolean).join(" · ")),
        ),
        mayWrite() && h("button.button.slight", notThem, `Not ${person.name}`),
      );
    }),
  );
}
