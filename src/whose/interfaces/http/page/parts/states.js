// What is shown in the place of something that is empty, on its way, or has failed.

import { h } from "../dom.js";
import { outdate } from "../readings.js";
import { icon } from "./icons.js";

export function empty({ title, say, sign, level = "h2" }, ...next) {
  return h("div.state", null, sign && icon(sign), h(level, null, title), say && h("p", null, say), next);
}

export function loading(say = "Loading…") {
  return h("p.loading", { role: "status" }, say);
}

export function failed(error, retry = () => outdate({ atOnce: true })) {
  const again = h("button.button", { onclick: retry }, "Try again");
  return h("div.failed", { role: "alert" }, empty({ title: "That did not load", say: error.message, sign: "warning" }, again));
}

/** While the robot is out of reach, what it last said is better than nothing. */
export function loaded({ value, error }, view, say) {
  if (error && !(value && error.status === 0)) return failed(error);
  return value === undefined ? loading(say) : view(value);
}

export function complaint(error) {
  return error && h("p.notice.bad", { role: "alert", "data-key": "complaint" }, error.message);
}

export function showMore(shown, all, onclick) {
  const label = `Show more (${(all - shown).toLocaleString()} left)`;
  return all > shown && h("p.centred", null, h("button.button", { onclick }, label));
}
