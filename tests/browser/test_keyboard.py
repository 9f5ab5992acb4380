"""Every lab can be used with a keyboard alone."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tools.jupyter import jupyter_lab, run_cell
from tools.stage import NAMES, WITH_GESTURES, answered, grips_by_target, picture, show

pytestmark = pytest.mark.xdist_group("stage")

# Lists what can be operated, and then notes each place at which the focus stops.
WATCH_FOCUS = """(root) => {
    const operable = "a[href], button, input, select, summary, textarea, [data-target]";
    const shares = (a, b) => a.type === "radio" ? a.name === b.name
        : a.tabIndex < 0 && a.parentNode === b.parentNode && a.dataset.target === b.dataset.target;
    const all = [...root.querySelectorAll(operable)].filter((part) => part.checkVisibility());
    // Arrows move within a group of radio buttons, and Page Down within a crowd of handles.
    const due = all.filter((part, i) => !i || !shares(part, all[i - 1]));
    window.stops = [];
    document.getElementById("before").focus();
    root.onkeyup = ({ target }) => {
        const style = getComputedStyle(target), box = target.getBoundingClientRect();
        const seen = (colour, width) => !/none|, 0\\)/.test(colour) && parseFloat(width) >= 1;
        stops.push({
            place: due.indexOf(target),
            html: target.cloneNode().outerHTML,
            ringed: target.dataset.target ? seen(style.stroke, style.strokeWidth)
                : style.outlineStyle !== "none" && seen(style.outlineColor, style.outlineWidth),
            box: (target.closest(".ilab-panel, .ilab-control") ?? target)
                .getBoundingClientRect().toJSON(),
            scrolled: scrollY,
            on_screen: box.bottom > 0 && box.top < innerHeight && box.width > 0,
        });
    };
    return due.length;
}"""


@pytest.fixture(scope="module")
def page(phone):
    return phone


def follows(a, b):
    """Whether one stop is read after another: not higher up, unless it is further right."""
    above = b["box"]["bottom"] + b["scrolled"] <= a["box"]["top"] + a["scrolled"]
    return not above or b["box"]["left"] > a["box"]["left"]


def unnamed(page):
    """The roles of whatever takes the focus and has no name, as the browser tells a reader."""
    session = page.context.new_cdp_session(page)
    nodes = session.send("Accessibility.getFullAXTree")["nodes"]
    session.detach()
    return [
        node["role"]["value"]
        for node in nodes[1:]
        if any(p["name"] == "focusable" for p in node.get("properties", ()))
        and not node["name"]["value"].strip()
    ]


def assert_tab_visits_everything(root):
    page, count = root.page, root.evaluate(WATCH_FOCUS)
    for _ in range(count + 1):
        page.keyboard.press("Tab")
    stops = page.evaluate("stops")
    assert [stop["place"] for stop in stops] == list(range(count)), [s["html"] for s in stops]
    assert page.evaluate("document.activeElement.id") == "after"
    assert [stop["html"] for stop in stops if not (stop["ringed"] and stop["on_screen"])] == []
    assert [b["html"] for a, b in pairwise(stops) if not follows(a, b)] == []
    assert unnamed(page) == []


@pytest.mark.parametrize("name", NAMES)
def test_tab_visits_everything_in_order_with_a_ring_and_a_name(page, name):
    assert_tab_visits_everything(show(page, name))


@pytest.mark.parametrize("name", ["perceptron", "trainer", "mock-paper"])
def test_drawers_open_and_tab_goes_through_them(page, name):
    root = show(page, name)
    for summary in root.locator(".ilab-view summary").all():
        summary.press("Enter")
    expect(root.locator(".ilab-view details:not([open])")).to_have_count(0)
    assert_tab_visits_everything(root)


def keys_change_the_picture(root, grip):
    grip.focus()
    held, pictures = grip.evaluate("grip => ({ ...grip.dataset })"), {picture(root)}
    for key in "Shift+ArrowRight", "Shift+ArrowUp", "Enter":
        with answered(root, 1 if key == "Enter" else 2):
            root.page.keyboard.press(key)
        pictures.add(picture(root))
        focus = root.page.evaluate("({ ...document.activeElement.dataset })")
        assert (focus.get("target"), focus.get("index")) == (held["target"], held.get("index")), key
        assert root.locator(".ilab-error").inner_text() == ""
    return len(pictures) > 1


@pytest.mark.parametrize("name", WITH_GESTURES)
def test_every_kind_of_grip_acts_and_keeps_the_focus(page, name):
    root = show(page, name)
    targets = grips_by_target(root)
    assert targets
    for target, grips in targets.items():
        assert any(keys_change_the_picture(root, grip) for grip in grips), target


def test_page_down_goes_through_a_crowd_of_handles(page):
    points = show(page, "perceptron").locator(".ilab-view .ilab-handle")
    points.first.focus()
    for key, index in ("PageDown", 1), ("PageDown", 2), ("PageUp", 1):
        page.keyboard.press(key)
        expect(points.nth(index)).to_be_focused()


def test_a_cursor_shows_where_a_surface_will_be_tapped(page):
    root = show(page, "recall")
    surface, cursor = root.locator(".ilab-view .ilab-surface"), root.locator(".ilab-cursor")
    surface.press("ArrowLeft")
    before = cursor.bounding_box()
    page.keyboard.press("ArrowRight")
    cell = surface.evaluate("s => s.getBBox().width * s.getScreenCTM().a / s.dataset.columns")
    assert cursor.bounding_box()["x"] - before["x"] == pytest.approx(cell, abs=1)
    page.keyboard.press("Tab")
    expect(cursor).to_be_hidden()


def test_shift_with_arrows_paints_one_unbroken_stroke(page):
    root = show(page, "recall")
    for word in "Defaults", "Clear":
        with answered(root):
            root.get_by_role("button", name=word).click()
    surface = root.locator('.ilab-view [data-target="state"]')
    surface.focus()
    blank = picture(root)
    with answered(root, 6):
        for _ in range(3):
            page.keyboard.press("Shift+ArrowUp")
    # Enter flips a cell, so four of them along the stroke leave nothing.
    with answered(root, 4):
        for key in ["Enter", "ArrowDown"] * 4:
            page.keyboard.press(key)
    assert picture(root) == blank


@pytest.mark.parametrize(
    ("name", "control", "keys"),
    [
        ("line", "[type=range]", ["ArrowRight"]),
        ("line", "[type=number]", ["ControlOrMeta+a", "1", "Enter"]),
        ("perceptron", ".ilab-choice select", ["ArrowDown"]),
        ("degrees", ".ilab-toggle input", ["Space"]),
        ("shingles", ".ilab-control :is([type=text], textarea)", ["x", "Tab"]),
        ("perceptron-still-running", "[type=radio]", ["ArrowDown"]),
        ("perceptron", "button:text-is('Step')", ["Enter"]),
        ("perceptron", "button:text-is('Step')", ["Space"]),
    ],
)
def test_each_kind_of_control_acts(page, name, control, keys):
    root = show(page, name)
    before = picture(root)
    root.locator(control).first.focus()
    with answered(root):
        for key in keys:
            page.keyboard.press(key)
    assert picture(root) != before
    expect(root.locator(":focus")).to_have_count(1)


def test_the_trainer_is_answered_and_keeps_the_focus(page):
    view = show(page, "trainer").locator(".ilab-view")
    view.get_by_label("Score of sample 1").focus()
    page.keyboard.type("99")
    for word in "Check", "Hint", "Show working", "New problem":
        button, before = view.get_by_role("button", name=word, exact=True), view.inner_text()
        button.press("Enter")
        expect(view).not_to_have_text(before, use_inner_text=True)
        expect(button).to_be_focused()


def test_in_jupyterlab_keys_reach_the_lab_and_not_the_notebook(browser, tmp_path):
    with jupyter_lab(tmp_path) as workbook, browser.new_context() as context:
        page = context.new_page()
        workbook.write("keys.ipynb", "import ilab; ilab.labs.catalogue()['line']()", "# below")
        workbook.open(page, "keys.ipynb")
        output = run_cell(page, 0)
        view = output.locator('.ilab-view[data-state="live"]')
        view.scroll_into_view_if_needed()
        parts = output.get_by_role("slider", name="Bias b"), output.locator("select")
        for part in *parts, view.locator(".ilab-handle"):
            part.focus()
            before = view.locator(".ilab-panels").inner_html()
            page.keyboard.press("ArrowDown")
            page.wait_for_function(
                "([view, before]) => view.querySelector('.ilab-panels').innerHTML !== before",
                arg=[view.element_handle(), before],
            )
            expect(part).to_be_focused()
