"""The HTML page, driven in headless Chromium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from orepipe.formats.diagram.page import page_of
from tests.formats.test_diagram import AWKWARD, awkward_diagram, diagram

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1200,800""".split()
ANIMALS = {"duck": ["flies", "swims"], "鯉": ["swims"], "bat": ["flies", "fur"]}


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
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    return [each.text for each in page.find_elements("css selector", selector)]


def card(page, name):
    return page.find_element("xpath", f"//*[@id='view']//*[name()='text'][.='{name}']/..")


def test_a_click_shows_the_whole_concept(show):
    page = show(diagram(ANIMALS))
    ActionChains(page).click(card(page, "swims")).perform()
    assert (texts(page, "#intent li"), texts(page, "#extent li")) == (["swims"], ["duck", "鯉"])
    assert texts(page, "#neighbours button") == ["↑ without swims", "↓ with flies"]
    assert texts(page, "#extent-heading, #stability") == ["2 objects", "Stability: 0.500 to 0.500"]
    assert sorted(texts(page, ".node.unrelated .attribute")) == ["flies", "fur"]
    find(page, "#neighbours button:last-child").click()
    assert texts(page, "#extent li") == ["duck"]
    ActionChains(page).send_keys(Keys.ESCAPE).perform()
    assert not find(page, "#details").is_displayed()


def test_search_marks_and_visits_its_matches(show):
    page = show(diagram(ANIMALS))
    find(page, "#search").send_keys("F")
    assert sorted(texts(page, ".found .attribute")) == ["flies", "fur"]
    find(page, "#search").send_keys(Keys.BACKSPACE, "鯉", Keys.ENTER)
    assert texts(page, ".selected .object") == ["鯉"]
    find(page, "#search").send_keys("x")
    assert texts(page, ".found") == [] and texts(page, "#status") == ["0 of 6 concepts"]


def test_objects_of_pruned_concepts_are_found_too(show):
    page = show(diagram(ANIMALS, min_count=2))
    find(page, "#search").send_keys("bat", Keys.ENTER)
    assert (texts(page, "#intent li"), texts(page, "#extent li")) == (["flies"], ["duck", "bat"])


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


def test_names_stay_text(show):
    page = show(awkward_diagram())
    assert sorted(texts(page, ".attribute")) == sorted(AWKWARD)
    ActionChains(page).click(find(page, ".node:last-child")).perform()
    assert texts(page, "#intent li") == sorted(AWKWARD)
