// What the cameras see now, and pausing them.

import { h } from "../dom.js";
import { feeds } from "../parts/feeds.js";
import { heading } from "../parts/frame.js";
import { empty, loaded } from "../parts/states.js";
import { acting, write } from "../parts/toast.js";
import { mayWrite } from "../service.js";
import { capitalised, sentence } from "../words.js";

const LEGEND = "A person and what they carry have boxes of one colour. The ring is where my attention is.";

export function camera(home) {
  const { say, rules } = home.privacy;
  if (!mayWrite()) {
    return [heading("Camera", say), empty({ title: "This device cannot see the camera", say: "Use one that is signed in with full access.", sign: "camera" })];
  }
  const button = (label, path, values) => h("button.button", { onclick: acting(() => write(path, values)) }, label);
  const buttons = rules.some((rule) => rule.kind === "pause")
    ? button("Start watching again", "resume")
    : [button("Pause for an hour", "pause", { length: "1h" }), button("Pause until I say", "pause")];
  return [
    heading("Camera", h("span", { role: "status" }, say), h("div.row", null, buttons)),
    loaded(feeds({ overlays: true }), (views) => [screens(views), views.some((view) => view.url) && h("p.legend", null, LEGEND)]),
  ];
}

/** `control` draws something beneath a camera that has a picture. */
export function screens(views, control) {
  if (!views.length) {
    return empty({ title: "No camera is running here", say: "Start one on the robot, and it appears here:", sign: "camera" },
      h("code", null, "whose watch 0 --place kitchen"),
      h("small", null, "Give it the same --db as the service. A camera on another machine teaches me too, but its video stays there."),
    );
  }
  return h("div.screens", null,
    views.map((view) => {
      const name = capitalised(view.camera);
      return h("figure", null,
        view.url ? h("img", { src: view.url, alt: `What the camera sees now: ${name}` }) : h("p.blank", null, `No picture. ${sentence(view.reason)}`),
        h("figcaption.row", null, h("span.grows", null, name), view.url && control?.(view)),
      );
    }),
  );
}
