// Following /events. EventSource cannot send a token, so the stream is read by hand.

import { remembered } from "./drawing.js";
import { outdate } from "./readings.js";
import { request } from "./service.js";

const BETWEEN_TRIES = 2000;
// The service says something every 15 seconds. A robot that loses its power or its Wi-Fi closes nothing.
const LONGEST_SILENCE = 40_000;
// "5 minutes ago" and "paused until six" grow old with no news.
const BETWEEN_TICKS = 60_000;

export const line = remembered({ isDown: false });

const erasers = [];

/** For whoever holds something that must go when somebody is forgotten, or a backup restored. */
export function whenReset(erase) {
  erasers.push(erase);
}

/** A tab that is hidden lets go: a browser gives one service only six connections. */
export function followChanges() {
  let listening, lastId;
  const listenIfShown = async () => {
    listening?.abort();
    const { signal } = (listening = new AbortController());
    while (!document.hidden && !signal.aborted) {
      try {
        for await (const event of events(lastId, signal)) {
          lastId = event.id ?? lastId;
          if (event.event === "reset") erasers.forEach((erase) => erase());
          if (event.event === "stir" || event.event === "reset") outdate();
          if (line.isDown) line.isDown = false;
        }
      } catch {
        if (!signal.aborted) line.isDown = true;
      }
      await new Promise((wake) => setTimeout(wake, BETWEEN_TRIES));
    }
  };
  document.addEventListener("visibilitychange", listenIfShown);
  listenIfShown();
  setInterval(outdate, BETWEEN_TICKS);
}

async function* events(lastId, signal) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  const unlessSilent = (answer) => {
    const timer = setTimeout(hangUp, LONGEST_SILENCE);
    return answer.finally(() => clearTimeout(timer));
  };
  signal.onabort = hangUp;
  const headers = lastId ? { "Last-Event-ID": lastId } : {};
  const response = await unlessSilent(request("events?stirs", { headers, signal: connection.signal }));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await unlessSilent(reader.read())).done; ) {
    const blocks = (rest + piece.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) yield Object.fromEntries(block.split("\n").map((field) => field.split(": ", 2)));
  }
}
