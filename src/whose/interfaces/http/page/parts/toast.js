// Doing something to the home, and saying what came of it, with a way back.

import { h, patch } from "../dom.js";
import { remembered } from "../drawing.js";
import { whenReset } from "../live.js";
import { outdate } from "../readings.js";
import { call } from "../service.js";
import { icon } from "./icons.js";

const SHOWN_FOR = 20_000;

const element = document.getElementById("toast");
const toast = remembered({ news: null });
let timer;
let isActing = false;

whenReset(() => toast.news?.deed && dismiss());

export function announce(say, details = {}) {
  toast.news = { say, ...details };
  clearTimeout(timer);
  timer = setTimeout(() => element.matches(":hover, :focus-within") || dismiss(), SHOWN_FOR);
}

/** Run an operation that writes, and read everything again. */
export async function write(path, values) {
  try {
    return await call(path, values);
  } finally {
    outdate({ atOnce: true });
  }
}

/** For an operation whose result can be undone. */
export async function correct(path, values) {
  const deed = await write(path, values);
  announce(deed.say, { deed });
  return deed;
}

export async function undo({ kind = "statement", number, say }) {
  await write(kind === "remark" ? "internal/undo_remark" : "undo", { number });
  announce(`Undone: ${say}`);
}

/** A handler for a button: a failure is announced, and a second press while it works is ignored. */
export function acting(work) {
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    if (isActing) return;
    isActing = true;
    try {
      await work(event);
    } catch (error) {
      announce(error.message, { isBad: true });
    }
    isActing = false;
  };
}

export function drawToast() {
  const { say, deed, isBad } = toast.news ?? {};
  patch(element, [
    say && h("div.toast", { class: isBad && "bad" },
      h("p", null, say),
      deed && h("button.link", { onclick: acting(() => undo(deed)) }, "Undo"),
      h("button.bare", { onclick: dismiss, "aria-label": "Dismiss" }, icon("close")),
    ),
  ]);
}

function dismiss() {
  toast.news = null;
}
