// The whole context, and the concepts of it that are drawn. Objects and attributes are numbers.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { objects, attributes, rows, nodes } = data;

const columns = attributes.map(() => []);
rows.forEach((row, object) => row.forEach((attribute) => columns[attribute].push(object)));

nodes.forEach((node, id) => Object.assign(node, { element: byId(`c${id}`), lower: [] }));
for (const node of nodes) {
  node.upper = node.upper.map((id) => nodes[id]);
  node.upper.forEach((upper) => upper.lower.push(node));
}

// The numbers below `size` that are in all the lists, each of which ascends.
function common(lists, size) {
  if (!lists.length) return [...Array(size).keys()];
  return lists.reduce((found, list) => {
    let at = 0;
    return found.filter((each) => {
      while (list[at] < each) at++;
      return list[at] === each;
    });
  });
}

const extentOf = (some) =>
  common(
    some.map((each) => columns[each]),
    objects.length,
  );
const intentOf = (some) =>
  common(
    some.map((each) => rows[each]),
    attributes.length,
  );
const isSubset = (part, whole) => common([part, whole]).length === part.length;

// The concept of the objects that have these attributes. Its `node` is undefined if it is pruned.
// `upper` and `lower` are the nearest nodes that are drawn.
function conceptOf(some) {
  const extent = extentOf(some);
  const intent = intentOf(extent);
  const above = new Set(nodes.filter((node) => isSubset(node.intent, intent)));
  const below = new Set(nodes.filter((node) => isSubset(intent, node.intent)));
  const node = [...above].find((each) => below.has(each));
  const upper =
    node?.upper ?? [...above].filter((each) => !each.lower.some((next) => above.has(next)));
  const lower =
    node?.lower ?? [...below].filter((each) => !each.upper.some((next) => below.has(next)));
  return { extent, intent, node, above, below, upper, lower };
}

// The nodes that stand for a concept in the diagram.
const placesOf = ({ node, upper, lower }) => (node ? [node] : upper.length ? upper : lower);

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const objectName = (object) => (data.areObjectsNamed ? objects[object] : `row ${objects[object]}`);
