"""A file's bytes and text, wherever it lies and however it is packed."""

import glob
import importlib
import io
import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from netdist._core.text.cells import read_bytes
from netdist._utils.errors import InputError, Option
from netdist.io.errors import library_errors
from netdist.io.sources.limits import check_unpacked

if TYPE_CHECKING:
    import zipfile

COMPRESSORS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma"} | {
    b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)
}
ARCHIVES = (".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz")
JSON_LINES = (".jsonl", ".ndjson")
NAME = re.compile(r"(.+?)(\.[a-z][\w-]*)??(?:\.(?:gz|bz2|xz))?", re.IGNORECASE | re.DOTALL)
_END_OF_FILE = b"\x1a"  # which Windows' copy command adds
_WESTERN = "cp1252"
# Classic Mac OS had these. On a short list they tie with the Windows code pages, and often win.
_OBSOLETE = ["mac_cyrillic", "mac_greek"]


@dataclass
class Archive:
    """A zip or tar archive, with a function for each member that gives its bytes."""

    path: str
    members: dict[str, Callable[[], bytes]]


@dataclass
class File:
    """A file on disk, or a member of an archive."""

    path: str
    archive: Archive | None = None

    def __post_init__(self) -> None:
        self.name = os.path.basename(self.path)
        stem, suffix = match.groups("") if (match := NAME.fullmatch(self.name)) else ("", "")
        if suffix.lower() in (".gz", ".bz2", ".xz"):
            suffix = ""
        self.stem, self.suffix = stem, suffix.lower()

    def __str__(self) -> str:
        return self.path if self.archive is None else f"{self.archive.path}/{self.path}"

    def beside(self, name: str) -> "File | None":
        """The file of this name in the same folder, perhaps compressed, if there is one."""
        path = self.path.removesuffix(self.name) + name
        exists = os.path.isfile if self.archive is None else self.archive.members.__contains__
        found = next((path + end for end in ("", ".gz", ".bz2", ".xz") if exists(path + end)), None)
        return None if found is None else File(found, self.archive)

    def siblings(self, start: str) -> "list[File]":
        """The files in the same folder whose names start like this."""
        start = self.path.removesuffix(self.name) + start
        paths = self.archive.members if self.archive else glob.glob(glob.escape(start) + "*")
        return [File(path, self.archive) for path in paths if path.startswith(start)]

    def read_bytes(self) -> bytes:
        if self.archive is not None:
            return _decompress(self.archive.members[self.path]())
        with open(self.path, "rb") as stream:
            # A pipe has no size, and a file may have grown.
            data = read_bytes(stream, os.fstat(stream.fileno()).st_size) + stream.read()
        return _decompress(data)

    def head(self) -> bytes:
        """The first bytes as they are stored, less the NULs that UTF-16 puts among ASCII."""
        data = b""
        with suppress(OSError, ValueError):  # reading the file will report it
            if self.archive is not None:
                data = self.archive.members[self.path]()
            else:
                with open(self.path, "rb") as stream:
                    data = stream.read(1 << 16)
        return strip_marks(data[: 1 << 16])


def strip_marks(head: bytes) -> bytes:
    """The start of a text in any form of Unicode, such that its ASCII letters can be matched."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")


def _decompress(data: bytes) -> bytes:
    for magic, module in COMPRESSORS.items():
        if data.startswith(magic):
            unpacked = io.BytesIO()
            with library_errors("compressed file"):
                stream = importlib.import_module(module).open(io.BytesIO(data))
                while chunk := stream.read(1 << 20):
                    unpacked.write(chunk)
                    check_unpacked(unpacked.tell(), len(data))
            return unpacked.getvalue()
    return data


def open_archive(file: File, cleanup: ExitStack) -> Archive:
    if file.suffix != ".zip":
        return Archive(file.path, _tar_members(file.path))
    archive = cleanup.enter_context(open_zip(file.path))

    def read(name: str) -> bytes:
        with library_errors("zip archive"):
            return archive.read(name)

    names = (name for name in archive.namelist() if not name.endswith("/"))
    return Archive(file.path, {name: partial(read, name) for name in names})


def _tar_members(path: str) -> dict[str, Callable[[], bytes]]:
    """A compressed tar archive can only be read in order, so its members are held in memory."""
    import tarfile

    members: dict[str, Callable[[], bytes]] = {}
    size, packed_size = 0, os.path.getsize(path)
    with library_errors("tar archive"), tarfile.open(path) as archive:
        for member in archive:
            size += member.size + tarfile.BLOCKSIZE
            check_unpacked(size, packed_size)
            if member.isfile() and (stream := archive.extractfile(member)):
                members[member.name.removeprefix("./")] = partial(bytes, stream.read())
    return members


def open_zip(content: str | bytes) -> "zipfile.ZipFile":
    """A zip archive at a path or in memory, once its declared size has been checked."""
    import zipfile

    size = len(content) if isinstance(content, bytes) else os.path.getsize(content)
    with library_errors("zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(content) if isinstance(content, bytes) else content)
    check_unpacked(sum(member.file_size for member in archive.infolist()), size)
    return archive


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """Text as UTF-8 without byte order marks, and its encoding if that is only a guess."""
    text, guess = data, None
    if encoding is None and data.isascii() and b"\0" not in data:
        return data.removesuffix(_END_OF_FILE), None
    if encoding is not None:
        try:
            text = data.decode(encoding).encode(errors="replace")
        except LookupError:
            raise ValueError(f"there is no encoding {encoding!r}") from None
    elif not _is_utf8(data):
        text, guess = _detect(data)
    if b"\0" in text:
        raise InputError(
            "it is neither text nor a binary format that can be read; for text in an unusual "
            "encoding pass ",
            Option("encoding"),
        )
    return text.replace("\ufeff".encode(), b"").removesuffix(_END_OF_FILE), guess


def _is_utf8(data: bytes) -> bool:
    return b"\0" not in data and data.decode(errors="ignore").encode() == data


def _detect(data: bytes) -> tuple[bytes, str | None]:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_exclusion=_OBSOLETE)
    if (best := matches.best()) is None:
        return b"\0", None
    # A few accented labels fit a dozen code pages equally well. Excel writes the Western one.
    western = (m for m in matches if _WESTERN in m.could_be_from_charset and m.chaos <= best.chaos)
    match = next(western, best)
    name = _WESTERN if _WESTERN in match.could_be_from_charset else match.encoding
    is_sure = match is best and name.startswith(("utf", _WESTERN))
    return str(match).encode(errors="replace"), None if is_sure else name


def line_at(data: bytes, offset: int) -> int:
    return len((data[:offset] + b".").splitlines())
