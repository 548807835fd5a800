// Privacy, pictures, and which devices are signed in.

import { h } from "../dom.js";
import { openDialog } from "../parts/dialog.js";
import { heading, section } from "../parts/frame.js";
import { acting, announce, write } from "../parts/toast.js";
import { mayWrite } from "../service.js";
import { devices } from "./devices.js";

export function settings(home) {
  return [
    heading("Settings"),
    devices(),
    section("Pictures",
      h("p", null,
        home.keeps_pictures
          ? "I keep a few small pictures of each person and thing, so that you can see whom and what I mean. They stay in this home."
          : "I keep no pictures. I can still recognise people and things.",
      ),
      mayWrite() && h("div.row", null,
        home.keeps_pictures
          ? h("button.button.wary", { onclick: askToErasePictures }, "Keep no pictures")
          : h("button.button", { onclick: acting(() => keepPictures(true)) }, "Keep pictures"),
      ),
    ),
    section("Privacy",
      home.privacy.rules.length ? h("ul.list", null, home.privacy.rules.map(rule)) : h("p", null, home.privacy.say),
      h("p.quiet", null, "You can pause me under ", h("a", { href: "#/camera" }, "Camera"), ", or tell me “never watch the bedroom” under ", h("a", { href: "#/talk" }, "Talk"), "."),
    ),
  ];
}

/** An opt-out is somebody's own, so it is not ended from a page that the whole family has. */
function rule({ number, kind, say }) {
  return h("li", { "data-key": number },
    h("span.grows", null, say),
    mayWrite() && kind !== "opt-out" && h("button.button", { onclick: () => askToLift(number, say), "aria-label": `End this rule: ${say}` }, "End"),
  );
}

function askToLift(number, say) {
  openDialog({
    title: "End this rule?",
    fields: () => [h("p", null, h("strong", null, say)), h("p", null, "Without it, the cameras may watch again.")],
    action: "End it",
    submit: () => write("lift", { number }),
  });
}

async function keepPictures(wanted) {
  await write("internal/set_keep_pictures", { wanted });
  announce(wanted ? "I will keep pictures from now on." : "The pictures are erased.");
}

function askToErasePictures() {
  openDialog({
    title: "Keep no pictures?",
    fields: () => h("p", null, "I will erase the pictures that I have, and take no new ones. Those that are erased do not come back."),
    action: "Erase them",
    isDangerous: true,
    submit: () => keepPictures(false),
  });
}
