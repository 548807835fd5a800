// Which view an address stands for, and drawing it.

import { h, patch } from "./dom.js";
import { drawWith, redraw } from "./drawing.js";
import { readHome } from "./home.js";
import { closeDialog, drawDialog } from "./parts/dialog.js";
import { frame } from "./parts/frame.js";
import { empty, loaded } from "./parts/states.js";
import { drawToast } from "./parts/toast.js";
import { dropUnused } from "./readings.js";
import { session } from "./service.js";
import { add } from "./views/add.js";
import { camera } from "./views/camera.js";
import { changes } from "./views/changes.js";
import { checks } from "./views/checks.js";
import { queries } from "./views/console.js";
import { matrix } from "./views/matrix.js";
import { more } from "./views/more.js";
import { people, person } from "./views/people.js";
import { settings } from "./views/settings.js";
import { signIn, signInByLink } from "./views/sign-in.js";
import { talk } from "./views/talk.js";
import { thing } from "./views/thing.js";
import { things } from "./views/things.js";

const VIEWS = new Map(
  Object.entries({ things, thing, people, person, checks, add, talk, camera, matrix, changes, console: queries, settings, more }),
);

let shownAddress = location.hash;

function lost() {
  return empty({ title: "There is no such page", level: "h1" }, h("a.button", { href: "#/" }, "See who owns what"));
}

function page() {
  const [, name, id = ""] = location.hash.split("/");
  const home = readHome();
  const view = (known) => (VIEWS.get(name || "things") ?? lost)(known, decoded(id));
  return frame(name || "things", home.value, h("div.view", { "data-key": location.hash }, loaded(home, view)));
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function draw() {
  const focused = document.activeElement;
  patch(document.getElementById("app"), session.access ? page() : [signIn()]);
  drawDialog();
  drawToast();
  dropUnused();
  const heading = document.querySelector("h1");
  document.title = heading ? `${heading.textContent} · whose` : "whose";
  const hasMoved = shownAddress !== location.hash;
  if (hasMoved) scrollTo(0, 0);
  shownAddress = location.hash;
  // Or whoever uses a keyboard would have to start from the top.
  if (hasMoved || (focused !== document.body && document.activeElement === document.body)) {
    const next = (!hasMoved && document.querySelector("[data-takes-focus]")) || heading || document.querySelector("main");
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }
}

addEventListener("hashchange", () => {
  closeDialog();
  if (location.hash.startsWith("#code=")) location.reload();
  redraw();
});
signInByLink();
drawWith(draw);
