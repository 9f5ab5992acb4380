"""From a path or an open file to bytes, and from bytes to text."""

import unicodedata
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

MOST_BYTES = 50_000_000
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an office document in an old format, or one with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


class File(NamedTuple):
    name: str
    content: bytes
    most: int = MOST_BYTES
    """The size to which it may unpack."""

    @property
    def is_zip(self) -> bool:
        return self.content.startswith(b"PK\x03\x04")

    def in_utf8(self, encoding: str | None) -> "File":
        """The same file, to be read again with no doubt about its encoding."""
        return self if self.is_zip else self._replace(content=decode(self, encoding).encode())


Source = str | PathLike[str] | BinaryIO | File


def take(source: Source, most: int = MOST_BYTES) -> File:
    """The name and bytes of a file that is neither empty nor too large."""
    if isinstance(source, str | PathLike):
        with Path(source).expanduser().open("rb") as opened:
            return take(opened, most)
    content: bytes | None = None
    if isinstance(source, File):
        content, room = source.content, source.most
    elif hasattr(source, "read"):
        content, room = source.read(most + 1), MOST_BYTES
    if not isinstance(content, bytes):
        raise TypeError(f'Pass a path, or a file opened with "rb", not a {type(source).__name__}.')
    name = Path(str(getattr(source, "name", "The file"))).name
    if len(content) > most:
        raise ValueError(f"{name} is larger than the limit of {most // 10**6} MB.")
    if not content:
        raise ValueError(f"{name} is empty.")
    return File(name, content, min(room, 2 * most))


def decode(file: File, encoding: str | None) -> str:
    """The text of a file, with plain line ends and composed accents."""
    from charset_normalizer import from_bytes

    name, content, _ = file
    for opening, kind in _NOT_TEXT.items():
        if content.startswith(opening):
            raise ValueError(f"{name} is {kind}. Save it as plain text or CSV.")
    if encoding:
        try:
            text = content.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"{name} cannot be read as {encoding}: {error}.") from None
    else:
        text = str(from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best() or "\0")
    if "\0" in text:
        raise ValueError(
            f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8, or name its "
            "encoding."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for unseen in "\ufeff\u200b\x1a":
        text = text.replace(unseen, "")
    return unicodedata.normalize("NFC", text)


def read_text(path: Source, encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or in the encoding that is named."""
    return decode(take(path), encoding)


def quoted(cell: str) -> str:
    """A piece of a file, short enough for a message."""
    return f"“{cell if len(cell) <= 40 else cell[:39] + '…'}”"
