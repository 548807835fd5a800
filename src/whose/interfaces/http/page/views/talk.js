// Chatting with the robot.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { grouped } from "../grouping.js";
import { addressOf } from "../home.js";
import { whenReset } from "../live.js";
import { boundTo, dropDown } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { chip } from "../parts/pictures.js";
import { complaint, empty, loading } from "../parts/states.js";
import { write } from "../parts/toast.js";
import { mayWrite } from "../service.js";
import { keep, recall } from "../storage.js";
import { capitalised } from "../words.js";

const MOST_KEPT = 100;
const MOST_SHOWN = 6;

const state = remembered({ speaker: recall("speaker"), text: "", exchanges: [], error: null });

whenReset(() => {
  state.exchanges = [];
  keep("speaker", null);
});

export function talk(home) {
  if (state.speaker && !home.byId.person.has(state.speaker)) speakAs("");
  const speakers = [["", "A guest"], ...home.people.filter((each) => each.is_named).map(({ id, name }) => [id, name])];
  const onsubmit = (event) => {
    event.preventDefault();
    say(home, state.text);
  };
  const about = mayWrite() ? "Ask me something, or give me a job." : "Ask me something. From this device I only say what I would do.";
  const advice = state.speaker || speakers.length === 1 ? "Try this:" : "Choose who is speaking, so that I know what “my” means. Or try:";
  return [
    heading("Talk", about, dropDown("Who is speaking", speakers, { value: state.speaker, oninput: (event) => speakAs(event.target.value) })),
    h("div.chat", { role: "log", "aria-label": "The conversation" }, state.exchanges.map((each) => exchange(home, each))),
    !state.exchanges.length && empty({ title: "What can I do for you?", say: advice, sign: "talk" },
      h("div.row.centred", null, examples(home).map((text) => h("button.button", { onclick: () => say(home, text) }, text))),
    ),
    complaint(state.error),
    h("form.inline.composer", { onsubmit, "data-takes-focus": true, tabindex: -1 },
      h("input", { type: "text", required: true, autocomplete: "off", enterkeyhint: "send", "aria-label": "Your message", placeholder: "Say something", ...boundTo(state, "text") }),
      h("button.button.primary", null, "Send"),
    ),
  ];
}

function speakAs(person) {
  state.speaker = person;
  keep("speaker", person);
}

/** Of a thing that is its owner's only one of that kind, so that there is a plain answer. */
function examples(home) {
  const owned = home.things.filter(({ owners, category }) => owners.length === 1 && category !== "item" && home.person(owners[0]).is_named);
  const alone = [...grouped(owned, (each) => `${each.owners} ${each.category}`).values()].filter((kind) => kind.length === 1).flat();
  const mine = alone.filter((each) => each.owners[0] === state.speaker);
  const among = mine.length ? mine : alone;
  const thing = among.find((each) => each.category === "cup") ?? among[0];
  if (!thing) return ["Are you watching?"];
  const owner = home.person(thing.owners[0]).name;
  const it = `${mine.length ? "my" : `${owner}'s`} ${thing.category}`;
  return [`Where is ${it}?`, mine.length ? "What do I own?" : `What does ${owner} own?`, state.speaker ? `Bring me ${it}` : `Find ${it}`];
}

function exchange(home, each) {
  const { speaker, text, reply } = each;
  return [
    h("p.said", null, h("small", null, h("bdi", null, speaker ?? "A guest"), h("span.unseen", null, ": ")), text),
    reply ? replied(home, reply, each === state.exchanges.at(-1)) : loading("Thinking…"),
  ];
}

/** With a button for each answer to a question that is still open, and otherwise a link to all that it names. */
function replied(home, reply, isLast) {
  const option = (name) => {
    const subject = home.named(name);
    return h("button.button", { class: subject && "chip", onclick: () => say(home, name) }, subject ? chip(subject) : capitalised(name));
  };
  const link = (subject) => h("a.chip", { href: addressOf(subject) }, chip(subject));
  const named = new Set([...reply.goals.map((goal) => goal.item), ...reply.answer, ...reply.options].flatMap((name) => home.named(name) ?? []));
  const isOpen = isLast && reply.status === "clarify";
  const isOfOneThing = reply.options.length === 1 && home.named(reply.options[0])?.kind === "item";
  const shown = isOpen && mayWrite() ? (isOfOneThing ? ["yes", "no"] : reply.options).map(option) : [...named].map(link);
  return h("div.replied", null,
    h("p", null, h("span.unseen", null, "The robot: "), reply.say),
    shown.length > 0 && h("div.row", null, shown.slice(0, MOST_SHOWN)),
    isOpen && !mayWrite() && h("small", null, "On this device I take no answers. Choose who is speaking, and say it again in full."),
  );
}

async function say(home, text) {
  const said = { text, speaker: state.speaker ? home.person(state.speaker).name : null };
  Object.assign(state, { text: "", error: null, exchanges: [...state.exchanges.slice(-MOST_KEPT), said] });
  scrollToTheEnd();
  try {
    said.reply = await write(mayWrite() ? "ask" : "preview", said);
  } catch (error) {
    Object.assign(state, { text, error, exchanges: state.exchanges.filter((each) => each !== said) });
  }
  scrollToTheEnd();
}

function scrollToTheEnd() {
  requestAnimationFrame(() => document.querySelector(".chat") && scrollTo(0, document.body.scrollHeight));
}
