// What has been read from the service. Only what is on the screen is held, and read again when the home changes.

import { redraw } from "./drawing.js";
import { call } from "./service.js";

// So that an open page takes only a small part of a busy robot's time.
const REST_FOR_EACH_MILLISECOND = 6;

const readings = new Map();
let version = 0;

/** Gives `{ value, error }`, with neither at first. The last value stays while the next is on its way. */
export function reading(path, values = {}, { key = JSON.stringify(values), shape = (value) => value } = {}) {
  const name = `${path} ${key}`;
  const entry = readings.get(name) ?? { restsUntil: 0 };
  readings.set(name, Object.assign(entry, { isUsed: true }));
  const asked = JSON.stringify(values);
  if (!entry.isBusy && (entry.version !== version || entry.asked !== asked)) {
    const rest = entry.asked === asked ? entry.restsUntil - performance.now() : 0;
    clearTimeout(entry.timer);
    if (rest > 0) entry.timer = setTimeout(redraw, rest);
    else read(Object.assign(entry, { version, asked }), () => call(path, values).then(shape));
  }
  return entry;
}

/** After a drawing. */
export function dropUnused() {
  for (const [name, entry] of readings) {
    if (!entry.isUsed) readings.delete(name);
    entry.isUsed = false;
  }
}

export function outdate({ atOnce = false } = {}) {
  version += 1;
  if (atOnce) for (const entry of readings.values()) Object.assign(entry, { restsUntil: 0, isUrgent: true });
  redraw();
}

async function read(entry, fetchIt) {
  const began = performance.now();
  Object.assign(entry, { isBusy: true, isUrgent: false });
  try {
    Object.assign(entry, { value: await fetchIt(), error: undefined });
  } catch (error) {
    entry.error = error;
  }
  const rest = entry.isUrgent ? 0 : REST_FOR_EACH_MILLISECOND * (performance.now() - began);
  Object.assign(entry, { isBusy: false, restsUntil: performance.now() + rest });
  redraw();
}
