// Line icons, on a grid of 24.

const SVG = "http://www.w3.org/2000/svg";
const PATHS = {
  things: "M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z",
  checks: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8 12.5l2.8 2.7L16 9.5",
  talk: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  camera: "M4 7h3l2-3h6l2 3h3a1 1 0 0 1 1 1v10a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1zM12 9.5a3.2 3.2 0 1 0 0 6.4 3.2 3.2 0 0 0 0-6.4z",
  people: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6M18.5 15a6.5 6 0 0 1 3 5",
  add: "M12 5v14M5 12h14",
  matrix: "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16",
  changes: "M8 5L4 9l4 4M4 9h10.5a5.5 5.5 0 0 1 0 11H10",
  console: "M5 7l5 5-5 5M12 18h7",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  more: "M4 7h16M4 12h16M4 17h16",
  place: "M12 21c-9-9-7-17 0-17s9 8 0 17zM12 8.5a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z",
  back: "M14 6l-6 6 6 6",
  next: "M10 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.2",
};

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  for (const each of Object.entries({ class: "icon", viewBox: "0 0 24 24", "aria-hidden": true })) svg.setAttribute(...each);
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
