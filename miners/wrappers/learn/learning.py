"""From example pages to a wrapper."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.features.extractor import SPELLINGS
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.examples import Example, Wanted, checked_page, without_bad_values
from orepipe.miners.wrappers.learn.misses import misses
from orepipe.miners.wrappers.learn.objects import learn_record
from orepipe.miners.wrappers.learn.schema import (
    Schema,
    required_in,
    schema_of,
    settle_notations,
    settle_pins,
)
from orepipe.miners.wrappers.learn.template_clustering import (
    classes_of,
    cluster_by_template,
    subjects_of,
    template_of,
)
from orepipe.miners.wrappers.model import Template, Wrapper

# Further pages without examples would tell little more about the template.
MAX_OTHER_PAGES = 20
# Of many examples, each round adds so many of those that the wrapper still gets wrong.
EXAMPLES_PER_ROUND = 12
MAX_ROUNDS = 5


def learn_wrapper(
    examples: Sequence[Example],
    other_pages: Iterable[Tree] = (),
    *,
    css: Mapping[str, str] | None = None,
    field_types: Mapping[str, str] | None = None,
    on_bad: Callable[[Example, DataError], object] | None = None,
) -> Wrapper:
    """`other_pages` help to tell the template from the data. `css` and `field_types` are by field.

    One error lists all that is wrong with the examples. Given `on_bad`, that is called for each
    fault instead, and the rest is learned.
    """
    examples = list(checks.instances(examples, "examples", Example))
    pages = islice(checks.collection(other_pages, "other_pages", "trees"), MAX_OTHER_PAGES)
    others = list(checks.each(pages, "other_pages", "trees", checked_page))
    if on_bad is not None and not callable(on_bad):
        raise checks.wrong("on_bad", "a function", on_bad)
    schema = schema_of(examples, css, field_types)
    faults: list[DataError] = []
    try:
        wrapper = _learned(examples, others, schema, on_bad or (lambda _, e: faults.append(e)))
    except DataError:
        if not faults:
            raise
    if len(faults) > 1:
        raise DataError("\n".join([f"the examples have {len(faults)} faults:", *map(str, faults)]))
    if faults:
        raise faults[0]
    return wrapper


def _learned(
    examples: Sequence[Example],
    others: Sequence[Tree],
    schema: Schema,
    on_bad: Callable[[Example, DataError], object],
) -> Wrapper:
    pinned = [name for name, spec in schema.items() if spec.css]
    # By what is left of each, the example as it was given.
    sound = [(without_bad_values(each, pinned, on_bad), each) for each in examples]
    while True:
        kept = [each for each, _ in sound]
        if not (pinned or any(wanted.leaves() for each in kept for wanted in each.wanted)):
            raise DataError("no example has a value", "copy the wanted values from a page or two")
        if not (kept or others):
            raise DataError("there is no page to learn from")
        try:
            wrapper = _in_rounds(kept or [Example(page) for page in others], others, schema)
            break
        except DataError as error:
            blamed = [at for at, each in enumerate(kept) if each.page.id == error.file]
            if len(blamed) != 1:
                raise
            on_bad(sound.pop(blamed[0])[1], error)
    settle_pins(wrapper, kept, [*(each.page for each in kept), *others])
    settle_notations(wrapper, kept, others)
    return wrapper


def _in_rounds(examples: Sequence[Example], others: Sequence[Tree], schema: Schema) -> Wrapper:
    subjects = dict(zip(map(id, examples), subjects_of(examples, others), strict=True))
    used: dict[int, Example] = {}
    wrong = {id(example): example for example in examples}
    for _ in range(MAX_ROUNDS):
        step = -(-len(wrong) // EXAMPLES_PER_ROUND)
        used |= dict(islice(wrong.items(), 0, None, step))
        templates = _templates([*used.values()], subjects, others, schema)
        wrapper = Wrapper([*schema], [*templates], schema)
        unused = [example for example in examples if id(example) not in used]
        wrong = {id(miss.example): miss.example for miss in misses(wrapper, unused)}
        if not wrong:
            break
    return wrapper


def _templates(
    examples: Sequence[Example],
    subjects: Mapping[int, int],
    other_pages: Sequence[Tree],
    schema: Schema,
) -> Iterator[Template]:
    spellings = dict(SPELLINGS)
    kinds: dict[tuple[bool, int], dict[ExamplePage, Sequence[Wanted]]] = defaultdict(dict)
    for example in examples:
        fields, *records = (each.as_fields() for each in example.wanted)
        page = ExamplePage(PageIndex(example.page, spellings), spellings, fields, records)
        kinds[example.records is not None, subjects[id(example)]][page] = example.wanted
    # Confidence can only choose between templates that have much the same fields.
    needs_classes = len(kinds) > len({is_list for is_list, _ in kinds})
    for _, wanted in sorted(kinds.items()):
        rivals = [page for each in kinds.values() if each is not wanted for page in each]
        others = [ExamplePage(PageIndex(page, spellings), spellings, {}) for page in other_pages]
        for cluster in cluster_by_template(list(wanted), others, rivals):
            own = {page: wanted[page][0] for page in cluster if page in wanted}
            listed = {page: wanted[page][1:] for page in own}
            template = template_of(cluster, rivals)
            template.example_classes = classes_of(own) if needs_classes else []
            template.fields, template.objects = learn_record(own, schema)
            if any(listed.values()):
                from orepipe.miners.wrappers.learn.listings import learn_listing

                vars(template).update(vars(learn_listing(listed, schema)))
            items = [record for each in listed.values() for record in each]
            template.required = [*required_in([*own.values()]), *required_in(items)]
            yield template
