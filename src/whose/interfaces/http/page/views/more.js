// The views that a phone's bar has no room for.

import { h } from "../dom.js";
import { heading, OTHER_VIEWS } from "../parts/frame.js";
import { icon } from "../parts/icons.js";

export function more() {
  const row = ([name, label]) => h("li", null, h("a", { href: `#/${name}` }, icon(name), h("span.grows", null, label), icon("next")));
  return [heading("More"), h("ul.list.panel", null, Object.entries(OTHER_VIEWS).map(row))];
}
