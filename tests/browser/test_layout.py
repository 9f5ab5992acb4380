"""No word in any picture is clipped or overlaps another, at any extreme, wide or narrow."""

import pytest

from ilab import labs
from ilab.draw import Picture, Sheet
from ilab.hosts.page import page_html
from ilab.interaction import Diagram
from ilab.practice.topics import TOPICS
from tools.browser import crossed_words, still_page, text_faults
from tools.look import cases_page, problems_page

PICTURES = labs.catalogue() | labs.diagrams()


@pytest.mark.parametrize("lab_class", PICTURES.values(), ids=PICTURES.keys())
def test_text_is_whole_and_clear(page, lab_class):
    page.set_content(cases_page(lab_class))
    for width in (790, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert text_faults(page) == []


@pytest.mark.parametrize("width", [790, 360])
def test_no_line_runs_through_a_word(page, width):
    page.set_viewport_size({"width": width, "height": 100})
    crossed = {}
    for name, lab_class in PICTURES.items():
        lab = lab_class()
        lab.step(min(lab.still_steps, 20))
        page.set_content(still_page(page_html(lab, run_ahead=False)))
        crossed[name] = crossed_words(page)
    assert {name: words for name, words in crossed.items() if words} == {}


def test_a_crossed_word_would_be_caught(page):
    class Struck(Diagram):
        def draw(self):
            sheet = Sheet()
            sheet.line([0, 360], 100)
            sheet.text((100, 100), "struck")
            sheet.text((200, 130), "clear")
            return Picture(sheet, sentence="")

    page.set_content(still_page(Struck().html()))
    assert crossed_words(page) == ['"struck" is crossed by a mark']


@pytest.mark.parametrize("topic", TOPICS)
def test_worked_problems_are_whole_and_clear(page, topic):
    page.set_viewport_size({"width": 360, "height": 800})
    page.set_content(problems_page(topic, range(8)))
    assert text_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
