"""Turn paths, folders, globs and archives into a list of network files with distinct names."""

import errno
import glob
import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from netdist.io.errors import blaming
from netdist.io.sources.files import ARCHIVES, File, open_archive
from netdist.io.sources.strays import NETWORK_SUFFIXES, Neighbours, konect_name, why_skipped


class Finder:
    """A file named outright is always read. Only folders, patterns and archives are sifted."""

    def __init__(self, archives: ExitStack, outputs: Iterable[str]) -> None:
        self.archives = archives
        self.outputs = set(map(os.path.realpath, outputs))
        self.files: dict[str, File] = {}
        self.skipped: dict[Path, str] = {}
        self.doubtful: list[Path] = []
        """What was skipped although it could hold a network."""
        self.named: set[str] = set()
        """The paths as they were given."""

    def add(self, path: str) -> None:
        path = os.path.expanduser(path)
        self.named.add(path)
        if os.path.isdir(path):
            found = self.in_folder(path)
        elif os.path.lexists(path):
            found = self.unpack(File(path))
        elif matches := glob.glob(path, recursive=True):
            found = self.sift([File(match) for match in matches if not os.path.isdir(match)])
            if not found:
                folders = sorted(filter(os.path.isdir, matches), key=_natural)
                found = [file for folder in folders for file in self.in_folder(folder)]
        elif member := self.in_archive(Path(path)):
            found = [member]
        else:
            raise FileNotFoundError(errno.ENOENT, "No such file or folder", path)
        if not found:
            raise ValueError(f"{path} holds no network files")
        for file in found:
            self.files.setdefault(os.path.abspath(str(file)), file)

    def in_folder(self, path: str) -> list[File]:
        """Its networks or, if it has none, those of the folders inside it."""
        entries = sorted(os.scandir(path), key=lambda entry: _natural(entry.name))
        folders = [e for e in entries if e.is_dir() and not e.name.startswith((".", "__"))]
        files = [File(e.path) for e in entries if e.is_file() or not os.path.exists(e)]
        found = self.sift(files, folders)
        if not found:
            return [file for e in folders if not e.is_symlink() for file in self.in_folder(e.path)]
        suffixes = NETWORK_SUFFIXES.union(file.suffix for file in found)
        for folder in map(Path, folders):
            self.skipped[folder] = "a folder"
            if any(File(name).suffix in suffixes for name in glob.iglob("*", root_dir=folder)):
                self.doubtful.append(folder)
        return found

    def in_archive(self, path: Path) -> File | None:
        """The member that a path such as "nets.zip/a.txt" names."""
        for parent in path.parents:
            if (file := File(str(parent))).suffix in ARCHIVES and parent.is_file():
                with blaming(file):
                    archive = open_archive(file, self.archives)
                name = path.relative_to(parent).as_posix()
                return File(name, archive) if name in archive.members else None
        return None

    def unpack(self, file: File) -> list[File]:
        if file.suffix not in ARCHIVES or file.archive:
            return [file]
        with blaming(file):
            archive = open_archive(file, self.archives)
        members = [File(name, archive) for name in archive.members if "__MACOSX/" not in name]
        return members if len(members) == 1 else self.sift(members)

    def sift(self, files: list[File], folders: Iterable[os.DirEntry[str]] = ()) -> list[File]:
        # Graphs in the folders are named after those, or after the files in them.
        inside = (name for e in folders for name in (e.name, *glob.iglob("*", root_dir=e.path)))
        stems = {stem for name in inside for stem in (name, File(name).stem)}
        neighbours, kept = Neighbours.of(files, stems, self.outputs), []
        for file in sorted(files, key=lambda file: _natural(file.path)):
            if (verdict := why_skipped(file, neighbours)) is None:
                kept += self.unpack(file)
                continue
            self.skipped[Path(str(file))] = verdict.why
            if not verdict.is_sure:
                self.doubtful.append(Path(str(file)))
        return kept


def _natural(name: str) -> tuple[str, str]:
    """A key that sorts "g2" before "g10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name


def name_files(files: list[File]) -> list[str]:
    """Each file's stem. Where that is shared, its name, or as much of its path as sets it apart."""
    names = [_short_name(file) for file in files]
    parts = [Path(os.path.abspath(str(file))).parts for file in files] if _clash(names) else []
    depth = 0
    while clashing := _clash(names):
        depth += 1
        for i, name in enumerate(names):
            if name in clashing:
                # In turn: the file's name, its folder and stem, its folder and name, ...
                *folders, last = parts[i][-(depth // 2 + 1) :]
                names[i] = "/".join([*folders, last if depth % 2 else files[i].stem])
    return names


def _short_name(file: File) -> str:
    if file.archive and file.path == "edges.csv":  # Netzschleuder's NAME.csv.zip
        return File(file.archive.path).stem.removesuffix(".csv")
    return konect_name(file) or file.stem


def _clash(names: list[str]) -> set[str]:
    return {name for name, n in Counter(names).items() if n > 1}
