// Queries in SPARQL and Cypher.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { whenReset } from "../live.js";
import { boundTo, field, switcher } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { complaint, empty, loading, showMore } from "../parts/states.js";
import { call, request } from "../service.js";
import { counted } from "../words.js";
import { EXAMPLES } from "./examples.js";

const AT_A_TIME = 200;
const LONGEST_TEXT = 100_000;
const LANGUAGES = { sparql: "SPARQL", cypher: "Cypher" };
const RUNNERS = { sparql: runSparql, cypher: (query) => call("cypher", { query }) };

const state = remembered({
  language: "sparql",
  sparql: Object.values(EXAMPLES.sparql)[0],
  cypher: Object.values(EXAMPLES.cypher)[0],
  run: null,
  shown: AT_A_TIME,
});

whenReset(() => (state.run = null));

export function queries() {
  const { language } = state;
  const example = ([title, query]) => h("button.button.slight", { type: "button", onclick: () => run((state[language] = query)) }, title);
  const onsubmit = (event) => {
    event.preventDefault();
    run(state[language]);
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  };
  return [
    heading("Queries", "For the curious: ask my memory directly. A query can change nothing.",
      switcher("Language", LANGUAGES, language, (chosen) => Object.assign(state, { language: chosen, run: null })),
    ),
    h("form.panel.stack", { onsubmit },
      h("div.row", { role: "group", "aria-label": "Examples" }, Object.entries(EXAMPLES[language]).map(example)),
      field(`Your ${LANGUAGES[language]} query`, h("textarea", { rows: 7, required: true, spellcheck: "false", autocapitalize: "none", onkeydown, ...boundTo(state, language) })),
      h("div.row", null, h("button.button.primary", null, "Run"), h("span.quiet.wide-only", null, "or Ctrl + Enter")),
    ),
    state.run && outcome(state.run),
  ];
}

function outcome({ result, error }) {
  if (!result) return error ? complaint(error) : loading("Running…");
  if (result.text !== undefined) return h("pre.panel.scrolls", { tabindex: 0 }, result.text.slice(0, LONGEST_TEXT), result.text.length > LONGEST_TEXT && "\n… (cut short)");
  const { columns, rows } = result;
  if (!rows.length) return empty({ title: "No rows", say: "Nothing matches. Try an example, and change it a little at a time." });
  const cell = (value) => h("td", null, typeof value === "object" ? value && JSON.stringify(value) : String(value ?? ""));
  return [
    h("p.quiet", { role: "status" }, counted(rows.length, "row")),
    h("div.scrolls.panel", { tabindex: 0, role: "region", "aria-label": "Result" },
      h("table.result", null,
        h("thead", null, h("tr", null, columns.map((name) => h("th", { scope: "col" }, name)))),
        h("tbody", null, rows.slice(0, state.shown).map((row) => h("tr", null, row.map(cell)))),
      ),
    ),
    showMore(state.shown, rows.length, () => (state.shown += AT_A_TIME)),
  ];
}

async function run(query) {
  const started = {};
  Object.assign(state, { run: started, shown: AT_A_TIME });
  const ended = await RUNNERS[state.language](query).then((result) => ({ result }), (error) => ({ error }));
  if (state.run === started) state.run = ended;
}

async function runSparql(query) {
  const headers = { "Content-Type": "application/sparql-query", Accept: "application/sparql-results+json, text/turtle" };
  const response = await request("sparql", { method: "POST", body: query, headers });
  if (!response.headers.get("Content-Type").includes("json")) return { text: await response.text() };
  const { head, results, boolean } = await response.json();
  if (!results) return { text: String(boolean) };
  return { columns: head.vars, rows: results.bindings.map((row) => head.vars.map((name) => row[name]?.value)) };
}
