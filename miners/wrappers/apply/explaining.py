"""Says where each field was read, what came second, and which features decided between the two."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.linear_scorer import LinearScorer, Shortlist
from orepipe.miners.wrappers.apply.ranking import SHORTLIST
from orepipe.miners.wrappers.apply.records import Schema, Scope, Trace
from orepipe.miners.wrappers.features.extractor import FeatureExtractor
from orepipe.miners.wrappers.features.feature_types import key_of
from orepipe.miners.wrappers.model import ELEMENT, PATTERN, TEXT_NODE, Rule

SHOWN_FEATURES = 5
SHOWN_STEPS = 4
MAX_SCORERS = 256  # one is kept for each choice of the fields' sources

# A node's score, the node, the rule that scored it, and its value.
RunnerUp = tuple[float, int, Rule, str]


class Explainer:
    """Knows rules by their `id`, so it must not outlive its wrapper."""

    def __init__(self) -> None:
        self._clues: dict[int, list[tuple[str, int, float]]] = {}
        self._scorers: dict[tuple[int, ...], LinearScorer] = {}

    def explained(self, traces: Mapping[str, Trace], schema: Schema) -> dict[str, Any]:
        runners_up: dict[str, RunnerUp] = {}
        for scope in {each.scope for each in traces.values()}:
            own = {name: each for name, each in traces.items() if each.scope is scope}
            runners_up |= self._runners_up(own, scope)
        return {
            name: self._field(traces.get(name), runners_up.get(name), spec.fields)
            for name, spec in schema.items()
        }

    def _field(
        self, trace: Trace | None, runner_up: RunnerUp | None, inner: Schema
    ) -> dict[str, Any]:
        told: dict[str, Any] = {"score": 0.0, "where": None, "runner_up": None, "features": {}}
        if trace is None:
            return told
        found, scope = trace.found, trace.scope
        told["score"] = round(found.score, 2)
        if trace.objects is not None:
            objects = [self.explained(each.traces, inner) for each in trace.objects]
            return {"score": told["score"], "objects": objects}
        if trace.css:
            told["css"] = trace.css
        if runner_up:
            score, node, rule, value = runner_up
            where = _where(scope, node, rule)
            told["runner_up"] = {"value": value, "score": round(score, 2), "where": where}
        if found.values and (path := found.field.json):
            told["where"] = f"script {path.script}: {path}"
        elif found.places:
            node, rule = found.places[0]
            told["where"] = _where(scope, node, rule)
            if rule.clues:
                told["features"] = self._deciding(scope, rule, node, runner_up and runner_up[1])
        return told

    def _runners_up(self, traces: Mapping[str, Trace], scope: Scope) -> dict[str, RunnerUp]:
        """Each field's best node with a value that was not taken, whether it would pass or not."""
        fields = {name: trace.found.field for name, trace in traces.items()}
        rules = [(name, r) for name, field in fields.items() for r in field.first + field.further]
        others = []
        for elements in (False, True):
            own = [each for each in rules if (each[1].source != TEXT_NODE) == elements]
            limits = (len(traces[name].found.places) + SHORTLIST for name, _ in own)
            if shortlists := [Shortlist(tuned.FLOOR, limit) for limit in limits]:
                self._scorer([rule for _, rule in own]).fill(shortlists, scope.index, elements)
            for (name, rule), shortlist in zip(own, shortlists, strict=True):
                taken = {node for node, _ in traces[name].found.places}
                for each in shortlist.best:
                    if (node := each["node"]) not in taken and (values := scope.values(node, rule)):
                        others.append((each["score"], name, node, rule, values[0]))
                        break
        others.sort(key=itemgetter(0))
        return {name: (min(1.0, score), *rest) for score, name, *rest in others}  # type: ignore[misc]

    def _scorer(self, rules: Sequence[Rule]) -> LinearScorer:
        if (key := tuple(map(id, rules))) not in self._scorers:
            if len(self._scorers) == MAX_SCORERS:
                self._scorers.clear()
            weights = [{key: weight for _, key, weight in self._clues_of(each)} for each in rules]
            self._scorers[key] = LinearScorer(weights, [tuned.FLOOR] * len(rules))
        return self._scorers[key]

    def _clues_of(self, rule: Rule) -> list[tuple[str, int, float]]:
        """With their keys, the heaviest first. The pattern is left aside."""
        if id(rule) not in self._clues:
            clues = sorted(rule.clues.items(), key=lambda each: -abs(each[1]))
            self._clues[id(rule)] = [(e, key_of(e), weight) for e, weight in clues if e != PATTERN]
        return self._clues[id(rule)]

    def _deciding(self, scope: Scope, rule: Rule, node: int, other: int | None) -> dict[str, float]:
        """The heaviest that speak for the node and not for the other, or against that alone."""
        extractor = FeatureExtractor(scope.index)
        own, theirs = (set() if e is None else extractor.features(e) for e in (node, other))
        alone = own ^ theirs
        clues = self._clues_of(rule)
        deciding = [(e, w) for e, key, w in clues if key in alone and (key in own) == (w > 0)]
        return dict(deciding[:SHOWN_FEATURES])


def _where(scope: Scope, node: int, rule: Rule) -> str:
    """The last steps to it, such as `div#main > p.price::text`."""
    page, node = scope.page.index.packed, scope.on_page(node)
    element = page.parent(node) if page.label(node) == TEXT else node
    steps: list[str] = []
    while element >= 0 and len(steps) < SHOWN_STEPS:
        step, parent = page.label(element), page.parent(element)
        if name := page.attribute(element, "id"):
            steps.append(f"{step}#{name}")
            break
        step += "".join(f".{each}" for each in page.attribute(element, "class").split()[:2])
        number = scope.page.index.ordinal(element)
        steps.append(f"{step}:nth-of-type({number})" if number else step)
        element = parent
    endings = {TEXT_NODE: "::text", ELEMENT: ""}
    return " > ".join(reversed(steps)) + endings.get(rule.source, f"::attr({rule.source[1:]})")
