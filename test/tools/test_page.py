"""The profile page, in Chromium."""

import itertools
import shutil
from pathlib import Path

import pytest
from saved_models import HOSTILE, countdown, hostile, ladder, save
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from small_models import DIGITS, Builder, floats

from paddle_ir import tools


@pytest.fixture(scope="module")
def browser():
    driver = shutil.which("chromedriver")
    assert driver, "install chromium-driver, as tools/test.sh does"
    options = webdriver.ChromeOptions()
    flags = "headless no-sandbox disable-gpu disable-dev-shm-usage disable-background-networking"
    for flag in [*flags.split(), "window-size=1440,1000", "host-resolver-rules=MAP * ~NOTFOUND"]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, model, *arguments, **options):
        report = tools.profile(model, *arguments, html="page.html", **options)
        self.browser.get(Path("page.html").resolve().as_uri())
        self.browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        return report

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression="node.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((node) => {expression})"
        return self.browser.execute_script(script, selector)

    def timeline(self):
        return self.each("#timeline canvas", "node.toDataURL()")

    def selection_is_in_view(self):
        (box,), (view,) = (
            self.each(x, "node.getBoundingClientRect()") for x in (".group.selected", "#viewport")
        )
        return view["top"] <= box["top"] < box["bottom"] <= view["bottom"] and (
            view["left"] <= box["left"] < box["right"] <= view["right"]
        )


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.get_log("browser") == []  # It would hold errors, and anything that is blocked.
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_the_views_show_the_profile_and_follow_each_other(page):
    report = page.open(DIGITS, shapes="256x1x8x8")
    assert len(page.each("tbody tr")) == len(report.instructions)
    assert page.each(".group.port b")[0] == "image"
    assert page.each(".group small")[1].startswith("conv2d · ")
    assert page.each("#roofline circle")

    times = [float(ms) for ms in page.each("td:nth-child(4)")]
    assert times == sorted(times, reverse=True)
    page.find("th").click()
    assert page.each("td:first-child") == [str(i + 1) for i in range(len(times))]

    page.find(".group.port").click()
    assert "image" in page.find("#details").text
    assert not page.each("tr.selected")
    before = page.timeline()
    page.find("tbody tr").click()
    assert "conv2d:" in page.find("#details").text
    assert "conv2d" in page.find(".group.selected").text
    assert page.timeline() != before

    page.find("#roofline circle:last-of-type").click()
    assert page.each("circle.selected")
    assert page.each("tr.selected")

    page.find("#kinds button").click()
    assert 0 < len(page.each("tbody tr:not(.dimmed)")) < len(times)


def test_the_timeline_zooms_and_is_a_way_to_select(page):
    page.open(DIGITS, shapes="256x1x8x8", threads=1)
    canvas, whole = page.find("#timeline canvas"), page.timeline()
    ActionChains(page.browser).scroll_from_origin(
        ScrollOrigin.from_element(canvas), 0, -300
    ).perform()
    page.browser.execute_async_script("requestAnimationFrame(arguments[0])")
    assert page.timeline() != whole
    page.find("#whole-run").click()
    assert page.timeline() == whole

    for x in range(-300, 300, 20):  # Some places are pauses.
        ActionChains(page.browser, duration=0).move_to_element_with_offset(canvas, x, 10).perform()
        if tip := page.find("#tooltip").text:
            break
    ActionChains(page.browser).click().perform()
    assert tip.splitlines()[0] in page.find("#details").text


def test_every_op_is_in_one_box_and_loops_are_counted(page):
    page.open(countdown("loop"), {"start": floats(3), "step": floats(1), "stop": floats(0)})
    ops = itertools.chain(*page.each(".group:not(.port)", "node.group.ops"))
    assert sorted(int(op.split(":")[1]) for op in ops) == [3, 4, 5, 6, 7, 8, 10]
    assert any(text.startswith("\N{MULTIPLICATION SIGN}3 ") for text in page.each(".group small"))


def test_two_thousand_ops(page):
    page.open(ladder("model", 500), mode="reference")
    boxes = page.each(".group", "[node.offsetTop, node.offsetLeft, node.offsetWidth]")
    assert len(boxes) == 2003
    for (top, left, width), (next_top, next_left, _) in itertools.pairwise(sorted(boxes)):
        assert top < next_top or left + width < next_left
    layers = "groups.every((g, i) => g.inputs.every((k) => node[k].offsetTop < node[i].offsetTop))"
    assert page.browser.execute_script(
        f"const node = document.querySelectorAll('.group'); return {layers}"
    )

    page.find("body").send_keys("/")
    page.browser.switch_to.active_element.send_keys("relu:1903", Keys.ENTER)
    assert page.each("tbody tr:not(.dimmed) td:nth-child(3)") == ["leaky_relu:1903"]
    assert page.each(".chips span") == ["leaky_relu:1903"]
    assert page.selection_is_in_view()


def test_a_model_that_computes_nothing(page):
    model = Builder()
    assert not page.open(save(model, "model", y=model.input("x", [1]))).instructions
    assert page.each(".group b") == ["x", "y"]


def test_names_from_a_model_stay_text(page):
    page.open(hostile("<img src=x>"))
    assert page.each(".group.port b") == [HOSTILE + "in", HOSTILE]
    assert page.each("h1") == ["<img src=x>"]
    assert not page.each("img")
