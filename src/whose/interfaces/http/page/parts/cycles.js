// The published method's learning cycles for one thing: those that it kept, and those that it dropped.

import { h } from "../dom.js";
import { counted, day, moment, percent } from "../words.js";

const A_DAY = 1440;

export function cycles(home, { minutes, cycles: all, owner }) {
  if (!all.length) return h("p.quiet", null, "There is nothing to count yet.");
  const [noun, named] = minutes === A_DAY ? ["day", day] : ["period", minutes > A_DAY ? day : moment];
  const kept = all.filter((each) => each.kept).length;
  const cell = (cycle) => {
    const leader = cycle.leader ? home.person(cycle.leader).name : "A tie";
    const counts = Object.entries(cycle.sightings).map(([id, count]) => `${home.person(id).name}: ${counted(count, "sighting")}`);
    return h("li", { class: cycle.kept ? "kept" : "dropped", title: [...counts, `${percent(cycle.similarity)} like the other ${noun}s`].join("\n") },
      h("small", null, named(cycle.start)),
      h("bdi", null, leader),
      h("span.unseen", null, cycle.kept ? "kept" : "dropped"),
    );
  };
  return [
    h("p", null,
      `I also count who had it most each ${noun}, and drop the ${noun}s on which the home was least like its usual self. `,
      `Of these ${counted(all.length, noun)} I kept ${kept} and dropped ${all.length - kept}. `,
      h("strong", null, owner ? `Counted so, it is ${home.person(owner).name}'s.` : "Counted so, it has no clear owner."),
      " This is only for comparison: it knows nothing of gifts or sharing, so I go by the reason above.",
    ),
    h("ol.cycles", { "aria-label": "Learning cycles" }, all.map(cell)),
    h("p.legend", { "aria-hidden": true }, h("span", null, h("i.kept", null), "Kept"), h("span", null, h("i.dropped", null), "Dropped")),
  ];
}
