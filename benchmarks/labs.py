"""What a reader feels: the wait for each lab, its answer to a slider, and its frame rate."""

import argparse
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ilab import labs
from ilab.hosts import page_html
from ilab.interaction import Slider
from tools.browser import chromium, serve, wake, write_pages
from tools.jupyter import command, jupyter_lab, run_cell

HEADER = """| Lab | Panels | Live after, s | Slider, ms | Frames/s | Steps/s \
| Slider in play, p95 ms |
|---|--:|--:|--:|--:|--:|--:|"""

# Each function takes the element that counts frames. A time ends when the frame has been painted.
MOVE_SLIDER = """async (view, [number, times, running]) => {
    const lab = view.closest(".ilab");
    const slider = lab.querySelectorAll("[type=range], .noUi-handle")[number];
    const waits = [];
    for (let i = 0; i < times; i++) {
        await new Promise((resume) => setTimeout(resume, 40 + 17 * Math.random()));
        const [shown, start] = [view.dataset.answers, performance.now()];
        const drawn = new Promise((resolve) => {
            new MutationObserver((_, observer) => {
                if (view.dataset.answers === shown) return;
                observer.disconnect();
                requestAnimationFrame(() => setTimeout(resolve));
            }).observe(view, { attributes: true });
        });
        const top = slider.type === "range" ? +slider.value + +slider.step > +slider.max
            : +slider.ariaValueNow >= +slider.ariaValueMax;
        const up = i % 2 ? !slider.wentUp : !top;
        slider.wentUp = up;
        if (slider.type === "range") {
            slider[up ? "stepUp" : "stepDown"]();
            slider.dispatchEvent(new Event("input", { bubbles: true }));
        } else {
            const key = up ? "ArrowRight" : "ArrowLeft";
            slider.dispatchEvent(new KeyboardEvent("keydown", { key }));
        }
        await Promise.race([drawn, new Promise((resolve) => setTimeout(resolve, 5000))]);
        waits.push(performance.now() - start);
        const buttons = running ? [...lab.querySelectorAll("button")] : [];
        buttons.find((button) => button.innerText === "Play")?.click();
    }
    return waits;
}"""
COUNT_FRAMES = """async (view, seconds) => {
    const buttons = [...view.closest(".ilab").querySelectorAll("button")];
    const play = () => buttons.find((button) => button.innerText === "Play")?.click();
    let frames = 0, steps = 0, time = 0, last, before = 0;
    const observer = new MutationObserver(() => {
        const [now, step] = [performance.now(), +view.dataset.steps];
        // A run that ends is started again, and the pause between runs is not counted.
        if (last && step > before) {
            frames += 1, steps += step - before, time += now - last;
        }
        [last, before] = [view.dataset.playing === "true" ? now : undefined, step];
    });
    observer.observe(view, { attributeFilter: ["data-frame"] });
    for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
        play();
        await new Promise((resume) => setTimeout(resume, 125));
    }
    observer.disconnect();
    return frames > 2 ? [1000 * frames / time, 1000 * steps / time] : null;
}"""

# The usual way to do a lab's job: as many panels, though plainer ones, and nothing to compute.
INTERACT = """import ipywidgets, matplotlib.pyplot as plt, numpy as np
X = np.random.default_rng(0).normal(size=(200, 2))

@ipywidgets.interact(slope=(-3.0, 3.0))
def draw(slope=0.0):
    for panel in plt.subplots(1, {0}, figsize=(3.6 * {0}, 3), squeeze=False)[1][0]:
        panel.scatter(*X.T, c=X[:, 1] > slope * X[:, 0])
        panel.axline((0, 0), slope=slope)
        panel.set(title="Points", xlabel="x", ylabel="y")"""
REDRAW = """async (output) => {
    const waits = [], painted = () => new Promise((resolve) => requestAnimationFrame(resolve));
    for (let i = 0; i < 15; i++) {
        await new Promise((resume) => setTimeout(resume, 200));
        const [old, start] = [output.querySelector("img").src, performance.now()];
        const press = new KeyboardEvent("keydown", { key: "ArrowRight" });
        output.querySelector(".noUi-handle").dispatchEvent(press);
        do await painted(); while ((output.querySelector("img")?.src ?? old) === old);
        waits.push(performance.now() - start);
    }
    return waits;
}"""
RESTART = """async () => {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    await kernel.restart();
    await kernel.requestExecute({ code: "" }).done;
}"""


def measure(lab_class, view, root, waited):
    """One row. The slider figure is the median of the lab's slowest slider."""
    sliders = [c for c in lab_class.controls.values() if isinstance(c, Slider)]
    sliders = [slider for slider in sliders if slider.name not in lab_class.concealed]
    view.scroll_into_view_if_needed()
    medians = [
        statistics.median(view.evaluate(MOVE_SLIDER, [i, 15, False])) for i in range(len(sliders))
    ]
    cells = [lab_class.name, f"{waited:.1f}", f"{max(medians):.0f}" if medians else "", "", "", ""]
    panels = view.locator(".ilab-panel:visible").count()
    if lab_class.runs():
        speed = root.locator(".ilab-speed select")
        # The slowest speed that asks for a new frame at every refresh.
        speed.select_option(next((f"{s}×" for s in (1, 4, 16) if s * lab_class.pace >= 60), "Top"))
        view.scroll_into_view_if_needed()
        root.get_by_role("button", name="Step", exact=True).click()
        view.page.wait_for_function("v => v.dataset.steps > 0", arg=view.element_handle())
        if rates := view.evaluate(COUNT_FRAMES, 1.5):
            cells[3] = f"{min(rates[0], 60):.0f}"  # a screen shows no more than that
        if sliders:
            waits = view.evaluate(MOVE_SLIDER, [0, 20, True])
            cells[5] = f"{statistics.quantiles(waits, n=20, method='inclusive')[-1]:.0f}"
        speed.select_option("Top")
        if rates := view.evaluate(COUNT_FRAMES, 1):
            cells[4] = f"{rates[1]:,.0f}"
        root.get_by_role("button", name="Reset", exact=True).click()
    return f"| {cells[0]} | {panels} | {' | '.join(cells[1:])} |"


def by_chapter(classes):
    chapters = {}
    for lab_class in classes:
        chapters.setdefault(lab_class.__module__.split(".")[2], []).append(lab_class)
    return chapters


def in_pages(browser, folder, classes):
    """A page for each chapter, with nothing cached. Only its first lab waits for Python."""
    chapters = by_chapter(classes)
    spacer = '<div style="height:400vh"></div>'  # so that labs wake one at a time
    bodies = {
        name: "".join(page_html(lab_class(), run_ahead=False) + spacer for lab_class in members)
        for name, members in chapters.items()
    }
    write_pages(folder / "gallery", bodies)
    with serve(folder / "gallery") as address:
        for name, members in chapters.items():
            with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
                page, start = context.new_page(), time.perf_counter()
                page.goto(f"{address}{name}.html")
                for lab_class in members:
                    root = wake(page.locator(f'[data-ilab-lab="{lab_class.name}"]'))
                    yield measure(lab_class, root, root, time.perf_counter() - start)
                    start = time.perf_counter()


def in_jupyter(browser, folder, classes):
    """A fresh kernel for each chapter. A lab is timed from running the cell that imports it."""
    with jupyter_lab(folder) as workbook:
        page = browser.new_page(viewport={"width": 1280, "height": 1200})
        workbook.write("baseline.ipynb", *map(INTERACT.format, range(1, 5)))
        workbook.open(page, "baseline.ipynb")
        for index in range(4):
            output = run_cell(page, index)
            output.locator("img").scroll_into_view_if_needed()
            wait = statistics.median(output.evaluate(REDRAW))
            yield f"| *interact with matplotlib* | {index + 1} | | {wait:.0f} | | | |"
        for name, members in by_chapter(classes).items():
            workbook.write(f"{name}.ipynb", *map(cell_for, members))
            workbook.open(page, f"{name}.ipynb")
            for index, lab_class in enumerate(members):
                start = time.perf_counter()
                root = run_cell(page, index).locator(".ilab")
                view = root.locator('.ilab-view[data-state="live"]')
                view.wait_for()
                yield measure(lab_class, view, root, time.perf_counter() - start)
            command(page, "docmanager:save")
            command(page, "notebook:shutdown-kernel")


def first_runs(browser, folder, classes):
    """Each lab as a student's very first: a fresh kernel, and an empty Numba cache."""
    cache = folder / "numba"
    with jupyter_lab(folder / "first", NUMBA_CACHE_DIR=str(cache)) as workbook:
        page = browser.new_page(viewport={"width": 1280, "height": 1200})
        workbook.write("first.ipynb", *map(cell_for, classes))
        workbook.open(page, "first.ipynb")
        for index, lab_class in enumerate(classes):
            shutil.rmtree(cache, ignore_errors=True)
            start = time.perf_counter()
            run_cell(page, index).locator('.ilab-view[data-state="live"]').wait_for()
            yield f"| {lab_class.name} | | {time.perf_counter() - start:.1f} | | | | |"
            command(page, "notebook:clear-cell-output")
            page.evaluate(RESTART)


def cell_for(lab_class):
    return f"from {lab_class.__module__} import {lab_class.__name__}\n{lab_class.__name__}()"


HOSTS = {"page": in_pages, "jupyter": in_jupyter, "jupyter-first-run": first_runs}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.labs", description=__doc__)
    parser.add_argument("names", nargs="*", help="labs of the catalogue; all by default")
    parser.add_argument("--host", choices=HOSTS, help="all by default")
    options, catalogue = parser.parse_args(), labs.catalogue()
    chosen = [catalogue[name] for name in options.names or catalogue]
    with chromium() as browser, TemporaryDirectory() as scratch:
        for host in [options.host] if options.host else HOSTS:
            print(f"\n{host}\n\n{HEADER}")
            for row in HOSTS[host](browser, Path(scratch), chosen):
                print(row, flush=True)
