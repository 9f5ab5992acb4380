"""Photograph labs, diagrams or a chapter, and list clipped, overlapping or crossed text.

python -m tools.look perceptron line                 light, dark and phone, side by side
python -m tools.look perceptron --set dataset=xor --steps 30
python -m tools.look perceptron --extremes           check the text at every extreme too
python -m tools.look perceptron --problems           a topic's exam problems, with their working
python -m tools.look nbs/04-perceptron.ipynb         build this chapter alone; its labs are live
"""

import argparse
import shutil
from contextlib import suppress
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import gettempdir

import yaml
from PIL import Image

from ilab import labs, practice
from ilab.hosts.page import page_html
from ilab.practice import sheets
from ilab.publish import site
from tools.browser import chromium, crossed_words, serve, still_page, text_faults, wake
from tools.extremes import extremes
from tools.wander import wander

OUT = Path(gettempdir()) / "ilab-look"
VIEWS = {"light": (790, "light"), "dark": (790, "dark"), "phone": (360, "light")}


def cases_page(lab_class):
    """The lab at every extreme, a few steps in, and at each turn of a wandering reader."""
    cases = []
    for values in extremes(lab_class):
        lab = lab_class(**values)
        lab.step(2 * lab.runs())
        cases.append(f'<div data-case="{escape(f"{lab.name} {values}")}">{lab.html()}</div>')
    lab = lab_class()
    for move in wander(lab, 8 * (lab.genre == "lab")):
        html = page_html(lab, run_ahead=False)
        cases.append(f'<div data-case="{escape(f"{lab.name} after {move}")}">{html}</div>')
    return still_page("".join(cases))


def problems_page(topic, seeds):
    """Each kind of a topic, with its working."""
    return still_page(
        "".join(
            f'<div data-case="{name} {seed}">{sheets.worked_example(kind(seed))}</div>'
            for name, kind in practice.kinds(topic).items()
            for seed in seeds
        )
    )


def look_at_problems(page, topic):
    shots = []
    for width in (790, 360):
        page.set_viewport_size({"width": width, "height": 100})
        page.set_content(problems_page(topic, [0]))
        shots.append(Image.open(BytesIO(page.screenshot(full_page=True))))
    side_by_side(shots, OUT / f"problems-{topic}.png")
    page.set_content(problems_page(topic, range(8)))
    print(*text_faults(page), sep="\n")


def side_by_side(images, file):
    sheet = Image.new(
        "RGB", (sum(i.width + 8 for i in images), max(i.height for i in images)), "grey"
    )
    for number, image in enumerate(images):
        sheet.paste(image, (sum(i.width + 8 for i in images[:number]), 0))
    sheet.save(file)
    print(file)


def look_at_lab(page, lab, at_extremes):
    shots, faults, html = (
        [],
        [],
        still_page(lab.html().replace("<fieldset disabled>", "<fieldset>")),
    )
    for width, theme in VIEWS.values():
        page.set_viewport_size({"width": width, "height": 100})
        page.set_content(f'<html data-theme="{theme}" style="color-scheme:{theme}">{html}')
        shots.append(Image.open(BytesIO(page.screenshot(full_page=True))))
        faults += text_faults(page) + crossed_words(page)
    if at_extremes:
        page.set_content(cases_page(type(lab)))
        for width in (360, 790):
            page.set_viewport_size({"width": width, "height": 100})
            faults += text_faults(page)
    side_by_side(shots, OUT / f"{lab.name}.png")
    print(*dict.fromkeys(faults), sep="\n")


def look_at_chapter(page, notebook, view):
    course = OUT / notebook.stem
    course.mkdir(exist_ok=True)
    shutil.copy(notebook, course)
    config = yaml.safe_load(Path("_config.yml").read_text(encoding="utf-8"))
    config["sphinx"]["config"]["suppress_warnings"] = ["myst.xref_missing"]  # other chapters
    (course / "_config.yml").write_text(yaml.dump(config))
    (course / "_toc.yml").write_text(f"format: jb-book\nroot: {notebook.stem}\n")
    site.build(course, course / "site")
    width, theme = VIEWS[view]
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width if view == "phone" else 1400, "height": 900})
    page.on("pageerror", print)
    with serve(course / "site") as address:
        page.goto(f"{address}{notebook.stem}.html")
        for root in page.locator("[data-ilab-lab]").all():
            wake(root)
        page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        print(*page.locator("[data-mjx-error]").all_inner_texts(), *text_faults(page), sep="\n")
        page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
        box = page.locator("article.bd-article").bounding_box()
        whole = Image.open(BytesIO(page.screenshot(full_page=True, clip=box)))
    strips = [whole.crop((0, y, whole.width, y + 1600)) for y in range(0, whole.height, 1600)]
    at_once = 1900 // whole.width
    for first in range(0, len(strips), at_once):
        side_by_side(
            strips[first : first + at_once], OUT / f"{notebook.stem}-{first // at_once}.png"
        )


def typed(control, text):
    for choice in getattr(control, "choices", ()):
        if str(choice) == text:
            return choice
    with suppress(ValueError):
        return float(text) if hasattr(control, "low") else text
    return text


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="+")
    parser.add_argument("--set", action="append", default=[], metavar="CONTROL=VALUE")
    parser.add_argument("--steps", type=int, help="by default, as far as the lab's still")
    parser.add_argument("--extremes", action="store_true")
    parser.add_argument("--problems", action="store_true")
    parser.add_argument("--view", choices=VIEWS, default="light", help="for a chapter")
    options = parser.parse_args()
    OUT.mkdir(exist_ok=True)
    with chromium() as browser:
        for name in options.names:
            if options.problems:
                look_at_problems(browser.new_page(), name)
                continue
            if name.endswith(".ipynb"):
                look_at_chapter(browser.new_page(), Path(name), options.view)
                continue
            lab = (labs.catalogue() | labs.diagrams())[name]()
            for control, _, text in (setting.partition("=") for setting in options.set):
                lab.set(**{control: typed(lab.controls[control], text)})
            if options.steps is not None:
                type(lab).still_steps = options.steps
            look_at_lab(browser.new_page(), lab, options.extremes)


if __name__ == "__main__":
    main()
