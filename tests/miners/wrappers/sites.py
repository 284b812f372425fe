"""Generated sites whose right answers are known."""

from orepipe.formats.wrappers.page_input import html_page, html_tree
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper

WORDS = (
    "amber birch cedar delta ember flint grove heron inlet jasper kelp larch marsh north ochre "
    "pine quartz reed slate thorn umber vale willow yarrow"
).split()


def words(rng, least, most):
    return " ".join(rng.sample(WORDS, rng.randint(least, most))).title()


def product(rng, gaps=0.0):
    """Each field but the name is missing with the chance `gaps`."""
    values = {
        "maker": words(rng, 1, 2) + " Works",
        "price": f"${rng.choice([5, 12, rng.randint(1, 900)])}.{rng.choice(['00', '95'])}",
        "stock": str(rng.randint(1, 400)),
    }
    kept = {name: [value] * (rng.random() >= gaps) for name, value in values.items()}
    return {"name": [words(rng, 3, 4)], **kept}


def page(body, title="Shop"):
    menu = "".join(f'<li><a href="/{each}">{each}</a></li>' for each in ("Home", "Offers", "Help"))
    return (
        f'<title>{title}</title><div id="top"><ul class="menu">{menu}</ul></div>'
        f'<div id="main">{body}</div>'
        '<div class="side"><h4>Bestseller</h4><p><a href="/b">Kettle</a> <i>$3.10</i></p></div>'
        '<div class="foot"><p>Terms of sale</p><p>Write to us</p></div>'
    )


def filled(forms, fields):
    """`forms` has a form for each field, and for a missing one maybe another under `no_FIELD`."""
    return "".join(
        forms[name].format(values[0]) if values else forms.get(f"no_{name}", "")
        for name, values in fields.items()
    )


def learned(*examples, others=()):
    """Each example is markup with its fields, or with a list of its records."""
    return Extractor(
        learn_wrapper(
            [
                Example(html_tree(markup), records=wanted)
                if isinstance(wanted, list)
                else Example(html_tree(markup), wanted)
                for markup, wanted in examples
            ],
            map(html_tree, others),
        )
    )


def records(extractor, markup):
    extraction = extractor.extract(html_tree(markup))
    assert extractor.extract(html_page(markup, attributes=extractor.attributes)) == extraction
    return [record.fields for record in extraction.records]


def fields(extractor, markup):
    (only,) = records(extractor, markup)
    return only
