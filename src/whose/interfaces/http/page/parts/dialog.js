// One form at a time, over the page.

import { h, patch } from "../dom.js";
import { remembered } from "../drawing.js";
import { complaint } from "./states.js";

const element = document.getElementById("dialog");
const dialog = remembered({ form: null, error: null, isBusy: false });
let shown = null;

element.addEventListener("cancel", closeDialog);

/** `fields` draws them. `submit` is given their values, and the dialog stays open if it fails. It may open the next. */
export function openDialog(form) {
  Object.assign(dialog, { form, error: null, isBusy: false });
}

export function closeDialog() {
  dialog.form = null;
}

export function drawDialog() {
  // Opening it anew is what moves the focus into the next form.
  if (dialog.form !== shown) element.close();
  shown = dialog.form;
  patch(element, [dialog.form && view(dialog.form)]);
  if (dialog.form && !element.open) {
    element.showModal();
    element.querySelector("input[type=text]:focus")?.select();
  }
}

function view(form) {
  const { title, fields, action, isDangerous = false, submit } = form;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (dialog.isBusy) return;
    Object.assign(dialog, { isBusy: true, error: null });
    try {
      await submit(new FormData(event.target));
      if (dialog.form === form) closeDialog();
    } catch (error) {
      dialog.error = error;
    }
    dialog.isBusy = false;
  };
  return h("form.stack", { onsubmit },
    h("h2", { id: "dialog-title" }, title),
    fields(),
    complaint(dialog.error),
    h("div.row.ending", null,
      h("button.button", { type: "button", onclick: closeDialog, autofocus: isDangerous }, action ? "Cancel" : "Close"),
      action && h("button.button", { class: isDangerous ? "danger" : "primary", "aria-busy": dialog.isBusy }, action),
    ),
  );
}
