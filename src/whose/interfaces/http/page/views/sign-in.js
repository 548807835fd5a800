// Signing in, by a link, a code or a token.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { followChanges } from "../live.js";
import { boundTo, textField } from "../parts/fields.js";
import { complaint, failed, loading } from "../parts/states.js";
import { call, keepToken, session } from "../service.js";

const LIKE_A_CODE = /^(\w{4}[- ]?){3}$/;

const state = remembered({ typed: "", error: null });

export function signIn() {
  if (session.access === undefined) return h("main.alone", null, state.error ? failed(state.error, () => enter()) : loading());
  const onsubmit = (event) => {
    event.preventDefault();
    enter(state.typed.trim());
  };
  return h("main.alone", null,
    h("form.panel.stack", { onsubmit },
      h("p.brand", null, "whose"),
      h("h1", null, "Sign in to your home"),
      h("p", null, "On a device that is signed in, open ", h("strong", null, "Settings"), " and choose ", h("strong", null, "Add a device"), ". Or run ", h("code", null, "whose page"), " on the robot."),
      textField("Code or token", { ...boundTo(state, "typed"), placeholder: "XXXX-XXXX-XXXX", autocapitalize: "none", spellcheck: "false" }),
      complaint(state.error),
      h("button.button.primary", null, "Sign in"),
    ),
  );
}

export function signInByLink() {
  const code = /^#code=(.*)/.exec(location.hash)?.[1];
  if (code !== undefined) history.replaceState(null, "", location.pathname);
  enter(code);
}

export function signOut() {
  keepToken(null);
  location.replace(location.pathname);
}

/** A link that was used before still opens the page, in the browser that used it. */
async function enter(typed) {
  const earlier = session.token;
  let error = null;
  if (typed) {
    try {
      session.token = (await call("internal/sign_in", { code: typed })).token;
    } catch (refusal) {
      error = refusal;
      if (!LIKE_A_CODE.test(typed) || !earlier) session.token = typed;
    }
  }
  try {
    session.access = await call("internal/access");
    keepToken(session.token);
    followChanges();
  } catch (refusal) {
    if (refusal.status !== 401) {
      state.error = refusal;
      return;
    }
    keepToken(null);
    session.access = null;
    if (typed) state.error = LIKE_A_CODE.test(typed) ? error : new Error("That token does not work. Check it, or get a code.");
    else state.error = earlier && new Error("You were signed out: the robot has restarted, or this device was taken off its list.");
  }
}
