// What this browser keeps between visits, unless it is set to store nothing.

const KEYS = { token: "whose-token", speaker: "whose-speaker" };

export function recall(name) {
  return storage()?.getItem(KEYS[name]) ?? "";
}

export function keep(name, value) {
  if (value) storage()?.setItem(KEYS[name], value);
  else storage()?.removeItem(KEYS[name]);
}

export function keepNothing() {
  for (const name in KEYS) keep(name, null);
}

function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
