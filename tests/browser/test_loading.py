"""How a page gets its Python: slowly, damaged, from its cache, and across a new edition."""

import gzip
import os
import re
import shutil
import threading
import time
from contextlib import contextmanager
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from ilab.hosts import page_html
from ilab.publish import bundle, runtime
from tools.browser import PATIENCE, new_frame, wake, write_pages
from tools.host import Host

LAB = """
from ilab.draw import Picture
from ilab.interaction import Lab, Slider

class EditionLab(Lab):
    "Say which edition this is, or hang."

    x = Slider(0, 9, default=1, label="x")

    def draw(self):
        while self.x == 9:
            pass
        return Picture(sentence=f"EDITION edition, x = {self.x}.")
"""
SCRIPT = "_static/ilab/page.js"
ALONE = "lab.html#lab=edition"
NEWER = "newer edition.*reload"


@pytest.fixture(scope="module")
def editions(npm, tmp_path_factory):
    """Two sites that differ in ilab's code, and in the folder of the runtime."""
    folder, fetched, files = (
        tmp_path_factory.mktemp("sites"),
        runtime.fetch(),
        bundle.package_files(),
    )
    for day, edition in enumerate(("first", "second"), start=1):
        source, module = folder / f"{edition}.py", {}
        source.write_text(LAB.replace("EDITION", edition))
        exec(source.read_text(), module)
        html = page_html(module["EditionLab"](), {"lab": "ilab.edition:EditionLab"})
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(runtime, "fetch", lambda: fetched)
            patch.setattr(runtime, "NAME", f"runtime-{edition}")
            patch.setattr(bundle, "package_files", (files | {"ilab/edition.py": source}).copy)
            patch.setattr(bundle, "edition", bundle.edition.__wrapped__)
            write_pages(folder / edition, {"one": html, "two": html})
        for file in (folder / edition).rglob("*"):  # a host goes by dates
            os.utime(file, (86_400 * day,) * 2)
    return folder


@pytest.fixture
def publish(editions, tmp_path):
    """Put an edition in place of the site, or of one of its files."""

    def publish(edition, file=None):
        if file:
            shutil.copy2(editions / edition / file, tmp_path / "site" / file)
        else:
            shutil.rmtree(tmp_path / "site", ignore_errors=True)
            shutil.copytree(editions / edition, tmp_path / "site")
        return tmp_path / "site"

    return publish


def lab(page):
    return page.locator("[data-ilab-lab]").first


def said(page):
    return wake(lab(page)).locator(".ilab-view .ilab-sentence").inner_text()


def shows(locator, pattern):
    expect(locator).to_contain_text(re.compile(pattern), timeout=PATIENCE)


def python_sent(host):
    return sum(size for path, size in host.sent.items() if path.endswith(".bin"))


@contextmanager
def holding_back(host, name):
    """The host stops part of the way through a file, until the block ends."""
    gate = threading.Event()

    def alter(path, chunks):
        for count, chunk in enumerate(chunks):
            if name in path and count == 50:
                gate.wait()
            yield chunk

    host.alter = alter
    try:
        yield
    finally:
        gate.set()


@pytest.mark.parametrize(
    ("archive", "common", "rare"),
    [("python_stdlib", "typing", "difflib"), ("numpy", "numpy/__init__", "numpy/fft/__init__")],
)
def test_common_modules_come_as_bytecode_and_the_rest_as_source(npm, archive, common, rare):
    with gzip.open(runtime.fetch() / f"{archive}.zip.bin") as file, ZipFile(file) as modules:
        assert {f"{common}.pyc", f"{rare}.py"} <= {*modules.namelist()}


@pytest.mark.parametrize("max_age", [None, 600])
def test_a_second_page_fetches_no_python(page, publish, max_age):
    host, site = Host(max_age), publish("first")
    with host.serve(site) as address:
        page.goto(address + "one.html")
        wake(lab(page))
        packs = [file for file in site.rglob("*.bin") if "readers" not in file.name]
        assert python_sent(host) == sum(file.stat().st_size for file in packs) < 12e6
        host.sent.clear()
        page.goto(address + "two.html")
        assert said(page) == "first edition, x = 1."
        assert python_sent(host) == 0


def test_progress_is_shown_quietly_and_a_stall_is_named(page, publish):
    host = Host()
    page.clock.install()
    with host.serve(publish("first")) as address:
        with holding_back(host, "numpy"):
            progress = page.locator(".ilab-status")
            for name in ALONE, "one.html":
                page.goto(address + name)
                shows(progress, r"Fetching Python: [1-9]\.\d of \d+\.\d MB")
                announced = page.locator("[role=status], [role=alert], [aria-live]")
                assert not any(" MB" in text for text in announced.all_inner_texts())
            deadline = time.monotonic() + PATIENCE / 1000
            while "stalled" not in progress.inner_text():  # some may still trickle in
                assert time.monotonic() < deadline
                page.clock.fast_forward(31_000)
        assert said(page) == "first edition, x = 1."


DAMAGE = {
    "pyodide.asm.wasm": lambda content: content[: len(content) // 2],
    "python_stdlib.zip": lambda content: content[:9999] + bytes(4) + content[10_003:],
    "pyodide.mjs": lambda content: b"<html>Sign in to this network</html>",
    "numpy.zip": lambda content: b"",
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_file_is_named_and_the_still_stays(page, publish, name):
    (file,) = (site := publish("first")).rglob(f"{name}.bin")
    file.write_bytes(DAMAGE[name](file.read_bytes()))
    with Host().serve(site) as address:
        page.goto(address + "one.html")
        shows(page.locator(".ilab-status"), f"{name} arrived damaged.*reload")
        expect(page.locator(".ilab-still")).to_be_visible()


def test_a_broken_connection_is_named_and_nothing_damaged_is_kept(page, publish):
    host = Host(max_age=600)
    with host.serve(publish("first")) as address:
        host.alter = lambda path, chunks: [next(chunks)] if "wasm" in path else chunks
        page.goto(address + "one.html")
        shows(page.locator(".ilab-status"), "wasm arrived damaged or incomplete")
        # This one has the right length, so the browser keeps it.
        host.alter = lambda path, chunks: (c[::-1] if "wasm" in path else c for c in chunks)
        page.reload()
        shows(page.locator(".ilab-status"), "wasm arrived damaged or incomplete")
        del host.alter
        page.reload()
        assert said(page) == "first edition, x = 1."


def test_an_open_tab_keeps_its_edition_until_it_is_reloaded(page, publish):
    page.clock.install()
    with Host(max_age=600).serve(publish("first")) as address:
        page.goto(address + ALONE)
        root = wake(lab(page))
        publish("second")
        with new_frame(root):
            root.locator("[type=range]").press("ArrowRight")
        assert said(page) == "first edition, x = 2."
        # A new worker needs files that the host no longer has.
        root.locator("[type=range]").press("End")
        page.clock.fast_forward(31_000)
        shows(root.locator(".ilab-status"), "Python was restarted")
        assert said(page) == "first edition, x = 1."
        page.reload()
        assert said(page) == "second edition, x = 1."


@pytest.mark.parametrize(
    "stale",
    [["lab.html"], [SCRIPT], ["lab.html", SCRIPT]],
    ids=["page", "script", "both"],
)
def test_editions_are_never_mixed(page, publish, stale):
    """A browser, or a cache on the way to it, has kept some of the first edition."""
    with Host(max_age=600).serve(publish("second")) as address:
        for file in stale:
            publish("first", file)
        page.goto(address + ALONE)
        shows(page.locator(".ilab-status"), NEWER)
        publish("second")
        if stale == [SCRIPT]:  # the browser now holds the stale one, and renews it on meeting it
            page.reload(wait_until="networkidle")
        page.reload()
        assert said(page) == "second edition, x = 1."


@pytest.mark.xdist_group("book")
def test_in_the_book_text_and_mathematics_come_before_python(page, site):
    host = Host()
    with host.serve(site) as address, holding_back(host, ".bin"):
        page.goto(address + "nbs/04-perceptron.html")
        unset = page.locator("article .math:not(:has(mjx-container))")
        expect(unset).to_have_count(0, timeout=PATIENCE)
        lab(page).scroll_into_view_if_needed()
        shows(lab(page).locator(".ilab-status"), r"Fetching Python: .* MB")
        paths = list(host.sent)
    assert page.locator('script[src*="ilab/page.js"]').get_attribute("data-edition")
    assert not any("fontawesome.js" in path for path in paths)
