"""A lab opens on its preview, and holds still from then on, in a page and in JupyterLab."""

import pytest
from playwright.sync_api import expect

from ilab import labs
from ilab.compute import uncompiled
from ilab.hosts import assets
from ilab.interaction import Pointer, links
from ilab.interaction.transport import Transport
from ilab.labs.perceptron import PerceptronLab
from ilab.labs.words import CharacterModelLab
from tools.browser import PATIENCE, new_frame, serve, still_page, wake, write_gallery
from tools.jupyter import jupyter_lab, printed, run_cell

pytestmark = pytest.mark.xdist_group("opening")

IMPORT = "from ilab.labs.perceptron import PerceptronLab\n"
# Its twin takes no step until `go` is set, and so outlasts the wait for a first picture.
SLOW = f"""{IMPORT}go = False
class Slow(PerceptronLab):
    def step(self, count=1):
        super().step(count * go)
Slow()"""
SENTENCE = "Epoch 120: the loss is 0.0135 on the training points, and 97% of the rest are right. "
ENDING = "Every point is on its own side, so the rule stops. "
# The lab's height: as a still, while loading, at each frame, and with its controls hidden.
HEIGHTS = """async (root, frames) => {
    const heights = [root.offsetHeight];
    root.dataset.state = "loading";
    root.querySelector(".ilab-status").textContent = "Starting Python…";
    const view = new View(root, root.querySelector(".ilab-view"), new Outbox(() => {}));
    heights.push(root.offsetHeight);
    root.querySelector(".ilab-status").textContent = "";
    for (const frame of frames) {
        view.show(frame);
        heights.push(root.offsetHeight);
    }
    root.querySelectorAll(".ilab-control").forEach((control) => (control.hidden = true));
    view.close();
    return [...heights, root.offsetHeight];
}"""
FILLS = """() => {
    const root = document.querySelector(".ilab-alone");
    return root?.offsetHeight === innerHeight && root.scrollHeight === root.clientHeight
        && root.querySelector(".ilab-view .ilab-panels").offsetHeight > 0.4 * innerHeight;
}"""


@pytest.fixture(scope="module")
def gallery(npm, browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "gallery"
    write_gallery(folder, [PerceptronLab(), CharacterModelLab()])
    with serve(folder) as address:
        yield address


@pytest.fixture(scope="module")
def workbook(browser, tmp_path_factory):
    with jupyter_lab(tmp_path_factory.mktemp("jupyter")) as workbook:
        yield workbook


def drag_from_the_preview(view):
    """What a reader does in either host."""
    expect(view.locator(".ilab-marker")).to_contain_text("Preview. Play starts")
    expect(view.locator(".ilab-sentence")).to_contain_text("Update 12")
    handle, mouse = view.locator(".ilab-handle").last, view.page.mouse
    handle.hover()
    box = view.locator(".ilab-panel").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.down()
    mouse.move(x, y, steps=4)
    mouse.up()
    view.page.wait_for_function(
        "([x, y, index]) => document.elementFromPoint(x, y).dataset.index === index",
        arg=[x, y, handle.get_attribute("data-index")],
    )
    expect(view.locator(".ilab-marker")).to_contain_text("At the start")


def test_in_a_page(page, gallery):
    page.goto(gallery + "perceptron.html")
    root = wake(page.locator("[data-ilab-lab]"))
    drag_from_the_preview(root.locator(".ilab-view"))
    page.emulate_media(media="print")
    expect(root.locator(".ilab-marker:visible")).to_have_text("Preview of a run.")


def test_a_lab_alone_opens_on_its_still_and_fills_a_projector(page, gallery):
    page.context.route("**/*.bin", lambda route: route.abort())
    page.goto(gallery + "lab.html#lab=perceptron")
    expect(page.locator(".ilab-still")).to_contain_text("Update 12")
    page.context.unroute("**/*.bin")
    page.reload()
    drag_from_the_preview(wake(page.locator("[data-ilab-lab]")).locator(".ilab-view"))
    for width, height in (1920, 1080), (1024, 768), (1280, 600):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(FILLS)


def test_a_link_opens_on_a_preview_of_its_own_settings(page, gallery):
    lab = PerceptronLab(dataset="xor")
    page.goto(f"{gallery}lab.html#{links.write(lab)}")
    view = wake(page.locator("[data-ilab-lab]")).locator(".ilab-view")
    lab.step(lab.still_steps)
    expect(view.locator(".ilab-marker")).to_contain_text("Preview. Play starts")
    expect(view.locator(".ilab-sentence")).to_have_text(lab.draw().sentence)


def test_a_link_gets_its_preview_however_long_that_takes(page, gallery):
    lab = CharacterModelLab(corpus="synthetic fable")
    page.goto(f"{gallery}lab.html#{links.write(lab)}")
    root = wake(page.locator("[data-ilab-lab]"))
    expect(root.locator(".ilab-view")).to_contain_text("After 200 updates", timeout=PATIENCE)
    expect(root.locator(".ilab-view .ilab-marker")).to_contain_text("Preview. Play starts")
    assert root.get_attribute("data-steps") == "0"


def test_a_link_with_steps_opens_on_its_own_state(page, gallery):
    lab = PerceptronLab()
    lab.step(3)
    lab.touch("tap", Pointer("point", 0, 0, 0))
    page.goto(f"{gallery}perceptron.html#{links.write(lab)}")
    root = wake(page.locator("[data-ilab-lab]"))
    expect(root.locator(".ilab-view .ilab-sentence")).to_have_text(lab.draw().sentence)


def first_frames(lab, narrow):
    transport = Transport(lab)
    transport.begin_preview()
    transport.rehearse(float("inf"))
    frames = []
    for message in [
        {"do": "fit", "narrow": narrow},
        *[{"do": "reset"}, {"do": "step"}] * lab.runs(),
    ]:
        transport.handle(message)
        frames.append(transport.frame())
    return frames


@uncompiled()
def test_no_lab_changes_its_height(page):
    page.set_content(still_page("<main></main>"))
    page.add_script_tag(content=assets.read("view.js", "share.js", "upload.js"))
    main, moved = page.locator("main"), {}
    for name, lab_class in labs.catalogue().items():
        lab = lab_class()
        lab.still_steps = min(lab.still_steps, 20)
        html = lab.html()
        ending = f"<strong>{(ENDING * 9)[: lab.longest_caption // 3]}</strong>"
        longest = (SENTENCE * 9)[: 2 * lab.longest_caption // 3] + ending
        for width in 790, 360:
            page.set_viewport_size({"width": width, "height": 800})
            main.evaluate("(main, html) => { main.innerHTML = html; }", html)
            frames = first_frames(lab, width == 360)
            frames.append(frames[-1] | {"sentence": longest})
            heights = main.locator(".ilab").evaluate(HEIGHTS, frames)
            if len({*heights}) > 1:
                moved[name, width] = heights
            lab.reset()
    assert moved == {}


def test_punctuation_joins_the_formula_that_it_touches(page):
    x, text = '<span class="math">x</span>', "Take ({0}), then {0}-means or {0} alone, or {0}."
    page.set_content(f"<p>{text.format(x)}</p>")
    page.add_script_tag(content=assets.read("typeset.js"))
    page.locator(".math").evaluate_all("formulas => formulas.forEach(keepPunctuation)")
    assert page.locator(".math").all_inner_texts() == ["(x),", "x-means", "x", "x."]
    assert page.locator("p").inner_text() == text.format("x")


def test_full_screen_shows_the_same_run_and_returns_to_the_same_place(page, gallery):
    page.set_viewport_size({"width": 1280, "height": 500})
    page.goto(gallery + "perceptron.html")
    root = wake(page.locator("[data-ilab-lab]"))
    with new_frame(root):
        root.get_by_role("button", name="Step").click()
    button = root.locator(".ilab-full-screen")
    button.focus()
    page.evaluate("scrollTo(0, 90)")
    place = root.bounding_box()
    page.keyboard.press("Enter")
    page.wait_for_function(FILLS)
    expect(root.locator(".ilab-view .ilab-sentence")).to_contain_text("Update 1:")
    page.keyboard.press("Escape")
    expect(button).to_have_text("Full screen")
    expect(button).to_be_focused()
    assert root.bounding_box() == place
    page.emulate_media(media="print")
    expect(button).to_be_hidden()
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 740})
    expect(button).to_be_hidden()


def test_in_jupyterlab(page, workbook):
    # No notch of the slider need hold this rate, and the widget must not round it.
    shown = f"{IMPORT}(lab := PerceptronLab(learning_rate=0.123456))"
    workbook.write("preview.ipynb", shown, shown, SLOW)
    workbook.open(page, "preview.ipynb")
    output = run_cell(page, 0)
    view = output.locator('.ilab-view[data-previewing="true"]')
    expect(view).to_contain_text("Update 12", timeout=PATIENCE)
    expect(output.locator(".ilab-snapshot")).to_contain_text("Update 12")
    expect(view.locator(".ilab-sentence")).to_have_attribute("data-room", PerceptronLab.room())
    assert printed(page, "import sys; print(lab.steps, 'numba' in sys.modules)") == "0 False"
    drag_from_the_preview(output.locator(".ilab-view"))
    assert printed(page, "print(lab.learning_rate)") == "0.123456"
    expect(output.locator(".widget-readout")).to_have_text("0.123")

    view = run_cell(page, 1).locator('.ilab-view[data-state="live"]')
    with new_frame(view):
        printed(page, "lab.set(learning_rate=2)")
    expect(view).to_contain_text("At the start")

    output = run_cell(page, 2)
    expect(output).to_contain_text("Preparing a preview", timeout=PATIENCE)
    printed(page, "go = True")
    for part in ".ilab-view", ".ilab-snapshot":
        expect(output.locator(part)).to_contain_text("Update 12", timeout=PATIENCE)
