// Signing in, by a link, a code or a token.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { followChanges } from "../live.js";
import { boundTo, textField } from "../parts/fields.js";
import { complaint, failed, loading } from "../parts/states.js";
import { call, session } from "../service.js";
import { keep, keepNothing } from "../storage.js";

const LIKE_A_CODE = /^(\w{4}[- ]?){3}$/;
const WRONG_CODE = "That code is wrong, used or too old. Get a new one.";
const WRONG_TOKEN = "That token does not work. Check it, or get a code.";
const SIGNED_OUT = "You were signed out: the robot has restarted, or this device was taken off its list.";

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
  keepNothing();
  location.replace(location.pathname);
}

/** The token from before comes last, so a link that was used still opens the page in the browser that used it. */
async function enter(typed) {
  const earlier = session.token;
  let access;
  try {
    const exchanged = typed && (await unlessRefused(call("internal/sign_in", { code: typed })));
    for (const token of new Set([exchanged?.token ?? typed ?? earlier, earlier])) {
      session.token = token;
      access = await unlessRefused(call("internal/access"));
      if (access) break;
    }
    session.access = access;
    if (!access) session.token = "";
    keep("token", session.token);
    if (access) followChanges();
    else if (typed) state.error = new Error(LIKE_A_CODE.test(typed) ? WRONG_CODE : WRONG_TOKEN);
    else state.error = earlier && new Error(SIGNED_OUT);
  } catch (error) {
    state.error = error;
  }
}

function unlessRefused(answer) {
  return answer.catch((error) => (error.status === 401 ? null : Promise.reject(error)));
}
