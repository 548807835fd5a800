// The cameras' pictures, fetched again and again for as long as a view shows them.

import { redraw } from "../drawing.js";
import { call } from "../service.js";

const BETWEEN_FRAMES = 200;
const BETWEEN_BLANKS = 1000;
const LONGEST_WAIT = 15_000;

let feed = null;

/** Like a reading, of `{ camera, blob, url, reason }` for each camera. It ends once a drawing passes without it. */
export function feeds({ overlays }) {
  if (feed?.overlays !== overlays) follow((feed = { overlays }));
  feed.isUsed = true;
  return feed;
}

async function follow(mine) {
  do {
    const before = mine.value;
    try {
      const views = await call(mine.overlays ? "internal/cameras" : "internal/cameras?plain", {}, AbortSignal.timeout(LONGEST_WAIT));
      mine.value = views.map(withPicture);
      mine.error = undefined;
    } catch (error) {
      // An old picture must not pass for a live one.
      Object.assign(mine, { error, value: undefined });
    }
    mine.isUsed = false;
    redraw();
    await new Promise((wake) => setTimeout(wake, mine.value?.some((each) => each.url) ? BETWEEN_FRAMES : BETWEEN_BLANKS));
    await new Promise(requestAnimationFrame);
    release(before);
  } while (mine.isUsed);
  release(mine.value);
  if (feed === mine) feed = null;
  redraw();
}

function withPicture({ picture, ...view }) {
  const blob = picture && new Blob([Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0))], { type: "image/jpeg" });
  return { ...view, blob, url: blob && URL.createObjectURL(blob) };
}

function release(views = []) {
  for (const { url } of views) if (url) URL.revokeObjectURL(url);
}
