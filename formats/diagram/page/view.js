// Moving and zooming the diagram, by mouse, touch and keys.

const canvas = byId("canvas");
const view = { x: 0, y: 0, scale: 1 };
const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const READABLE_SCALE = 0.8;

function show(x, y, scale) {
  Object.assign(view, { x, y, scale });
  byId("view").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  canvas.classList.toggle("far", scale < 0.2);
}

const pan = (right, down) => show(view.x + right, view.y + down, view.scale);

function fit() {
  const { clientWidth, clientHeight } = canvas;
  const scale = Math.min(clientWidth / (data.width + 40), clientHeight / (data.height + 40), 1.5);
  show((clientWidth - data.width * scale) / 2, (clientHeight - data.height * scale) / 2, scale);
}

// The point of the window at x and y stays where it is.
function zoom(factor, { x, y } = middleOf(canvas)) {
  const frame = canvas.getBoundingClientRect();
  const [left, top] = [x - frame.x, y - frame.y];
  const scale = Math.min(8, Math.max(0.01, view.scale * factor));
  const change = scale / view.scale;
  show(left - (left - view.x) * change, top - (top - view.y) * change, scale);
}

function middleOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

// A node that can be read where it is does not move.
function bringIntoView({ element }) {
  const [box, frame] = [element.getBoundingClientRect(), canvas.getBoundingClientRect()];
  const isInside =
    box.left >= frame.left &&
    box.right <= frame.right &&
    box.top >= frame.top &&
    box.bottom <= frame.bottom;
  if (isInside && view.scale >= READABLE_SCALE) return;
  const [from, to] = [middleOf(element), middleOf(canvas)];
  pan(to.x - from.x, to.y - from.y);
  const fitting = 0.95 * Math.min(frame.width / box.width, frame.height / box.height);
  zoom(Math.min(fitting, Math.max(1, READABLE_SCALE / view.scale)));
}

// Pointers. One of them drags, and two also zoom by the distance between them.

const pointers = new Map();
let travelled = 0;

function grip() {
  const [one, other = one] = pointers.values();
  const span = Math.hypot(one.x - other.x, one.y - other.y);
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span };
}

// Whether the last press was a click or a tap, and not a drag or a pinch.
const wasTap = () => travelled <= 6;

canvas.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  pointers.set(event.pointerId, event);
  travelled = pointers.size > 1 ? Infinity : 0;
});
window.addEventListener("pointermove", (event) => {
  if (!pointers.has(event.pointerId)) return;
  const before = grip();
  pointers.set(event.pointerId, event);
  const after = grip();
  travelled += Math.hypot(after.x - before.x, after.y - before.y);
  pan(after.x - before.x, after.y - before.y);
  if (before.span && after.span) zoom(after.span / before.span, after);
});
for (const end of ["pointerup", "pointercancel"]) {
  window.addEventListener(end, (event) => pointers.delete(event.pointerId));
}
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    // A pinch on a trackpad arrives as small turns of the wheel, with Ctrl.
    zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), event);
  },
  { passive: false },
);

// Buttons and keys

const KEYS = {
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: fit,
  "/": () => byId("search").select(),
  ArrowLeft: () => pan(PAN_STEP, 0),
  ArrowRight: () => pan(-PAN_STEP, 0),
  ArrowUp: () => pan(0, PAN_STEP),
  ArrowDown: () => pan(0, -PAN_STEP),
};

byId("zoom-in").addEventListener("click", KEYS["+"]);
byId("zoom-out").addEventListener("click", KEYS["-"]);
byId("fit").addEventListener("click", fit);
window.addEventListener("keydown", (event) => {
  if (
    !KEYS[event.key] ||
    event.target === byId("search") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  event.preventDefault();
  KEYS[event.key]();
});
