// What the robot was told lately, and undoing it.

import { h } from "../dom.js";
import { heading } from "../parts/frame.js";
import { empty, loaded } from "../parts/states.js";
import { acting, undo } from "../parts/toast.js";
import { reading } from "../readings.js";
import { mayWrite } from "../service.js";
import { ago } from "../words.js";

export function changes() {
  return [heading("Changes", "What I was told, newest first. Undoing it is as if it had never been said."), loaded(reading("internal/deeds"), list)];
}

function list(deeds) {
  if (!deeds.length) {
    return empty({ title: "No changes yet", say: "When you correct me, it is listed here.", sign: "changes" }, h("a.button", { href: "#/checks" }, "See my questions"));
  }
  return h("ul.list.panel", null,
    deeds.map((deed) =>
      h("li", { "data-key": `${deed.kind} ${deed.number}` },
        h("span.grows", null, deed.say, h("small", null, ago(deed.time))),
        mayWrite() && h("button.button", { onclick: acting(() => undo(deed)), "aria-label": `Undo: ${deed.say}` }, "Undo"),
      ),
    ),
  );
}
