// The questions that the robot has for the family.

import { h } from "../dom.js";
import { addressOf } from "../home.js";
import { askWhose, giveName, sayWhose } from "../parts/corrections.js";
import { textField } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { chip, picture } from "../parts/pictures.js";
import { empty } from "../parts/states.js";
import { acting, correct } from "../parts/toast.js";
import { mayWrite } from "../service.js";

const MOST_PEOPLE_OFFERED = 6;
const ANSWERS = { name: whoItIs, sameness: sameOrNot, owner: whoseItIs, dispute: whoseItIs };

export function checks(home) {
  if (!home.checks.length) {
    const say = "When I meet somebody new, or am not sure whose something is, I will ask here.";
    return [heading("To check"), empty({ title: "Nothing to check", say, sign: "checks" }, h("a.button", { href: "#/things" }, "See who owns what"))];
  }
  return [
    heading("To check", "The answers that help me most come first. You can undo each."),
    h("ol.checks", null, home.checks.map((check) => card(home, check))),
  ];
}

function card(home, check) {
  const subject = check.about === "name" ? home.person(check.subject) : home.thing(check.subject);
  const shown = check.about === "sameness" ? [home.thing(check.others[0]), subject] : [subject];
  return h("li.check.panel", { "data-key": `${check.about} ${check.subject} ${check.others}` },
    h("div.shown", null, shown.map((each) => h("a", { href: addressOf(each) }, picture(each, "large"), h("bdi", null, each.name)))),
    h("div.lines", null, h("h2", { "data-takes-focus": true, tabindex: -1 }, check.say), h("p.quiet", null, check.why)),
    mayWrite() && h("div.row.answers", null,
      ANSWERS[check.about](home, check, subject),
      answer("Skip", () => passOver(check, "skipped"), "slight"),
    ),
  );
}

function whoItIs(home, _, person) {
  const onsubmit = acting((event) => giveName(person, new FormData(event.target).get("name")));
  return [
    h("form.inline", { onsubmit }, textField("Their name", { name: "name" }), h("button.button.primary", null, "Save")),
    named(home).map((each) => answer(chip(each, `It's ${each.name}`), () => correct("merge", { kind: "person", name: person.id, into: each.id }), "chip")),
    answer("Just a visitor", () => correct("mark", { person: person.id, role: "visitor" })),
  ];
}

function sameOrNot(_, check) {
  return [
    answer("The same one", () => correct("merge", { kind: "item", name: check.subject, into: check.others[0] })),
    answer("Two different ones", () => passOver(check, "different")),
  ];
}

function whoseItIs(home, check, thing) {
  const likely = check.others.length ? check.others : named(home).map((each) => each.id);
  return [
    likely.map((id) => answer(chip(home.person(id), home.whose({ owners: [id] })), () => sayWhose(thing, [id]), "chip")),
    answer("Everyone's", () => sayWhose(thing, [])),
    answer("Somebody else's…", () => askWhose(home, thing)),
  ];
}

function named(home) {
  return home.people.filter((each) => each.is_named).slice(0, MOST_PEOPLE_OFFERED);
}

function passOver({ about, subject, others }, gist) {
  return correct("internal/pass_over", { gist, about, subject, other: about === "sameness" ? others[0] : null });
}

function answer(label, work, kind) {
  const act = acting(work);
  // The second click of a double one would land on the next question.
  return h("button.button", { class: kind, onclick: (event) => event.detail > 1 || act(event) }, label);
}
