// Building elements, and patching the page to match them. Strings only ever become text, never markup.

import { grouped } from "./grouping.js";

const wishes = new WeakMap();
const IS_A_PROPERTY = /^(on|value$|checked$)/;

/** `h("a.card", { href }, ...children)`. Given a `value` or `checked`, an input shows that and nothing else. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const { style, defaultValue, defaultChecked, class: more, ...rest } = attributes ?? {};
  const properties = {};
  for (const [name, value] of Object.entries({ ...rest, class: [...classes, more].filter(Boolean).join(" ") || null })) {
    if (IS_A_PROPERTY.test(name)) properties[name] = value;
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  if (defaultValue != null) element.defaultValue = defaultValue;
  if (defaultChecked) element.defaultChecked = true;
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, value);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  wishes.set(element, properties);
  return Object.assign(element, properties);
}

/** Elements that stay are kept, and with them the focus, the scrolling and what is being typed. */
export function patch(parent, children) {
  const unused = grouped(parent.childNodes, keyOf);
  const pairs = children.filter(Boolean).map((child) => [unused.get(keyOf(child))?.shift(), child]);
  for (const child of [...unused.values()].flat()) child.remove();
  let next = parent.firstChild;
  for (const [old, child] of pairs) {
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? child, next);
    if (old) update(old, child);
  }
}

function keyOf(node) {
  return `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;
}

function update(old, node) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    // The content security policy forbids the attribute, and not this.
    if (name === "style") old.style.cssText = node.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patch(old, [...node.childNodes]);
  const properties = wishes.get(node) ?? {};
  for (const name of Object.keys(wishes.get(old) ?? {})) if (name.startsWith("on")) old[name] = null;
  for (const [name, value] of Object.entries(properties)) if (old[name] !== value) old[name] = value;
  wishes.set(old, properties);
}
