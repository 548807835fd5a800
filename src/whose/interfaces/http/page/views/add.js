// Showing the robot a person or a thing, in photos or through its camera.

import { h } from "../dom.js";
import { remembered } from "../drawing.js";
import { addressOf } from "../home.js";
import { openDialog } from "../parts/dialog.js";
import { feeds } from "../parts/feeds.js";
import { boundTo, choice, choices, dropDown, switcher, textField } from "../parts/fields.js";
import { heading } from "../parts/frame.js";
import { icon } from "../parts/icons.js";
import { inBase64, prepared } from "../parts/photos.js";
import { picture } from "../parts/pictures.js";
import { complaint, empty, loaded, loading } from "../parts/states.js";
import { write } from "../parts/toast.js";
import { reading } from "../readings.js";
import { mayWrite } from "../service.js";
import { screens } from "./camera.js";

const MOST_PHOTOS = 12;
const BLANK = { name: "", category: "", owner: "", photos: [], error: null, added: null };
const NOUNS = { person: "person", item: "thing" };
const ADVICE = {
  person: "Two or three of their face, alone and in good light.",
  item: "Two or three of the thing alone, from different sides.",
};

const state = remembered({ ...BLANK, kind: "person", usesCamera: false, isBusy: false, isOver: false });

export function addLink(kind, { isNext = false } = {}) {
  return h("a.button", { href: "#/add", class: isNext && "primary", onclick: () => begin({ kind }) }, `Add a ${NOUNS[kind]}`);
}

export function addPhotosOf({ kind, name, category = "" }) {
  begin({ kind, name, category });
  location.assign("#/add");
}

function begin(fields) {
  keepOnly([]);
  Object.assign(state, BLANK, fields);
}

export function add(home) {
  const title = heading("Add", "Show me a person or a thing, and I will know them when I see them.");
  if (!mayWrite()) return [title, empty({ title: "This device cannot add anything", say: "Use one that is signed in with full access." })];
  const known = (state.kind === "item" ? home.things : home.people).find((each) => each.name.toLowerCase() === state.name.trim().toLowerCase());
  return [
    title,
    state.added && outcome(home, state.added),
    h("form.panel.stack", { onsubmit: (event) => submit(event, home, known) },
      switcher("What to add", { person: "A person", item: "A thing" }, state.kind, (kind) => Object.assign(state, { kind, error: null })),
      textField("Name", { ...boundTo(state, "name"), placeholder: state.kind === "item" ? "Such as: red mug" : "" }),
      known && !state.isBusy && h("p.notice.good", { role: "status" }, `I know ${known.name} already, and will add these photos. For another, choose another name.`),
      state.kind === "item" && aboutAThing(home),
      dropZone(),
      state.usesCamera && h("div.stack", null, loaded(feeds({ overlays: false }), (views) => screens(views, shutter))),
      state.photos.length > 0 && h("ul.photos", null, state.photos.map(thumbnail)),
      complaint(state.error),
      state.isBusy && loading("Learning from the photos. The first time can take a minute…"),
      h("button.button.primary", { "aria-busy": state.isBusy }, known ? "Add the photos" : `Add this ${NOUNS[state.kind]}`),
    ),
  ];
}

function aboutAThing(home) {
  const categories = reading("categories").value ?? [];
  return [
    textField("What kind of thing it is", { ...boundTo(state, "category"), list: "categories", placeholder: "Such as: cup" }),
    h("datalist", { id: "categories" }, categories.map(({ name }) => h("option", null, name))),
    dropDown("Whose it is", [["", "Find out by watching"], ...home.people.map(({ id, name }) => [id, `${name}'s`])], boundTo(state, "owner")),
  ];
}

function dropZone() {
  const hover = (isOver) => (event) => {
    event.preventDefault();
    if (state.isOver !== isOver) state.isOver = isOver;
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  const onchange = ({ target }) => take(target.files).then(() => (target.value = ""));
  return h("div.drop", { class: state.isOver && "over", ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) },
    h("p", null, h("strong", null, matchMedia("(hover: none)").matches ? "Photos" : "Drop photos here"), h("small", null, ADVICE[state.kind])),
    h("div.row", null,
      h("label.button", null, "Choose photos", h("input.unseen", { type: "file", accept: "image/*", multiple: true, onchange })),
      h("button.button", { type: "button", "aria-pressed": state.usesCamera, onclick: () => (state.usesCamera = !state.usesCamera) },
        icon("camera"),
        "Use the robot's camera",
      ),
    ),
  );
}

function shutter({ blob }) {
  return h("button.button.primary", { type: "button", onclick: () => take([blob]) }, "Take a photo");
}

function thumbnail(photo, position) {
  const remove = () => keepOnly(state.photos.filter((each) => each !== photo));
  return h("li", null,
    h("img.picture.large", { src: photo.url, alt: `Photo ${position + 1}` }),
    h("button.bare", { type: "button", onclick: remove, "aria-label": `Remove photo ${position + 1}` }, icon("close")),
  );
}

function outcome(home, { kind, id, name, notes }) {
  const subject = kind === "item" ? home.thing(id) : home.person(id);
  return h("div.added.notice.good", { role: "status", "data-takes-focus": true },
    picture(subject, "medium"),
    h("div", null,
      h("p", null, "I now know ", h("a", { href: addressOf(subject) }, name), ". You can add another below."),
      notes.map((note) => h("p", null, note)),
    ),
  );
}

async function take(files) {
  state.error = null;
  for (const file of [...files]) {
    try {
      if (state.photos.length >= MOST_PHOTOS) throw new Error(`${MOST_PHOTOS} photos are enough at a time. You can add more afterwards.`);
      const photo = await prepared(file);
      state.photos = [...state.photos, photo];
    } catch (error) {
      state.error = error;
    }
  }
}

function keepOnly(photos) {
  for (const { url } of state.photos.filter((each) => !photos.includes(each))) URL.revokeObjectURL(url);
  state.photos = photos;
}

async function submit(event, home, known) {
  event.preventDefault();
  if (state.isBusy) return;
  Object.assign(state, { isBusy: true, error: null, added: null });
  try {
    if (known && !state.photos.length) throw new Error(`Choose some photos of ${known.name} first.`);
    const added = await send({ ...state });
    if (added.is_anothers_face) askIfItIs(home.person(added.id));
    else finish(added);
  } catch (error) {
    state.error = error;
  }
  state.isBusy = false;
}

/** Under two names, a face would be recognised as neither. */
function askIfItIs(person) {
  openDialog({
    title: `Is this ${person.name}?`,
    fields: () =>
      choices(`I know this face as ${person.name}'s.`,
        choice({ ...person, name: `Yes: add the photos to ${person.name}` }, { name: "who", required: true }),
        choice({ id: "", name: `No: ${state.name} only looks very alike` }, { name: "who" }, "I may not tell the two apart."),
      ),
    action: "Save",
    submit: async (form) => finish(await send({ ...state, name: form.get("who") ? person.name : state.name }, { isATwin: true })),
  });
}

function finish(added) {
  begin({ added });
  scrollTo(0, 0);
}

async function send({ kind, name, category, owner, photos }, { isATwin = false } = {}) {
  if (kind === "item" && !category.trim()) throw new Error("Say what kind of thing it is.");
  const values = { name, category: kind === "item" ? category : null, photos: await Promise.all(photos.map(inBase64)) };
  const added = await write("internal/enroll_sent", { ...values, is_a_twin: isATwin });
  if (kind === "item" && owner) await write("state", { item: added.id, owner });
  return { ...added, name };
}
