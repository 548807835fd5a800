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

let shownAddress;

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
  const passed = landings().filter((each) => each.compareDocumentPosition(focused) & Node.DOCUMENT_POSITION_FOLLOWING);
  patch(document.getElementById("app"), session.access ? page() : [signIn()]);
  drawDialog();
  drawToast();
  dropUnused();
  const heading = document.querySelector("h1");
  document.title = heading ? `${heading.textContent} · whose` : "whose";
  if (shownAddress !== location.hash) arriveFrom(shownAddress, heading);
  // Or whoever uses a keyboard would have to start from the top.
  else if (focused !== document.body && document.activeElement === document.body) focusOn(landings().slice(0, passed.length || 1).at(-1) ?? heading);
  shownAddress = location.hash;
}

/** Where the focus may go when its element has gone: after an answer, the question that takes that one's place. */
function landings() {
  return [...document.querySelectorAll("[data-takes-focus]")];
}

/** Back in a long list, one goes on at the thing or person that one had opened. */
function arriveFrom(address, heading) {
  const opened = !isOfOne(location.hash) && isOfOne(address) && [...document.querySelectorAll("main a")].find((link) => link.hash === address);
  if (opened) {
    opened.scrollIntoView({ block: "center" });
    opened.focus({ preventScroll: true });
  } else {
    scrollTo(0, 0);
    focusOn(heading);
  }
}

function isOfOne(address) {
  return /^#\/(thing|person)\//.test(address);
}

function focusOn(element) {
  Object.assign(element ?? document.querySelector("main"), { tabIndex: -1 }).focus({ preventScroll: true });
}

addEventListener("hashchange", () => {
  closeDialog();
  if (location.hash.startsWith("#code=")) location.reload();
  redraw();
});
// Or a photo that is dropped beside its place would be opened instead of the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
history.scrollRestoration = "manual";
signInByLink();
shownAddress = location.hash;
drawWith(draw);
