"""Says where each field was read, what came second, and which features decided between the two."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.apply.choosing import Found
from orepipe.miners.wrappers.apply.linear_scorer import LinearScorer, Shortlist
from orepipe.miners.wrappers.apply.records import Scope, Trace
from orepipe.miners.wrappers.apply.thresholds import FLOOR
from orepipe.miners.wrappers.features.extractor import FeatureExtractor
from orepipe.miners.wrappers.features.feature_types import key_of
from orepipe.miners.wrappers.model import ELEMENT, PATTERN, TEXT_NODE, Rule

SHOWN_FEATURES = 5
SHOWN_STEPS = 4


def explained(traces: Mapping[str, Trace], names: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _field(traces.get(name), spec.fields) for name, spec in names.items()}


def _field(trace: Trace | None, inner: Mapping[str, Any]) -> dict[str, Any]:
    told: dict[str, Any] = {"score": 0.0, "where": None, "runner_up": None, "features": {}}
    if trace is None:
        return told
    found, scope = trace.found, trace.scope
    told["score"] = round(found.score, 2)
    if trace.objects is not None:
        objects = [explained(each.traces, inner) for each in trace.objects]
        return {"score": told["score"], "objects": objects}
    if trace.css:
        told["css"] = trace.css
    runner_up = None if trace.css else _runner_up(found, scope)
    if runner_up:
        score, node, rule = runner_up
        value = next(iter(scope.values(node, rule)), None)
        where = _where(scope, node, rule)
        told["runner_up"] = {"value": value, "score": round(score, 2), "where": where}
    if found.values and (path := found.field.json):
        told["where"] = f"script {path.script}: {path}"
    elif found.places:
        node, rule = found.places[0]
        told["where"] = _where(scope, node, rule)
        told["features"] = _deciding(scope, rule, node, runner_up and runner_up[1])
    return told


def _runner_up(found: Found, scope: Scope) -> tuple[float, int, Rule] | None:
    """The best node that was not taken, whether it would pass or not. The pattern is left aside."""
    taken = {node for node, _ in found.places}
    others = []
    for rule in (*found.field.first, *found.field.further):
        weights = {key_of(name): weight for name, weight in rule.clues.items() if name != PATTERN}
        shortlist = Shortlist(0.0 if taken else FLOOR, len(taken) + 1)
        LinearScorer([weights], [0.0]).fill([shortlist], scope.index, rule.source != TEXT_NODE)
        others += [(min(1.0, each["score"]), each["node"], rule) for each in shortlist.best]
    return max((each for each in others if each[1] not in taken), key=itemgetter(0), default=None)


def _deciding(scope: Scope, rule: Rule, node: int, runner_up: int | None) -> dict[str, float]:
    """The heaviest that speak for the node and not for the runner-up, or against that alone."""
    extractor = FeatureExtractor(scope.index)
    own = extractor.features(node)
    other = set() if runner_up is None else extractor.features(runner_up)
    deciding = [
        (feature, weight)
        for feature, weight in rule.clues.items()
        if feature != PATTERN and key_of(feature) in (own - other if weight > 0 else other - own)
    ]
    return dict(sorted(deciding, key=lambda each: -abs(each[1]))[:SHOWN_FEATURES])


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
        number = scope.page.ordinals[element]
        steps.append(f"{step}:nth-of-type({number})" if number else step)
        element = parent
    endings = {TEXT_NODE: "::text", ELEMENT: ""}
    return " > ".join(reversed(steps)) + endings.get(rule.source, f"::attr({rule.source[1:]})")
