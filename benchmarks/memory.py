"""Train a lab at normal speed for some minutes in each host, and watch its memory."""

import argparse
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ilab import labs
from tools.browser import chromium, serve, wake, write_gallery
from tools.jupyter import jupyter_lab, printed, run_cell

HEADER = """| Minute | Frames | Python, MB | Python objects | JavaScript, MB | DOM nodes |
|--:|--:|--:|--:|--:|--:|"""
ROWS = 10

# A run that ends is started again.
KEEP_PLAYING = """(view) => {
    const buttons = [...view.closest(".ilab").querySelectorAll("button")];
    setInterval(() => buttons.find((button) => button.innerText === "Play")?.click(), 1000);
}"""
# The worker keeps Pyodide to itself, so catch it as it names its own interface.
EXPOSE_PYODIDE = """
Object.defineProperty(Object.prototype, "public_api", { set(pyodide) {
    Object.defineProperty(this, "public_api", { value: (self.pyodide = pyodide) });
} });
"""
OBJECTS = "import gc; gc.collect(); objects = len(gc.get_objects())"


@contextmanager
def in_page(page, folder, lab_class):
    """Yields the view, and a gauge of the WebAssembly heap and of Python's objects."""
    write_gallery(folder / "gallery", [lab_class()])
    worker = next(folder.glob("gallery/_static/ilab/worker*.js"))
    worker.write_bytes(EXPOSE_PYODIDE.encode() + worker.read_bytes())
    gauge = f"[pyodide._module.HEAP8.length, pyodide.runPython('{OBJECTS}; objects')]"
    with serve(folder / "gallery") as address:
        page.goto(f"{address}{lab_class.name}.html")
        yield wake(page.locator("[data-ilab-lab]")), lambda: page.workers[0].evaluate(gauge)


@contextmanager
def in_jupyter(page, folder, lab_class):
    """Yields the view, and a gauge of the kernel's resident memory and of its objects."""
    gauge = f"import psutil; {OBJECTS}; print(psutil.Process().memory_info().rss, objects)"
    with jupyter_lab(folder) as workbook:
        name = lab_class.__name__
        workbook.write("memory.ipynb", f"from {lab_class.__module__} import {name}\n{name}()")
        workbook.open(page, "memory.ipynb")
        view = run_cell(page, 0).locator('.ilab-view[data-state="live"]')
        view.scroll_into_view_if_needed()
        yield view, lambda: map(int, printed(page, gauge).split())


def watch(view, gauge, minutes):
    """Rows of the table. Garbage is collected before each."""
    tools = view.page.context.new_cdp_session(view.page)
    view.evaluate(KEEP_PLAYING)
    for row in range(1, ROWS + 1):
        view.page.wait_for_timeout(60_000 * minutes / ROWS)
        size, objects = gauge()
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")["usedSize"]
        nodes = tools.send("Memory.getDOMCounters")["nodes"]
        yield (
            f"| {row * minutes / ROWS:g} | {view.get_attribute('data-frame')} | {size / 1e6:.1f} "
            f"| {objects:,} | {heap / 1e6:.1f} | {nodes:,} |"
        )


HOSTS = {"page": in_page, "jupyter": in_jupyter}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("name", nargs="?", default="playground", help="a lab of the catalogue")
    parser.add_argument("--host", choices=HOSTS, help="both by default")
    parser.add_argument("--minutes", type=float, default=10, help="in each host (default: 10)")
    options = parser.parse_args()
    lab_class = labs.catalogue()[options.name]
    with chromium() as browser, TemporaryDirectory() as scratch:
        for host in [options.host] if options.host else HOSTS:
            print(f"\n{options.name}, {host}\n\n{HEADER}")
            with (
                browser.new_page(viewport={"width": 1280, "height": 1200}) as page,
                HOSTS[host](page, Path(scratch), lab_class) as (view, gauge),
            ):
                for row in watch(view, gauge, options.minutes):
                    print(row, flush=True)
