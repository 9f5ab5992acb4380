"""Gather the files that make a site's labs live."""

import json
import re
import shutil
from functools import cache
from hashlib import sha256
from html import escape
from importlib.metadata import files
from io import BytesIO
from pathlib import Path
from urllib.parse import quote
from zipfile import ZipFile, ZipInfo

from ilab.hosts import assets
from ilab.publish import runtime
from ilab.publish.workbook import files_under

PACKAGE = Path(__file__).resolve().parents[1]
SCRIPTS = (
    *("view.js", "share.js", "upload.js", "python.js", "alone.js", "page.js"),
    *("typeset.js", "book.js"),
)
_LAB = re.compile(r'<div [^>]* data-ilab-lab="([^"]*)"')


def package_files() -> dict[str, Path]:
    """The files of ilab by their names in an archive, without the course."""
    found = files_under(PACKAGE).items()
    return {f"ilab/{name}": file for name, file in found if not name.startswith("course/")}


def package_archive() -> bytes:
    """ilab and its one pure-Python library, for the page. The same source gives the same bytes."""
    unused = ("ilab/publish/", "ilab/hosts/static/")
    ours = {k: file.read_bytes() for k, file in package_files().items() if not k.startswith(unused)}
    return _zipped(ours | _installed("latex2mathml"))


def readers_archive() -> bytes:
    """The libraries that read a reader's file, which a page fetches only when it is given one."""
    return _zipped(_installed("charset-normalizer", "openpyxl", "et-xmlfile"))


def _installed(*libraries: str) -> dict[str, bytes]:
    """The files of libraries with their licences, less what is compiled for this machine."""
    return {
        part.as_posix(): part.read_binary()
        for library in libraries
        for part in files(library) or ()
        if not {"..", "__pycache__", "RECORD", "direct_url.json"} & {*part.parts}
        and part.suffix not in (".so", ".pyd")
    }


def _zipped(contents: dict[str, bytes]) -> bytes:
    """Not yet compressed: that goes better on the whole than file by file."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            archive.writestr(ZipInfo(name), content)
    return buffer.getvalue()


def version(content: bytes) -> str:
    return sha256(content).hexdigest()[:10]


@cache
def edition() -> str:
    """Names all the code behind the labs. A page and its script must agree on it."""
    return version(b"".join(file.read_bytes() for file in package_files().values()))


def write(folder: Path) -> None:
    """Fill a folder with the scripts, the styles, the package and the runtime, and nothing else.

    All that the script loads is named after its contents. So a browser may keep it for good, and a
    page of one edition finds either its own files or none.
    """
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(runtime.fetch(), folder / runtime.NAME, dirs_exist_ok=True)

    def add(stem: str, suffix: str, content: bytes) -> str:
        name = f"{stem}-{version(content)}{suffix}"
        (folder / name).write_bytes(content)
        return name

    packs = {name: f"{runtime.NAME}/{name}.bin" for name in runtime.PACKED}
    packs["ilab.zip"] = add("ilab", ".zip.bin", runtime.pack(package_archive()))
    site = {
        "edition": edition(),
        "worker": add("worker", ".js", assets.read("worker.js").encode()),
        "files": packs
        | {"readers.zip": add("readers", ".zip.bin", runtime.pack(readers_archive()))},
        "bytes": sum((folder / name).stat().st_size for name in packs.values()),
    }
    # A classic script, because a module would not load from file:// to say why labs are still.
    code = assets.read(*SCRIPTS)
    script = f"(() => {{\nconst SITE = {json.dumps(site)};\n{code}}})();"
    styles = assets.stylesheet("page", when_dark='[data-theme="dark"]') + assets.read("book.css")
    (folder / "icon.svg").write_text(assets.read("icon.svg"), encoding="utf-8")
    (folder / "page.js").write_text(script, encoding="utf-8")
    (folder / "page.css").write_text(styles, encoding="utf-8")


def write_lab_page(site: Path) -> None:
    """Add the page that shows one of the site's labs alone, which it takes from its own page."""
    scripts = b"".join(
        (site / "_static/ilab" / name).read_bytes() for name in ("page.js", "page.css")
    )
    pages = {
        name: quote(page.relative_to(site).as_posix())
        for page in sorted(site.rglob("*.html"))
        for name in _LAB.findall(page.read_text(encoding="utf-8"))
    }
    html = assets.read("lab.html").replace("VERSION", version(scripts))
    html = html.replace("EDITION", edition()).replace("PAGES", escape(json.dumps(pages)))
    (site / "lab.html").write_text(html, encoding="utf-8")
