// Finding names. Case, accents and the punctuation between words do not count, so "palm trees"
// finds PALM_TREES. Words that name several attributes or objects find the concept of them all.

const MARKED_RESULTS = 50;
const [SAME, SAME_WORDS, HAS_WORDS, HAS_STARTS, HAS_PARTS, NO_MATCH] = [0, 1, 2, 3, 4, 5];

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}\p{M}]+|[<>]=?/gu) ?? [];

function entry(target, at) {
  const text = target.id ? `${target.heading} ${target.id}` : target.heading;
  return { target, at, text: fold(text), words: wordsOf(text) };
}

let entries = null; // made at the first search
const allEntries = () =>
  (entries ??= [
    ...commonestFirst.map((at) => entry(attributeTarget(at), at)),
    ...objects.map((_, at) => entry(objectTarget(at), at)),
  ]);

function rank(name, words, text) {
  if (name.text === text) return SAME;
  if (!words.length) return name.text.includes(text) ? HAS_PARTS : NO_MATCH;
  if (!words.every((word) => name.text.includes(word))) return NO_MATCH;
  if (name.words.join(" ") === words.join(" ")) return SAME_WORDS;
  if (words.every((word) => name.words.includes(word))) return HAS_WORDS;
  return words.every((word) => name.words.some((each) => each.startsWith(word)))
    ? HAS_STARTS
    : HAS_PARTS;
}

function matches(names, words, text = words.join(" ")) {
  const ranked = names.map((name) => ({ name, rank: rank(name, words, text) }));
  return ranked
    .filter((each) => each.rank < NO_MATCH)
    .sort((one, other) => one.rank - other.rank || one.name.words.length - other.name.words.length);
}

// Cuts the words into runs that each match a name. The cut whose worst match is best wins, and
// of those the one with the fewest names.
function bestCut(names, words) {
  const best = [{ names: [], rank: SAME_WORDS }]; // for each number of leading words
  const isBetter = (cut, other) =>
    (cut.rank - other.rank || cut.names.length - other.names.length) < 0;
  for (let start = 0; start < words.length; start++) {
    let candidates = best[start] ? names : [];
    for (let stop = start + 1; stop <= words.length && candidates.length; stop++) {
      const found = matches(candidates, words.slice(start, stop));
      candidates = found.map((each) => each.name);
      if (!found.length) break;
      const cut = {
        names: [...best[start].names, found[0].name],
        rank: Math.max(best[start].rank, found[0].rank),
      };
      if (!best[stop] || isBetter(cut, best[stop])) best[stop] = cut;
    }
  }
  return best[words.length];
}

function combination(words, isObject) {
  const cut = bestCut(
    allEntries().filter((name) => !!name.target.isObject === isObject),
    words,
  );
  const names = [...new Set(cut?.names)];
  if (names.length < 2) return [];
  const members = names.map((name) => name.at);
  const heading = names.map((name) => name.target.heading).join(" + ");
  return [
    {
      name: { target: { heading, attributes: isObject ? intentOf(members) : members } },
      rank: cut.rank,
    },
  ];
}

function targetsFor(query) {
  const words = wordsOf(query);
  const found = [
    ...matches(allEntries(), words, fold(query)),
    ...combination(words, false),
    ...combination(words, true),
  ];
  return found.sort((one, other) => one.rank - other.rank).map((each) => each.name.target);
}

let results = [];
let nextResult = 0;

function resultButton(target) {
  const size = target.isObject
    ? counted(target.attributes.length, "attribute")
    : counted(extentOf(target.attributes).length, "object");
  return targetButton(target, target.heading, size);
}

function search() {
  const query = byId("search").value.trim();
  [results, nextResult] = [query ? targetsFor(query) : [], 0];
  choose(null);
  fill(byId("results"), results, resultButton, FIRST_CHOICES);
  mark(results.slice(0, MARKED_RESULTS).map((target) => conceptOf(target.attributes)));
  const sizes = [
    counted(nodes.length, "concept"),
    counted(objects.length, "object"),
    counted(attributes.length, "attribute"),
  ];
  const outcome = results.length
    ? `${counted(results.length, "result")}; Enter goes to the next`
    : "No object or attribute has such a name";
  byId("status").textContent = query ? outcome : sizes.join(", ");
}

byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && results.length)
    visit(results[nextResult++ % results.length]);
});
search();
fit();
