"use strict";
const byId = (id) => document.getElementById(id);
const { width, height, objects, attributes, nodes } = JSON.parse(byId("data").textContent);
const canvas = byId("canvas");
const MAX_LISTED = 10000;

nodes.forEach((node, id) => Object.assign(node, { element: byId(`c${id}`), lower: [] }));
nodes.forEach((node, id) => node.upper.forEach((upper) => nodes[upper].lower.push(id)));

// Zoom and pan

const view = { x: 0, y: 0, scale: 1 };

function show(x, y, scale) {
  Object.assign(view, { x, y, scale });
  byId("view").setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  canvas.classList.toggle("far", scale < 0.2);
}

function centreOn(x, y, scale) {
  show(canvas.clientWidth / 2 - x * scale, canvas.clientHeight / 2 - y * scale, scale);
}

function fit() {
  const scale = Math.min(canvas.clientWidth / (width + 40), canvas.clientHeight / (height + 40));
  centreOn(width / 2, height / 2, Math.min(scale, 1.5));
}

function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(8, Math.max(0.01, view.scale * factor));
  const change = scale / view.scale;
  show(x - (x - view.x) * change, y - (y - view.y) * change, scale);
}

function bringIntoView(id) {
  const box = nodes[id].element.getBoundingClientRect();
  const x = (box.x + box.width / 2 - view.x) / view.scale;
  const y = (box.y + box.height / 2 - view.y) / view.scale;
  centreOn(x, y, Math.max(view.scale, 1));
}

let press = null;

canvas.addEventListener("pointerdown", (event) => {
  press = { x: event.clientX, y: event.clientY, from: { ...view }, isDrag: false };
});
window.addEventListener("pointermove", (event) => {
  if (!press) return;
  const [right, down] = [event.clientX - press.x, event.clientY - press.y];
  press.isDrag ||= Math.hypot(right, down) > 4;
  if (press.isDrag) show(press.from.x + right, press.from.y + down, view.scale);
});
window.addEventListener("pointerup", (event) => {
  if (press && !press.isDrag) select(nodes.findIndex((node) => node.element.contains(event.target)));
  press = null;
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 500), event.clientX, event.clientY);
}, { passive: false });
byId("zoom-in").addEventListener("click", () => zoom(1.4));
byId("zoom-out").addEventListener("click", () => zoom(1 / 1.4));
byId("fit").addEventListener("click", fit);

// Selection

function reachable(id, direction) {
  const found = new Set([id]);
  for (const each of found) nodes[each][direction].forEach((next) => found.add(next));
  return found;
}

function list(id, noun, names, members, own) {
  const cut = members.length > MAX_LISTED ? `, of which the first ${MAX_LISTED}` : "";
  byId(`${id}-heading`).textContent = `${members.length} ${noun}${members.length === 1 ? "" : "s"}${cut}`;
  const isOwn = new Set(own);
  byId(id).replaceChildren(...members.slice(0, MAX_LISTED).map((member) => {
    const item = document.createElement("li");
    item.textContent = names[member];
    item.classList.toggle("own", isOwn.has(member));
    return item;
  }));
}

// In a large diagram the next concept may be far off, so each edge is a button too.
function stepButton(arrow, target, more, fewer) {
  const shared = new Set(fewer.intent);
  const names = more.intent.filter((each) => !shared.has(each)).map((each) => attributes[each]);
  const button = document.createElement("button");
  button.textContent = `${arrow} ${names.slice(0, 3).join(", ")}${names.length > 3 ? ", …" : ""}`;
  button.addEventListener("click", () => visit(target));
  return button;
}

function visit(id) {
  select(id);
  bringIntoView(id);
}

// Shows a concept with those above and below it; -1 shows none.
function select(id) {
  const chosen = nodes[id];
  const [above, below] = chosen ? [reachable(id, "upper"), reachable(id, "lower")] : [new Set(), new Set()];
  nodes.forEach((node, each) => {
    node.element.classList.toggle("selected", each === id);
    node.element.classList.toggle("unrelated", id >= 0 && !above.has(each) && !below.has(each));
  });
  for (const edge of document.querySelectorAll(".edge")) {
    const isRelated = above.has(+edge.dataset.lower) || below.has(+edge.dataset.upper);
    edge.classList.toggle("related", isRelated);
    edge.classList.toggle("unrelated", id >= 0 && !isRelated);
  }
  byId("details").hidden = !chosen;
  byId("help").hidden = id >= 0;
  if (!chosen) return;
  const extent = new Set([...below].flatMap((each) => nodes[each].lowest));
  list("intent", "attribute", attributes, chosen.intent, chosen.own);
  list("extent", "object", objects, [...extent].sort((a, b) => a - b), chosen.lowest);
  byId("neighbours").replaceChildren(
    ...chosen.upper.map((each) => stepButton("↑ without", each, chosen, nodes[each])),
    ...chosen.lower.map((each) => stepButton("↓ with", each, nodes[each], chosen)),
  );
  const bounds = chosen.stability?.map((bound) => bound.toFixed(3));
  byId("stability").textContent = bounds ? `Stability: ${bounds.join(" to ")}` : "";
}

nodes.forEach((node, id) => {
  node.element.setAttribute("tabindex", "0");
  node.element.addEventListener("keydown", (event) => event.key === "Enter" && select(id));
});
window.addEventListener("keydown", (event) => event.key === "Escape" && select(-1));

// Search

const fold = (text) => text.normalize("NFKC").toLowerCase();
const [foldedObjects, foldedAttributes] = [objects.map(fold), attributes.map(fold)];
let matches = [];

// An attribute is found at the highest concepts that have it: its own may have been pruned.
for (const node of nodes) {
  const inherited = new Set(node.upper.flatMap((upper) => nodes[upper].intent));
  node.names = [
    ...node.intent.filter((each) => !inherited.has(each)).map((each) => foldedAttributes[each]),
    ...node.lowest.map((each) => foldedObjects[each]),
  ];
}

function search() {
  const wanted = fold(byId("search").value.trim());
  const isMatch = (node) => wanted !== "" && node.names.some((name) => name.includes(wanted));
  matches = [...nodes.keys()].filter((id) => nodes[id].element.classList.toggle("found", isMatch(nodes[id])));
  const found = `${matches.length} of ${nodes.length} concepts${matches.length ? "; Enter goes to the next" : ""}`;
  byId("status").textContent = wanted ? found : `${nodes.length} concept${nodes.length === 1 ? "" : "s"}`;
}

byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !matches.length) return;
  visit(matches[0]);
  matches.push(matches.shift());
});

search();
fit();
