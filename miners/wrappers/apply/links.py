"""Makes the links of a page absolute, as a browser does."""

from contextlib import suppress

from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.wrappers.model import Rule

_LINK_ENDINGS = ("href", "src", "url", "action", "cite", "poster", "data-original")


def reads_links(rule: Rule) -> bool:
    """A part of a link, such as the number in `/item/12`, is no link."""
    is_whole = not (rule.cut.after or rule.cut.number)
    return is_whole and rule.source.startswith("@") and rule.source.endswith(_LINK_ENDINGS)


def base_of(page: PackedTree, address: str) -> str:
    """The page's own `<base href>` is taken relative to its address."""
    bases = page.all_with("base")
    return absolute(address, page.attribute(bases[0], "href").strip()) if bases else address


def absolute(base: str, link: str) -> str:
    """
    >>> absolute("https://shop.example/a/", "../b"), absolute("https://shop.example/", "//[")
    ('https://shop.example/b', '//[')
    """
    from urllib.parse import urljoin

    with suppress(ValueError):
        return urljoin(base, link)
    return link
