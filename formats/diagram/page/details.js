// The chosen concept: marked in the diagram, and described in the panel.

const FIRST_CHIPS = 20;
const FIRST_CHOICES = 8;
const MORE = 500;
const STEP_NAMES = 4;
let chosen = null;

function button(text, aside, action) {
  const element = document.createElement("button");
  element.className = "name";
  element.append(text);
  if (aside) element.appendChild(document.createElement("small")).textContent = aside;
  element.addEventListener("click", action);
  return element;
}

// Lists a button for each of the first members, and one that adds more.
function fill(list, members, buttonFor, first) {
  const add = (element) => list.appendChild(document.createElement("li")).appendChild(element);
  function extend(start, stop) {
    const added = members.slice(start, stop).map((member) => add(buttonFor(member)));
    if (stop < members.length) {
      const more = add(
        button(`${(members.length - stop).toLocaleString("en")} more…`, "", () => {
          more.parentElement.remove();
          extend(stop, stop + MORE)[0].focus();
        }),
      );
      more.className = "more";
    }
    return added;
  }
  list.replaceChildren();
  extend(0, first);
}

// Something to go to: the concept of `attributes`, under a heading.
const nodeTarget = (node) => ({ heading: "", attributes: node.intent });
const attributeTarget = (at) => ({
  heading: attributes[at],
  id: data.attributeIds[at],
  attributes: [at],
});
const objectTarget = (at) => ({
  heading: objectName(at),
  id: data.objectIds[at],
  attributes: rows[at],
  isObject: true,
  at,
});

// The button that was pressed may be gone afterwards, so the focus moves to the heading.
const targetButton = (target, text = target.heading, aside = "") =>
  button(text, aside, () => {
    visit(target);
    byId("heading").focus();
  });

function visit(target) {
  choose(target);
  placesOf(chosen).slice(0, 1).forEach(bringIntoView);
}

function mark(concepts) {
  const places = new Set(concepts.flatMap(placesOf));
  nodes.forEach((node) => node.element.classList.toggle("found", places.has(node)));
}

// With no target, nothing is chosen.
function choose(target) {
  chosen = target ? conceptOf(target.attributes) : null;
  const { above, below } = chosen ?? { above: new Set(), below: new Set() };
  for (const node of nodes) {
    node.element.classList.toggle("selected", node === chosen?.node);
    node.element.classList.toggle("unrelated", !!chosen && !above.has(node) && !below.has(node));
  }
  for (const edge of document.querySelectorAll(".edge")) {
    const isRelated = above.has(nodes[edge.dataset.lower]) || below.has(nodes[edge.dataset.upper]);
    edge.classList.toggle("related", isRelated);
    edge.classList.toggle("unrelated", !!chosen && !isRelated);
  }
  mark(chosen ? [chosen] : []);
  byId("details").hidden = !chosen;
  byId("help").hidden = byId("results").hidden = !!chosen;
  byId("panel").scrollTop = 0;
  if (chosen) describe(target, chosen);
}

function describe(target, { intent, extent, node, upper, lower }) {
  byId("heading").textContent =
    (target.heading || nameOf(node)) + (target.id ? ` ${target.id}` : "");
  byId("note").textContent = node
    ? ""
    : extent.length
      ? "Its concept is pruned from the diagram, but what follows is complete."
      : "No object has all of these.";
  const [ofIt, withThem] = target.isObject ? ["It has ", " with all of these"] : ["", ""];
  const [attributeCount, objectCount] = [
    counted(intent.length, "attribute"),
    counted(extent.length, "object"),
  ];
  section(
    "intent",
    ofIt + attributeCount,
    intent,
    (at) => targetButton(attributeTarget(at)),
    FIRST_CHIPS,
  );
  section(
    "extent",
    objectCount + withThem,
    extent,
    (at) => targetButton(objectTarget(at)),
    FIRST_CHIPS,
  );
  showCells(
    target.isObject
      ? Object.entries(data.cells).map(([name, cells]) => [name, cells[target.at]])
      : [],
  );
  steps("upper", "no longer require", upper, (other) => without(intent, other.intent));
  steps("lower", "also require", lower, (other) => without(other.intent, intent));
  const bounds = node?.stability?.map((bound) => bound.toFixed(3));
  byId("stability").textContent = bounds ? `Stability: ${bounds.join(" to ")}` : "";
}

function showCells(pairs) {
  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  byId("cells").replaceChildren(
    ...pairs.flatMap(([name, cell]) => [element("dt", name), element("dd", cell)]),
  );
  byId("cells").parentElement.hidden = !pairs.length;
}

function section(id, heading, members, buttonFor, first) {
  byId(`${id}-heading`).textContent = heading;
  fill(byId(id), members, buttonFor, first);
}

// In a large diagram the next concept may be far off, so each edge is a button too.
function steps(id, verb, neighbours, differenceTo) {
  const largestFirst = neighbours.toSorted((one, other) => other.support - one.support);
  const short = new Map(neighbours.map((node) => [node, listed(differenceTo(node), STEP_NAMES)]));
  const isAmbiguous = (node) =>
    neighbours.some((other) => other !== node && short.get(other) === short.get(node));
  const label = (node) =>
    isAmbiguous(node) ? listed(differenceTo(node), Infinity) : short.get(node);
  const buttonFor = (node) =>
    targetButton(nodeTarget(node), `${verb} ${label(node)}`, counted(node.support, "object"));
  fill(byId(id), largestFirst, buttonFor, FIRST_CHOICES);
  byId(id).parentElement.hidden = !neighbours.length;
}

function without(some, others) {
  const leftOut = new Set(others);
  return some.filter((each) => !leftOut.has(each));
}

// The rarest attributes come first, since they tell concepts apart. Mails may share a title.
function listed(some, most) {
  const rarestFirst = some.toSorted((one, other) => columns[one].length - columns[other].length);
  const fullName = (at) =>
    data.attributeIds[at] ? `${attributes[at]} ${data.attributeIds[at]}` : attributes[at];
  if (most === Infinity) return rarestFirst.map(fullName).join(", ");
  const shown = [...new Set(rarestFirst.map((at) => attributes[at]))].slice(0, most);
  return (
    shown.join(", ") + (some.length > shown.length ? ` and ${some.length - shown.length} more` : "")
  );
}

function nameOf({ intent, support }) {
  if (!intent.length) return "All objects";
  return support ? listed(intent, STEP_NAMES) : "All attributes";
}

for (const node of nodes) {
  const { element } = node;
  element.setAttribute("tabindex", "0");
  element.setAttribute("role", "button");
  element.setAttribute("aria-label", `${nameOf(node)}: ${counted(node.support, "object")}`);
  element.addEventListener("focus", () => element.matches(":focus-visible") && bringIntoView(node));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose(nodeTarget(node));
    byId("heading").focus();
  });
}
canvas.addEventListener("click", (event) => {
  const node = nodes.find((each) => each.element.contains(event.target));
  if (wasTap()) choose(node && nodeTarget(node));
});
window.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !chosen) return;
  if (byId("details").contains(document.activeElement))
    (chosen.node?.element ?? byId("search")).focus();
  choose(null);
});
window.addEventListener("resize", () => {
  fit();
  if (chosen?.node) bringIntoView(chosen.node);
});

const commonestFirst = [...attributes.keys()].sort(
  (one, other) => columns[other].length - columns[one].length,
);
const attributeButton = (at) =>
  targetButton(attributeTarget(at), attributes[at], counted(columns[at].length, "object"));
section(
  "attributes",
  `Browse ${counted(attributes.length, "attribute")}`,
  commonestFirst,
  attributeButton,
  MORE,
);
byId("key").open = innerWidth > 700;
