// How this device is signed in, and signing in another.

import { h } from "../dom.js";
import { openDialog } from "../parts/dialog.js";
import { textField } from "../parts/fields.js";
import { section } from "../parts/frame.js";
import { acting } from "../parts/toast.js";
import { call, mayWrite, session } from "../service.js";
import { signOut } from "./sign-in.js";

const QUIET_SQUARES = 4;
const PIXELS_A_SQUARE = 6;

export function devices() {
  const { name, may_grant: mayGrant } = session.access;
  return section("Devices",
    name ? h("p", null, `This device is signed in as ${name}, until that is revoked.`) : mayNotLast("This device"),
    !mayWrite() && h("p", null, "It can only look. For full access, sign out and use a code from ", h("code", null, "whose page"), "."),
    h("div.row", null,
      h("button.button", { onclick: mayGrant ? askItsName : acting(() => invite()) }, "Add a device"),
      h("button.button", { onclick: signOut }, "Sign out"),
    ),
  );
}

function mayNotLast(device) {
  return h("p", null,
    `${device} may have to sign in again when the robot restarts. For a sign-in that lasts, run `, h("code", null, "whose page --device NAME"), " on the robot.",
  );
}

function askItsName() {
  openDialog({
    title: "Add a device",
    fields: () => [
      textField("What to call it", { name: "device", placeholder: "Such as: Ann's phone" }),
      h("p.quiet", null, "It stays signed in. If it is lost, run ", h("code", null, "whose revoke"), " with this name on the robot."),
    ],
    action: "Next",
    submit: (form) => invite(form.get("device")),
  });
}

/** With no name, the other device gets this one's token. */
async function invite(device) {
  const address = new URL(".", location.href).href;
  const { code, link, phone_link: phoneLink, phone_squares: squares } = await call("internal/invite", { address, device });
  openDialog({
    title: `Sign in on ${device ?? "another device"}`,
    fields: () => [
      phoneLink
        ? [h("p", null, "Scan this with its camera."), qrCode(squares)]
        : h("p.notice", null, "Only this computer can reach the robot. For a phone, start it with ", h("code", null, "whose serve --host 0.0.0.0"), "."),
      h("p", null, phoneLink ? "Or open " : "In another browser here, open ", h("code", null, (phoneLink ?? link).split("/#")[0]), " and type this code:"),
      h("p.code", null, code),
      h("p.quiet", null, "It works once, within an hour, and gives the same access as this device has."),
      !device && !session.access.name && mayNotLast("That device"),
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
