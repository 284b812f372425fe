"""The HTML page, driven in headless Chromium."""

import os
import re
import shutil
from dataclasses import replace

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait

from orepipe.formats.diagram.labels import Labelling
from orepipe.formats.diagram.page import page_of
from tests.formats.test_diagram import AWKWARD, awkward_diagram, diagram

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1200,800""".split()
ANIMALS = {"duck": ["flies", "swims"], "鯉": ["swims"], "bat": ["flies", "fur"]}
SCENES = {
    "peak": ["SNOWY_HILL", "SNOW", "age>=9"],
    "hill": ["SNOWY_HILL", "age<9"],
    "far hill": ["SNOWY_HILL"],
    "wood": ["SNOW", "TREES"],
    "Café": ["PALM_TREES"],
}


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Chromium's sandbox refuses to start as root.
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    def open_page(drawn):
        path = tmp_path / "lattice.html"
        path.write_text(page_of(drawn), encoding="utf-8")
        browser.get(path.as_uri())
        return browser

    yield open_page
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    return [each.text for each in page.find_elements("css selector", selector)]


def card(page, name):
    return page.find_element("xpath", f"//*[@id='view']//*[name()='text'][.='{name}']/..")


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def search(page, words):
    """The results, best first."""
    find(page, "#search").send_keys(Keys.CONTROL, "a", Keys.NULL, words)
    return [text.split("\n")[0] for text in texts(page, "#results button")]


def is_within(element, frame):
    inner, outer = element.rect, frame.rect
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def resize(page, width, height):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    page.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")


def test_a_click_shows_the_whole_concept(show):
    page = show(diagram(ANIMALS))
    ActionChains(page).click(card(page, "swims")).perform()
    assert (texts(page, "#intent li"), texts(page, "#extent li")) == (["swims"], ["duck", "鯉"])
    assert texts(page, "#upper button, #lower button") == [
        "no longer require swims\n3 objects",
        "also require flies\n1 object",
    ]
    assert texts(page, "#extent-heading, #stability") == ["2 objects", "Stability: 0.500 to 0.500"]
    assert sorted(texts(page, ".node.unrelated .attribute")) == ["flies", "fur"]
    assert page.title == "duck, 鯉, bat: concept lattice" and texts(page, "#caption") == [""]
    find(page, "#lower button").click()
    assert texts(page, "#extent li") == ["duck"]
    press(page, Keys.ESCAPE)
    assert not find(page, "#details").is_displayed()


def test_search_ranks_whole_names_first_and_takes_several_words(show):
    page = show(diagram(SCENES))
    assert search(page, "snow") == ["SNOW", "SNOWY_HILL"]
    assert search(page, "trees palm") == ["PALM_TREES"]
    assert search(page, "cafe") == ["Café"]
    assert search(page, "age>=9") == ["age>=9"]
    assert search(page, "snowy hill snow") == ["SNOWY_HILL + SNOW", "SNOWY_HILL"]
    assert search(page, "snow trees") == ["SNOW + TREES"]
    press(page, Keys.ENTER)
    assert texts(page, "#extent li") == texts(page, ".selected .object") == ["wood"]
    assert search(page, "wood peak") == ["wood + peak"]
    press(page, Keys.ENTER)
    assert texts(page, "#intent li") == ["SNOW"]
    press(page, "x")
    assert texts(page, "#status") == ["No object or attribute has such a name"]
    assert not find(page, "#details").is_displayed() and texts(page, ".found, .selected") == []


def test_a_pruned_page_says_so_and_shows_whole_rows(show):
    drawn = diagram(ANIMALS, min_count=2)
    cells = [lambda: {"name": list(ANIMALS), "legs": list("202")}]
    context = replace(drawn.diagram.context, cells=cells)
    page = show(Labelling(drawn.diagram._replace(context=context)))
    assert texts(page, "#caption") == ["Pruned: only concepts with at least 2 objects are drawn."]
    search(page, "bat" + Keys.ENTER)
    assert (texts(page, "#intent li"), texts(page, "#extent li")) == (["flies", "fur"], ["bat"])
    assert texts(page, "#cells *") == ["name", "bat", "legs", "2"]
    assert texts(page, ".found .attribute") == ["flies"]
    search(page, "fur" + Keys.ENTER)
    assert "pruned" in find(page, "#note").text and texts(page, "#extent li") == ["bat"]


def test_attributes_can_be_browsed(show):
    page = show(diagram(ANIMALS))
    find(page, "#browse summary").click()
    assert texts(page, "#attributes li") == [
        "flies\n2 objects",
        "swims\n2 objects",
        "fur\n1 object",
    ]
    find(page, "#attributes li:last-child button").click()
    assert texts(page, ".selected .object") == ["bat"]


def test_many_neighbours_have_labels_of_their_own(show):
    rows = {f"o{at}": ["top", "a", "b", "c", "d", f"x{at}", f"y{at}"] for at in range(12)}
    rows |= {f"p{at}": [f"x{at}"] for at in range(12)} | {"q": ["top"]}
    page = show(diagram(rows, min_count=1))
    search(page, "a" + Keys.ENTER)
    assert len(texts(page, "#lower .name")) == 8
    find(page, "#lower .more").click()
    assert sorted(texts(page, "#lower button")) == sorted(
        f"also require y{at}, x{at}\n1 object" for at in range(12)
    )


def test_the_keyboard_alone_searches_moves_and_zooms(show):
    page = show(diagram(ANIMALS))
    duck, canvas = card(page, "duck"), find(page, "#canvas")
    press(page, Keys.TAB, "swims", Keys.ENTER, *[Keys.TAB] * 5)
    assert page.switch_to.active_element.text == "also require flies\n1 object"
    press(page, Keys.ENTER, Keys.ESCAPE)
    assert page.switch_to.active_element == duck
    first = duck.rect
    press(page, Keys.RIGHT, Keys.UP)
    assert (duck.rect["x"], duck.rect["y"]) == pytest.approx((first["x"] - 60, first["y"] + 60))
    press(page, "+", "+", "-")
    assert duck.rect["width"] == pytest.approx(1.4 * first["width"], rel=0.05)
    press(page, *[Keys.LEFT] * 30)
    assert not is_within(duck, canvas)
    press(page, Keys.TAB)
    focused = page.switch_to.active_element
    assert focused != duck and is_within(focused, canvas)
    press(page, Keys.ENTER, "0", "/")
    assert find(page, ".selected") == focused and duck.rect["x"] == pytest.approx(first["x"], abs=3)
    assert page.switch_to.active_element == find(page, "#search")


def test_zoom_drag_and_fit(show):
    page = show(diagram(ANIMALS))
    duck = card(page, "duck")
    first = duck.rect
    find(page, "#zoom-in").click()
    assert duck.rect["width"] == pytest.approx(1.4 * first["width"], rel=0.05)
    ActionChains(page).scroll_from_origin(ScrollOrigin.from_element(duck), 0, 500).perform()
    before = duck.rect
    assert before["width"] < first["width"]
    ActionChains(page).drag_and_drop_by_offset(duck, 60, 0).perform()
    assert duck.rect["x"] == pytest.approx(before["x"] + 60, abs=1)
    assert texts(page, ".selected") == []
    find(page, "#fit").click()
    assert duck.rect == first


def test_a_phone_is_refitted_pinches_and_shows_the_answer(show):
    page = show(diagram(ANIMALS))
    resize(page, 390, 740)
    duck, canvas = card(page, "duck"), find(page, "#canvas")
    assert all(is_within(node, canvas) for node in page.find_elements("css selector", ".node"))
    first = duck.rect
    x, y = first["x"] + first["width"] / 2, first["y"] + first["height"] / 2

    def touch(kind, *offsets):
        points = [{"id": id, "x": x + offset, "y": y} for id, offset in enumerate(offsets)]
        page.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", -30, 30)
    touch("touchMove", -60, 60)
    touch("touchEnd")
    assert duck.rect["width"] == pytest.approx(2 * first["width"], rel=0.05)
    assert duck.rect["x"] + duck.rect["width"] / 2 == pytest.approx(x, abs=2)
    assert texts(page, ".selected") == []
    touch("touchStart", 0)
    touch("touchEnd")
    WebDriverWait(page, 10).until(lambda _: texts(page, "#extent li") == ["duck"])
    assert is_within(find(page, "#extent"), find(page, "body"))


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_both_themes_can_be_read(show, theme):
    page = show(diagram(ANIMALS))
    wish = {"name": "prefers-color-scheme", "value": theme}
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [wish]})

    def luminance(selector, part):
        colour = re.findall(r"\d+", find(page, selector).value_of_css_property(part))
        return sum(
            w * (int(c) / 255) ** 2.2 for w, c in zip((0.21, 0.72, 0.07), colour, strict=False)
        )

    assert (luminance("body", "background-color") < 0.1) == (theme == "dark")
    for ink, paper in [
        (("text.attribute", "fill"), ("rect.attribute-band", "fill")),
        (("text.object", "fill"), ("rect.object-band", "fill")),
        (("text.count", "fill"), (".card", "fill")),
        (("#status", "color"), ("header", "background-color")),
        (("dt.object-band", "color"), ("dt.object-band", "background-color")),
    ]:
        dark, light = sorted((luminance(*ink), luminance(*paper)))
        assert (light + 0.05) / (dark + 0.05) > 4.5


def test_titles_are_shown_and_ids_still_found(show):
    page = show(diagram({"a.c": ["<1@x>"], "b.c": []}, titles={"<1@x>": "Crash on start"}))
    assert texts(page, "text.attribute") == search(page, "1@x") == ["Crash on start"]


def test_names_stay_text(show):
    page = show(awkward_diagram())
    assert sorted(texts(page, ".attribute")) == sorted(AWKWARD)
    assert page.title.startswith("</script> o")
    ActionChains(page).click(find(page, ".node:last-child")).perform()
    assert texts(page, "#intent li") == sorted(AWKWARD)
