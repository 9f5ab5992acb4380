"""The Sphinx extension that `_config.yml` names. It makes the labs of a Jupyter Book live."""

import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbclient import NotebookClient
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError
from sphinx.util.parallel import parallel_available

from ilab import __version__
from ilab.hosts import HOST_VARIABLE
from ilab.publish import (
    PublishError,
    bundle,
    course,
    downloads,
    formulas,
    notebooks,
    runtime,
    starter,
)

MOST_KERNELS = 8
# These do not say so. But one works between the reading and the writing, and one only for LaTeX.
SAFE_TO_SHARE = ("sphinx_multitoc_numbering", "sphinx_jupyterbook_latex")


def setup(app: Sphinx) -> dict[str, Any]:
    # Stills are drawn by the package, so every notebook runs again when the package changes.
    app.add_config_value("ilab_source", bundle.version(bundle.package_archive()), "env")
    app.add_config_value("ilab_edition", bundle.edition(), "html")
    app.connect("config-inited", prepare)
    app.connect("source-read", fill_in)
    app.connect("html-page-context", drop_thebe)
    app.connect("build-finished", finish)
    app.add_js_file("ilab/page.js", 500, None, **{"data-edition": bundle.edition()})
    app.add_css_file("ilab/page.css")
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}


def _static(app: Sphinx) -> Path:
    return Path(app.doctreedir) / "ilab-static"


def prepare(app: Sphinx, config: Config) -> None:
    static = _static(app)
    try:
        bundle.write(static / "ilab")
    except PublishError as error:
        raise ConfigError(str(error)) from None
    config.templates_path = [*config.templates_path, str(Path(__file__).with_name("theme"))]
    config.html_static_path = [*config.html_static_path, str(static)]
    config.html_favicon = config.html_favicon or str(static / "ilab/icon.svg")
    config.mathjax_path = f"ilab/{runtime.NAME}/mathjax.js"
    # typeset.js does that.
    config.mathjax3_config = (config.mathjax3_config or {}) | {"startup": {"typeset": False}}
    os.environ[HOST_VARIABLE] = "page"
    connect_kernels_privately()
    use_every_core(app, config)


def use_every_core(app: Sphinx, config: Config) -> None:
    """Read pages side by side, if warnings fail the build and every extension allows it."""
    others = [each for name, each in app.extensions.items() if name not in SAFE_TO_SHARE]
    if app.keep_going and all(e.parallel_read_safe and e.parallel_write_safe for e in others):
        for extension in app.extensions.values():
            extension.parallel_read_safe = True
        app.parallel = min(os.cpu_count() or 1, MOST_KERNELS)  # Jupyter Book has no such setting
        # An exception would lose the cell's traceback on its way from another process.
        config.nb_execution_raise_on_error = False


@cache
def connect_kernels_privately() -> None:
    """MyST-NB has no setting for this, and a kernel warns of a connection that others can read."""
    create, sockets = NotebookClient.create_kernel_manager, TemporaryDirectory()

    def create_private(client: NotebookClient) -> Any:
        manager: Any = create(client)
        if parallel_available:  # two kernels that start together could pick the same port
            manager.transport, manager.ip = "ipc", f"{sockets.name}/{os.getpid()}"
        else:
            manager.transport_encryption = "auto"
        return manager

    NotebookClient.create_kernel_manager = create_private  # type: ignore[method-assign, assignment]


def fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    """Note what a page depends on, and put in what only the build knows."""
    path = Path(app.env.doc2path(page))
    if path.suffix == ".ipynb":
        needed = [
            *notebooks.local_modules(notebooks.text(notebooks.read(path), "code"), path.parent)
        ]
    elif formulas.MARKER in source[0]:
        pages = (Path(app.env.doc2path(name)) for name in _in_reading_order(app))
        needed = [chapter for chapter in pages if chapter.suffix == ".ipynb"]
        source[0] = source[0].replace(formulas.MARKER, formulas.gather(needed))
    else:
        needed = []
        source[0] = source[0].replace(downloads.MARKER, downloads.WHEEL)
        source[0] = source[0].replace(starter.PLANS_MARKER, starter.plans_table())
    for file in needed:
        app.env.note_dependency(str(file))


def _in_reading_order(app: Sphinx) -> list[str]:
    return [
        name.removesuffix(".ipynb").removesuffix(".md") for name in app.config.external_site_map
    ]


def finish(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        # Sphinx only ever adds files, and those of an earlier edition must go.
        shutil.rmtree(Path(app.outdir) / "_static/ilab", ignore_errors=True)
        shutil.copytree(_static(app) / "ilab", Path(app.outdir) / "_static/ilab")
        bundle.write_lab_page(Path(app.outdir))
        downloads.write(Path(app.outdir) / "downloads", course.book_sources(Path(app.srcdir)))


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book adds Thebe's scripts even when it is off, and they throw."""
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if "thebe" not in f"{asset.filename}{asset.attributes.get('body')}".lower()
        ]
