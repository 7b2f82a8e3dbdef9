"""A browser, and a workspace with markup, fields and a long text, for the page and the report."""

import json
import os
import shutil
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode

import pytest

import textmine

from .conftest import CORPORA

MARKUP = '</script><script>document.title = "ran"</script><img src=x onerror="document.title=1">'
ODD = {
    "id": '=1+1 <b>&"#',
    "text": f"🎉🎉 The president Barack Obama flew to Paris.\r\n{MARKUP} <!-- $title",
    "label": "<i>odd</i>",
    "source": '"><u onclick=alert(1)>',
}
LONG_LABELS = [f"complaints about the delivery of parcels {end}" for end in ("abroad", "at home")]
_BUSY = "return !document.querySelector('h1') || document.querySelector('[aria-busy]') !== null"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Tests must not change it."""
    path = tmp_path_factory.getbasetemp() / "browsed"
    if path.exists():
        return textmine.open(path)
    lines = "".join((CORPORA / f"en/{n}.jsonl").read_text("utf-8") for n in ("sport", "weather"))
    records = [json.loads(line) for line in lines.splitlines()]
    for number, record in enumerate(records):
        record |= {"date": f"{2015 + number % 7}-03-01", "source": ("wire", "desk")[number % 2]}
    for record, label in zip(records, [*LONG_LABELS, None, None]):
        record["label"] = label
    filler = ("It was so." + " " * 90 + "\n") * 650
    long = {"id": "long", "text": f"{filler}At last they saw the lighthouse.\n{filler[:4000]}"}
    unlabelled = {"id": "new", "text": "Heavy rain and wind flooded the town."}
    return textmine.build(*records, long, ODD, unlabelled, workspace=path, lang="en", workers=1)


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    off = ("gpu", "quic", "background-networking", "component-update", "sync")
    for flag in ("headless", "no-first-run", *(f"disable-{name}" for name in off)):
        options.add_argument(f"--{flag}")
    options.add_argument("--window-size=1280,900")
    options.add_argument("--accept-lang=en")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield Browser(opened)


class Browser:
    """Each action waits until the page has all its panels."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 120, 0.05).until(lambda _: condition())

    def settle(self):
        self.until(lambda: not self.run(_BUSY))

    def open(self, url):
        self.driver.get("about:blank")
        self.driver.get(url)
        self.settle()

    def go(self, **place):
        self.run("location.hash = arguments[0]", urlencode(place, doseq=True))
        self.settle()

    def back(self):
        self.driver.back()
        self.settle()

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()
        self.settle()

    def follow(self, text):
        path = f"//a[normalize-space() = '{text}' or div/span = '{text}'] | //summary[. = '{text}']"
        self.driver.find_element("xpath", path).click()
        self.settle()

    def press(self, *keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver, 0).send_keys(*keys).perform()
        self.settle()

    def texts(self, selector):
        every = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"return {every}.map((each) => each.textContent)", selector)

    def targets(self, selector, key):
        every = "[...document.querySelectorAll(arguments[0])]"
        links = self.run(f"return {every}.map((link) => link.getAttribute('href'))", selector)
        return [parse_qs(link[1:])[key][0] for link in links]

    def figures(self, selector):
        cells = self.texts(f"{selector} td")
        return {name: _number(value) for value, name in zip(cells[::2], cells[1::2])}

    def bars(self, title):
        number = self.run(
            "return [...document.querySelectorAll('h2')]"
            ".find((h2) => h2.textContent === arguments[0]).closest('section').dataset.panel",
            title,
        )
        names, values = (self.texts(f"[data-panel='{number}'] li {n}") for n in ("span", "b"))
        return dict(zip(names, map(_number, values)))

    def hit_in_view(self):
        top = self.run("return document.querySelector('.here').getBoundingClientRect().top")
        assert 0 <= top < self.run("return innerHeight")
        return "".join(self.texts(".here"))

    @contextmanager
    def as_phone(self, lang):
        def emulate(width, height, lang):
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            agent = {"userAgent": "Chromium", "acceptLanguage": lang}
            self.driver.execute_cdp_cmd("Emulation.setUserAgentOverride", agent)

        emulate(390, 800, lang)
        try:
            yield
        finally:
            emulate(0, 0, "en")

    def assert_readable(self):
        """Nothing is wider than the screen, and no label of a picture is tiny."""
        assert self.run("return document.documentElement.scrollWidth <= innerWidth")
        boxes = self.run(
            "return [...document.querySelectorAll('svg text')]"
            ".filter((text) => text.checkVisibility({visibilityProperty: true}))"
            ".map((text) => text.getBoundingClientRect().toJSON())"
        )
        assert all(b["height"] >= 12 and b["left"] >= 0 and b["right"] <= 390 for b in boxes)

    def assert_unharmed(self):
        assert not self.texts("img, i, u, main script") and " · " in self.driver.title
        assert self.driver.get_log("browser") == []


def _number(text):
    return int(text.replace(",", "")) if text[-1].isdigit() else text
