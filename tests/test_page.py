"""The live page, in a browser, beside what the commands say; and the views as HTML."""

import re
import shutil
from html import unescape
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selenium.webdriver import Keys

import textmine
from textmine.api import (
    Bar,
    Chart,
    Excerpt,
    Heat,
    Histogram,
    HtmlRenderer,
    InContext,
    Joined,
    Marked,
    Point,
    Ref,
    Result,
    Say,
    Scatter,
    Shaded,
    Table,
    Tree,
    command,
    to_html,
)
from textmine.output.html_trees import shortened
from textmine.plugins.questions.page.frame import translated
from textmine.plugins.questions.page.page import Page, wording

from . import browsing
from .browsing import MARKUP, ODD
from .conftest import write

browser, workspace = browsing.browser, browsing.workspace


class Favourite(Result):
    def view(self):
        return Table([(Ref("our word", term="rain"), MARKUP)])


@command(reads="workspace")
def favourite() -> Favourite:
    """Name a word."""
    return Favourite()


@pytest.fixture(scope="module")
def server(workspace):
    with textmine.open(workspace.path, plugins=[favourite]).serve(port=0) as serving:
        yield serving


@pytest.fixture
def page(server, browser):
    browser.open(server.link + "#screen=documents")
    yield browser
    browser.assert_unharmed()


def test_the_filter_applies_to_every_screen_and_outlasts_a_reload(page, workspace):
    page.follow("source")
    page.until(lambda: page.texts(".menu a"))
    page.follow("wire")
    page.follow("Overview")
    page.driver.refresh()
    page.settle()
    where = {"where": "source=wire"}
    assert page.figures(".figures")["Documents"] == workspace.count(**where).rows[0].documents
    frequent = workspace.frequent(top=8, **where).words
    assert page.bars("Frequent terms") == {word.term: word.count for word in frequent}
    page.follow("Portraits")
    assert page.texts(".tm-ring0 title") == [b.term for b in workspace.portrait(**where).terms]
    page.follow("Map")
    ids = [row.group for row in workspace.count(by="id", **where).rows]
    assert sorted(page.targets(".tm-scatter a", "id")) == sorted(ids)
    page.click(".chip")
    assert len(page.texts(".tm-scatter a")) == workspace.status().documents
    page.back()
    assert page.texts(".chip") == ["source=wire"]


def test_themes_are_those_of_clusters(page, workspace):
    page.follow("Themes")
    themes = workspace.clusters().clusters
    assert sorted(page.texts(".theme h2")) == sorted(theme.name for theme in themes)
    page.click(".theme blockquote a")
    assert page.hit_in_view() in {s.text for theme in themes for s in theme.sentences}


def test_a_bar_leads_to_its_sentences_and_those_to_the_hit(page, workspace):
    page.go(screen="timeline", terms="rain")
    (year,) = page.targets("[data-panel='1'] .tm-course a", "where")[:1]
    page.click("[data-panel='1'] .tm-course a .tm-column")
    lines = workspace.concordance("rain", where=year).lines
    assert page.targets(".tm-lines a", "at") == [f"{n.start}-{n.end}" for n in lines] != []
    page.click(".tm-lines a")
    assert page.hit_in_view() == lines[0].text
    assert page.texts(".tm-text") == [workspace.show(lines[0].id).text]
    page.go(id="long", term="lighthouse")
    assert page.hit_in_view() == "lighthouse"


def test_the_bot_completes_follows_up_and_shows_a_plugin_s_command(page, workspace):
    page.follow("Ask")
    assert page.texts(".offers a")
    page.press("/", "/similar rain\n")
    page.press("more\n")
    assert (
        page.texts("#talk section:first-child td a") == workspace.similar("rain", top=20).terms[10:]
    )
    page.press("/favou")
    page.until(lambda: page.texts("#completions li") == ["/favouriteName a word."])
    page.press("\t", "\n")
    page.driver.refresh()
    page.settle()
    assert page.texts("#talk section:first-child td") == ["our word", MARKUP]
    page.follow("our word")
    assert page.figures(".lines")["Mentions"] == workspace.concordance("rain").total


def test_a_question_in_a_link_may_only_read(page, workspace):
    page.go(line="/count rain")
    assert "rain" in page.texts("#talk section:first-child td")
    page.go(line="/remove new")
    assert "not open" in page.texts(".tm-error")[0] and workspace.show("new")


def test_markup_stays_text_and_a_wrong_address_is_explained(page):
    page.go(id=ODD["id"], term="Paris")
    assert page.texts(".tm-text") == [ODD["text"]] and page.hit_in_view() == "Paris"
    assert {ODD["label"], ODD["source"]} < set(page.texts(".fields td"))
    page.go(where=f"source={MARKUP}")
    assert page.texts(".chip") == [f"source={MARKUP}"] and "no document" in page.texts("#tools")[0]


def test_the_game_in_russian_on_a_phone(server, browser):
    with browser.as_phone("ru"):
        browser.open(server.link + "#screen=game")
        browser.until(lambda: len(browser.texts("#board a")) == 16)
        browser.click("#board a")
        browser.until(lambda: len(browser.texts("#board a")) == 15)
        assert browser.texts("h1") == ["Ассоциации"]
        assert re.match("[а-яё]", browser.texts("#board td")[0], re.IGNORECASE)
        browser.assert_readable()


def test_one_key_labels_and_moves_on(workspace, browser):
    own = textmine.open(shutil.copytree(workspace.path, "copy"))
    with own.serve(port=0) as server:
        browser.open(server.link + "#screen=documents")
        browser.follow("Label")
        first, second, *_ = browser.targets(".queue a", "id")
        browser.press("\t", Keys.ENTER)
        chosen = browser.texts("#classes button")[1][1:]
        browser.press("2")
        browser.until(lambda: browser.texts("#heading p") == [second])
        browser.driver.get("about:blank")
    assert own.show(first).fields["label"] == chosen


@pytest.mark.parametrize("dropped", [False, True])
def test_with_no_workspace_a_chosen_file_or_a_dropped_folder_is_built(browser, dropped):
    file = write("notes/rain.txt", "Heavy rain and wind flooded the town of Bristol.").resolve()
    write("notes/old/sun.txt", "The sun came out over the hills at last.")
    with textmine.open().serve(port=0) as server:
        browser.open(server.link)
        if dropped:
            data = {"items": [], "files": [str(file.parent)], "dragOperationsMask": 1}
            for step in ("dragEnter", "dragOver", "drop"):
                event = {"type": step, "x": 300, "y": 300, "data": data}
                browser.driver.execute_cdp_cmd("Input.dispatchDragEvent", event)
        else:
            browser.driver.find_element("css selector", "#drop input").send_keys(str(file))
        browser.until(lambda: browser.texts(".figures td"))
        browser.settle()
    ids = sorted(entry.id for entry in textmine.open().built.entries("en"))
    assert ids == (["notes/old/sun.txt", "notes/rain.txt"] if dropped else ["rain.txt"])


def test_a_public_page_offers_no_change(workspace, browser):
    with workspace.serve(port=0, public=True) as server:
        browser.open(f"{server.url}/#{urlencode({'id': 'new'})}")
        assert browser.texts(".tm-text") and not browser.texts("#labelling, .tm-error")
        assert "Label" not in browser.texts("nav a")


@settings(max_examples=15)
@given(st.text(max_size=30) | st.just(MARKUP))
def test_no_text_of_any_view_becomes_markup(text):
    def shown(text):
        ref = Ref(f"a{text}", term=f"a{text}", hint=f"a{text}")
        views = [
            Say(Joined([ref, text], text)),
            Table([(ref, Bar(0.5), 1)], [ref, text, text]),
            Tree(ref, 1, [Tree(ref, 1, [Tree(ref, 0.5)] * 12)]),
            Marked(f"a{text}", [(0, 1, ref)]),
            InContext([(ref, text, text, text)], ref),
            Excerpt(f"a{text}", [(0, 1)], ref, 1, ref, ref),
            *(Chart([ref], {ref: [1], "": [None]}, ref, ordered) for ordered in (True, False)),
            Heat([ref], [ref], [[0.5]], ref),
            Scatter([Point(0, 0, ref, ref), Point(1, 1)], [(0, 1)], ref),
            Histogram([0, 1], {ref: [2]}, ref),
            Shaded([(ref, 1.0, 0.5)], ref),
        ]
        tags = re.findall(r'<(\w+)((?: [\w-]+="[^"<>]*")*)>|[<>]', HtmlRenderer().render(views))
        return {(name, re.sub('"[^"]*"', "", attributes)) for name, attributes in tags}

    assert shown(text) == shown("plain")


@given(st.text())
def test_a_text_keeps_its_offsets_in_html(text):
    html = HtmlRenderer().render([Marked(text, [])])
    assert len(unescape(re.sub("<[^>]*>", "", html))) == len(text)


@given(st.lists(st.text("ab", max_size=14), unique=True))
def test_labels_that_are_cut_still_differ(labels):
    assert len(set(shortened(labels, 6))) == len(labels)


def test_a_notebook_has_no_links_and_a_terminal_no_trace_of_them(shell, samples):
    found = samples.concordance("rain")
    assert "<a href=" in to_html(found) and "<a " not in found._repr_html_()
    assert "#id=" not in shell("concordance", "rain", "-w", samples.path).out


def test_remarks_are_russian_and_the_documents_words_stay(samples):
    def shown(result):
        page = Page(samples, speech="ru")
        return page.html.render(translated(page, result.view()))

    assert "вершины ядра" in shown(samples.run("graph stats"))
    assert "прилагательные: " in shown(samples.collocates("team"))
    assert ">words<" in shown(samples.run("graph follows", "a", text="a words a river"))


def test_every_word_of_the_page_has_its_russian():
    english, russian = wording("en"), wording("ru")
    assert all(english[table].keys() == russian[table].keys() for table in ("words", "script"))
