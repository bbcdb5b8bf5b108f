"""The backup file: a zip that any tool can open.

    manifest.json        the format, the migrations, the secret key, and every checksum
    tables/NAME.jsonl    each line a list of rows, each row a list of plain values
    files/DIGEST         a stored file, whose name is its checksum

A zip's directory comes last, so a file that was cut short has none. Format 1 never changes: a later
release that writes another must go on reading this one.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import BaseModel

from courseware.files import DIGEST
from courseware.refusal import Refused

FORMAT = 1
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 16 * 1024**2
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError)

Rows = list[list[Any]]


class Table(BaseModel, frozen=True):
    columns: list[str]
    rows: int
    last_id: int  # the highest ever given out, which may since have been deleted
    sha256: str


class Manifest(BaseModel, frozen=True):
    format: int
    release: str
    made: datetime
    database: Literal["sqlite", "postgresql"]
    migrations: list[tuple[str, str]]
    secret_key: str
    tables: dict[str, Table]
    files: int = 0
    file_names_sha256: str = sha256().hexdigest()
    damaged: dict[str, str] = {}  # files that no longer matched their names, and their checksums


def checksum_of(file: Any) -> str:
    return file_digest(file, "sha256").hexdigest()


def names_checksum(digests: Iterable[str]) -> str:
    return sha256("".join(sorted(digests)).encode()).hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[zipfile.ZipFile]:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield archive


def _add(archive: zipfile.ZipFile, name: str, pieces: Iterable[bytes]) -> str:
    checksum = sha256()
    with archive.open(name, "w", force_zip64=True) as member:
        for piece in pieces:
            checksum.update(piece)
            member.write(piece)
    return checksum.hexdigest()


def add_rows(archive: zipfile.ZipFile, table: str, batches: Iterable[Rows]) -> tuple[int, str]:
    """Returns how many there were, and their checksum."""
    count = 0

    def lines() -> Iterator[bytes]:
        nonlocal count
        for batch in batches:
            count += len(batch)
            yield json.dumps(batch, separators=(",", ":")).encode() + b"\n"

    checksum = _add(archive, f"tables/{table}.jsonl", lines())
    return count, checksum


def add_file(archive: zipfile.ZipFile, digest: str, content: IO[bytes]) -> str:
    return _add(archive, f"files/{digest}", iter(lambda: content.read(1 << 20), b""))


def add_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    _add(archive, MANIFEST, [manifest.model_dump_json(indent=1).encode()])


class Backup:
    """One that has been read through, and found whole."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        with archive.open(MANIFEST) as member:
            found = json.loads(member.read(MAX_MANIFEST_BYTES))
        if isinstance(found, dict) and found["format"] != FORMAT:
            raise Refused(
                f"The backup comes from a newer release of Heldout: its format is "
                f"{found['format']}, and this one reads {FORMAT}. Nothing was changed."
            )
        self.manifest = manifest = Manifest.model_validate(found)
        names = [name for name in archive.namelist() if DIGEST.fullmatch(name, len("files/"))]
        self.digests = [name.removeprefix("files/") for name in names]
        if names_checksum(self.digests) != manifest.file_names_sha256:
            raise ValueError("its stored files are not those that it lists")
        for name, table in manifest.tables.items():
            self._verify(f"tables/{name}.jsonl", table.sha256)
        for digest in self.digests:
            self._verify(f"files/{digest}", manifest.damaged.get(digest, digest))

    def _verify(self, name: str, checksum: str) -> None:
        with self._archive.open(name) as member:
            if checksum_of(member) != checksum:
                raise ValueError(f"{name} does not match its checksum")

    def rows(self, table: str) -> Iterator[Rows]:
        with self._archive.open(f"tables/{table}.jsonl") as member:
            yield from map(json.loads, member)

    def file(self, digest: str) -> IO[bytes]:
        return self._archive.open(f"files/{digest}")


@contextmanager
def reading(path: Path) -> Iterator[Backup]:
    with path.open("rb") as file:
        try:
            backup = Backup(zipfile.ZipFile(file))
        except (*UNREADABLE, OSError) as error:
            cause = str(error).splitlines()[0] if str(error) else "it ends too soon"
            raise Refused(
                f"{path} is damaged, cut short or not a Heldout backup ({cause}). "
                "Nothing was changed."
            ) from error
        yield backup


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "tables/accounts_user.jsonl" in archive.namelist()
    except UNREADABLE:
        return False
