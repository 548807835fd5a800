// Calling the service. The token goes in a header and in no cookie, so no other site can have it sent.

import { remembered } from "./drawing.js";
import { recall } from "./storage.js";
import { sentence } from "./words.js";

const OUT_OF_REACH = "The robot does not answer. Check that it is on, and that you are on the same network.";

/** `access` is undefined until it is known, and null when signed out. */
export const session = remembered({ token: recall("token"), access: undefined });

class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(path, { headers, ...options } = {}) {
  const authorization = session.token ? { Authorization: `Bearer ${asBytes(session.token)}` } : {};
  let response;
  try {
    // With no credentials, a refusal does not bring up the browser's own password box.
    response = await fetch(path, { ...options, credentials: "omit", headers: { ...authorization, ...headers } });
  } catch {
    throw new Failure(OUT_OF_REACH, 0);
  }
  if (response.ok) return response;
  if (response.status === 401 && session.access) location.reload();
  const said = await response.json().catch(() => ({}));
  throw new Failure(said.error ? sentence(said.error) : OUT_OF_REACH, response.status);
}

/** Run an operation. */
export async function call(path, values = {}, signal = undefined) {
  const response = await request(path, { method: "POST", body: JSON.stringify(values), signal });
  return response.json().catch(() => Promise.reject(new Failure(OUT_OF_REACH, 0)));
}

export function mayWrite() {
  return Boolean(session.access?.may_write);
}

function asBytes(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}
