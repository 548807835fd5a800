// Privacy, pictures, and which devices are signed in.

import { h } from "../dom.js";
import { openDialog } from "../parts/dialog.js";
import { heading, section } from "../parts/frame.js";
import { acting, announce, write } from "../parts/toast.js";
import { call, mayWrite, session } from "../service.js";
import { signOut } from "./sign-in.js";

const QUIET_SQUARES = 4;
const PIXELS_A_SQUARE = 6;

export function settings(home) {
  const { name } = session.access;
  return [
    heading("Settings"),
    section("Devices",
      h("p", null, name ? `This device is signed in as ${name}, until that is revoked.` : "This device may have to sign in again when the robot restarts."),
      !name && h("p.quiet", null, "For a sign-in that lasts, run ", h("code", null, "whose page --device NAME"), " on the robot."),
      !mayWrite() && h("p", null, "It can only look. For full access, sign out and use a code from ", h("code", null, "whose page"), "."),
      h("div.row", null, h("button.button", { onclick: acting(invite) }, "Add a device"), h("button.button", { onclick: signOut }, "Sign out")),
    ),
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
      home.privacy.rules.length ? h("ul.list", null, home.privacy.rules.map(({ say }) => h("li", null, say))) : h("p", null, home.privacy.say),
      h("p.quiet", null, "You can pause me under ", h("a", { href: "#/camera" }, "Camera"), ", or tell me “never watch the bedroom” under ", h("a", { href: "#/talk" }, "Talk"), "."),
    ),
  ];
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

async function invite() {
  const address = new URL(".", location.href).href;
  const { code, link, phone_link: phoneLink, phone_squares: squares } = await call("internal/invite", { address });
  openDialog({
    title: "Add a device",
    fields: () => [
      phoneLink
        ? [h("p", null, "Scan this with the other device's camera."), qrCode(squares)]
        : h("p.notice", null, "Only this computer can reach the robot. For a phone, start it with ", h("code", null, "whose serve --host 0.0.0.0"), "."),
      h("p", null, phoneLink ? "Or open " : "In another browser here, open ", h("code", null, (phoneLink ?? link).split("/#")[0]), " and type this code:"),
      h("p.code", null, code),
      h("p.quiet", null, "It works once, within an hour, and gives the same access as this device has."),
    ],
  });
}

function qrCode(rows) {
  const side = (rows.length + 2 * QUIET_SQUARES) * PIXELS_A_SQUARE;
  const canvas = h("canvas.qr", { width: side, height: side, role: "img", "aria-label": "A QR code of the link" });
  const context = canvas.getContext("2d");
  context.scale(PIXELS_A_SQUARE, PIXELS_A_SQUARE);
  rows.forEach((row, y) => [...row].forEach((dark, x) => dark === "1" && context.fillRect(x + QUIET_SQUARES, y + QUIET_SQUARES, 1, 1)));
  return canvas;
}
