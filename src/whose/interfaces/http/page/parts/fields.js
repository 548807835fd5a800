// The controls of forms, each inside its label.

import { h } from "../dom.js";
import { picture } from "./pictures.js";

export function field(label, control) {
  return h("label.field", { "data-key": label }, h("span", null, label), control);
}

export function textField(label, attributes) {
  return field(label, h("input", { type: "text", required: true, maxlength: 200, autocomplete: "off", ...attributes }));
}

/** The attributes that keep a control and a field of a view's state equal. */
export function boundTo(state, name) {
  return { value: state[name], oninput: (event) => (state[name] = event.target.value) };
}

export function searchBox(label, attributes) {
  return h("input.search", { type: "search", placeholder: label, "aria-label": label, ...attributes });
}

/** `options` are pairs of a value and its label. */
export function dropDown(label, options, attributes) {
  return field(label, h("select", attributes, options.map(([value, text]) => Object.assign(h("option", null, text), { value }))));
}

export function switcher(label, options, chosen, choose) {
  return h("div.switcher", { role: "group", "aria-label": label },
    Object.entries(options).map(([value, text]) =>
      h("button", { type: "button", "aria-pressed": value === chosen, onclick: () => choose(value) }, text),
    ),
  );
}

export function choices(legend, ...options) {
  return h("fieldset.choices", { "data-key": legend }, h("legend", null, legend), options);
}

/** Of a person or a thing, or with only an `id` and a `name` of something else. */
export function choice(subject, attributes, detail) {
  return h("label.choice", { "data-key": `${subject.kind} ${subject.id}` },
    h("input", { type: "radio", defaultValue: subject.id, ...attributes }),
    subject.kind && picture(subject, "small"),
    h("span", null, h("bdi", null, subject.name), detail && h("small", null, detail)),
  );
}
