// Chatting with the robot.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { whenReset } from "../live.js";
import { boundTo, dropDown } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { picture } from "../parts/pictures.js";
import { complaint, empty, loading } from "../parts/states.js";
import { write } from "../parts/toast.js";
import { mayWrite } from "../service.js";

const MOST_KEPT = 100;
const MOST_SHOWN = 6;

const state = remembered({ speaker: "", text: "", exchanges: [], error: null });

whenReset(() => (state.exchanges = []));

export function talk(home) {
  const speakers = home.people.filter((each) => each.is_named).map(({ id, name }) => [id, name]);
  if (state.speaker && !home.byId.person.has(state.speaker)) state.speaker = "";
  const onsubmit = (event) => {
    event.preventDefault();
    say(home, state.text);
  };
  const about = mayWrite() ? "Ask me something, or give me a job." : "Ask me something. From this device I only say what I would do.";
  return [
    heading("Talk", about, dropDown("Who is speaking", [["", "A guest"], ...speakers], boundTo(state, "speaker"))),
    h("div.chat", { role: "log", "aria-label": "The conversation" }, state.exchanges.map((each, position) => exchange(home, each, position))),
    !state.exchanges.length && empty({ title: "What can I do for you?", say: "Choose who is speaking, so that I know what “my” means. Then try:", sign: "talk" },
      h("div.row.centred", null, examples(home).map((text) => h("button.button", { onclick: () => say(home, text) }, text))),
    ),
    complaint(state.error),
    h("form.inline.composer", { onsubmit },
      h("input", { type: "text", required: true, autocomplete: "off", enterkeyhint: "send", "aria-label": "Your message", placeholder: "Say something", ...boundTo(state, "text") }),
      h("button.button.primary", null, "Send"),
    ),
  ];
}

function examples(home) {
  const owned = home.things.filter((each) => each.owners.length === 1 && each.category !== "item");
  const thing = owned.find((each) => each.category === "cup") ?? owned[0];
  if (!thing) return ["Are you watching?"];
  const [owner, kind] = [home.person(thing.owners[0]).name, thing.category];
  return [`Where is ${owner}'s ${kind}?`, `What does ${owner} own?`, `Bring me my ${kind}`];
}

function exchange(home, { text, reply }, position) {
  const named = reply ? [...reply.goals.map((goal) => goal.item), ...reply.answer, ...reply.options] : [];
  const shown = home.things.filter((thing) => named.includes(thing.name)).slice(0, MOST_SHOWN);
  const isOpen = reply?.status === "clarify" && position === state.exchanges.length - 1 && mayWrite();
  const chip = (thing) => [picture(thing, "small"), h("bdi", null, thing.name)];
  return [
    h("p.said", null, h("span.unseen", null, "You: "), text),
    !reply ? loading("Thinking…") : h("div.replied", null,
      h("p", null, h("span.unseen", null, "The robot: "), reply.say),
      shown.length > 0 && h("div.row", null,
        shown.map((thing) => isOpen ? h("button.button.chip", { onclick: () => say(home, thing.name) }, chip(thing)) : h("span.chip", null, chip(thing))),
      ),
    ),
  ];
}

async function say(home, text) {
  const exchange = { text };
  Object.assign(state, { text: "", error: null, exchanges: [...state.exchanges.slice(-MOST_KEPT), exchange] });
  try {
    const speaker = state.speaker ? home.person(state.speaker).name : null;
    exchange.reply = await write(mayWrite() ? "ask" : "preview", { text, speaker });
  } catch (error) {
    Object.assign(state, { text, error, exchanges: state.exchanges.filter((each) => each !== exchange) });
  }
  requestAnimationFrame(() => document.querySelector(".chat") && scrollTo(0, document.body.scrollHeight));
}
