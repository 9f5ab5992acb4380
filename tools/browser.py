"""Drive labs in a real browser."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from ilab.hosts import assets
from ilab.publish import bundle

# The headless shell is the same engine without a user interface, and opens pages far sooner.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
CHROMIUM = os.environ.get("ILAB_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
PATIENCE = 120_000  # milliseconds, for a busy machine


@contextmanager
def chromium():
    """A browser that can resolve no host but this machine."""
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve(folder, handler=QuietFiles):
    """A plain file server, which has the folder under a sub-path. Yields the folder's address."""
    folder = Path(folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


def bare_page(body, head=""):
    """A page whose column is as wide as the book's."""
    return (
        '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        f'<meta name="viewport" content="width=device-width">{head}'
        f'<body style="font-family:sans-serif;max-width:770px;margin:0 auto;padding:0 8px">{body}'
    )


def still_page(body):
    styles = assets.stylesheet("page", when_dark='[data-theme="dark"]')
    return bare_page(body, f"<style>{styles}</style>")


def write_pages(folder, bodies):
    """A site of live pages, by name, without the wait for a book."""
    bundle.write(folder / "_static/ilab")
    head = '<link rel="stylesheet" href="_static/ilab/page.css">'
    head += '<script src="_static/ilab/page.js"></script>'
    for name, body in bodies.items():
        (folder / f"{name}.html").write_text(bare_page(body, head), encoding="utf-8")
    bundle.write_lab_page(folder)


def write_gallery(folder, labs):
    write_pages(folder, {lab.name: lab.html() for lab in labs})


def wake(root):
    """Scroll to a lab and wait until it is live."""
    root.scroll_into_view_if_needed()
    root.page.wait_for_function(
        "root => ['live', 'error'].includes(root.dataset.state)",
        arg=root.element_handle(),
        timeout=PATIENCE,
    )
    assert root.get_attribute("data-state") == "live", root.locator(".ilab-status").inner_text()
    return root


@contextmanager
def new_frame(root):
    """Wait, after the block, until the lab has drawn again."""
    before = root.get_attribute("data-frame")
    yield
    expect(root).not_to_have_attribute("data-frame", before, timeout=PATIENCE)


def text_faults(page):
    """Words that are clipped by their panel, or that overlap other words."""
    return page.evaluate("""() => [...document.querySelectorAll(".ilab-panel")].flatMap((panel) => {
        const edge = panel.getBoundingClientRect();
        if (!edge.width) return [];
        const where = `${panel.closest("[data-case]")?.dataset.case ?? ""} [${panel.ariaLabel}]`;
        const words = [...panel.querySelectorAll("text")].map((text) => {
            const box = text.getBoundingClientRect();
            // A text's box is taller than its ink.
            const [x, y] = text.hasAttribute("transform") ? [3, 1] : [1, 0.22 * box.height];
            return { text: text.textContent, left: box.left + x, right: box.right - x,
                     top: box.top + y, bottom: box.bottom - y };
        });
        return words.flatMap((a, i) => [
            ...(a.left < edge.left || a.right > edge.right || a.top < edge.top ||
                a.bottom > edge.bottom ? [`${where}: "${a.text}" is clipped`] : []),
            ...words.slice(0, i)
                .filter((b) => a.left < b.right && b.left < a.right &&
                               a.top < b.bottom && b.top < a.bottom)
                .map((b) => `${where}: "${a.text}" overlaps "${b.text}"`),
        ]);
    })""")


def crossed_words(page):
    """Words with a line or an edge running through them, and no halo to keep it off."""
    boxes = page.evaluate("""() => [...document.querySelectorAll(".ilab-panel text:not([stroke])")]
        .filter((text) => text.getClientRects().length)
        .map((text) => {
            const box = text.getBoundingClientRect();
            const [x, y] = text.hasAttribute("transform") ? [3, 1] : [1, 0.25 * box.height];
            const edges = [box.left + x, box.top + y, box.right - x, box.bottom - y];
            return [text.textContent, ...edges.map(Math.round)];
        })""")
    shot = page.screenshot(full_page=True, style=".ilab-panel text { visibility: hidden }")
    grey = np.asarray(Image.open(BytesIO(shot)).convert("L"), int)
    behind = [(words, grey[top:bottom, left:right]) for words, left, top, right, bottom in boxes]
    return [
        f'"{words}" is crossed by a mark'
        for words, ground in behind
        if ground.size and (abs(ground - np.median(ground)) > 60).sum() > 5
    ]
