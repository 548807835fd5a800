// Numbers, times and lists in plain words.

const UNITS = [["year", 525_600], ["month", 43_800], ["day", 1440], ["hour", 60], ["minute", 1]];

const lists = new Intl.ListFormat("en-GB");
const relative = new Intl.RelativeTimeFormat("en");
const locale = navigator.languages.find((each) => /^en(-[A-Z]{2})?$/.test(each)) ?? "en-GB";
const days = new Intl.DateTimeFormat(locale, { day: "numeric", month: "short" });
const moments = new Intl.DateTimeFormat(locale, { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

export const listing = (parts) => lists.format(parts);
export const day = (time) => days.format(new Date(time));
export const moment = (time) => moments.format(new Date(time));
export const counted = (count, noun) => `${count.toLocaleString(locale)} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentence = (text) => capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");

/** Only what the family said is certain. */
export const percent = (share) => `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;

export function ago(time) {
  const minutes = (Date.now() - new Date(time)) / 60_000;
  const [unit, length] = UNITS.find(([, its]) => Math.abs(minutes) >= its) ?? [];
  return unit ? relative.format(-Math.trunc(minutes / length), unit) : "just now";
}

/** A test of whether some texts have every word of a search, with or without accents. */
export function searchFor(search) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(search).split(/\s+/).filter(Boolean);
  return (...texts) => {
    const text = wanted.length && plain(texts.join(" "));
    return wanted.every((word) => text.includes(word));
  };
}
