// The page is a function of what is known, and is drawn again whenever that changes.

let draw = () => {};
let isDue = false;

export function drawWith(drawer) {
  draw = drawer;
  redraw();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    draw();
  });
}

/** What a view keeps between drawings. Setting a field draws the page again. */
export function remembered(fields) {
  return new Proxy(fields, {
    set(target, name, value) {
      target[name] = value;
      redraw();
      return true;
    },
  });
}
