"""A zip archive read in memory, within limits. Nothing in it is ever written to disk."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable
from urllib.parse import unquote

from grader.authoring.banks.bank import BankError
from grader.authoring.banks.limits import MAX_ARCHIVE_ENTRIES, MAX_BYTES, MB, require_within

_DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
)
_FILE_BASE = re.compile(r"^\$IMS[-_]CC[-_]FILE_?BASE\$/*")
_ENCRYPTED = 1


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    def __init__(self, content: bytes) -> None:
        # Counted by their signature, because opening the archive would already read them all.
        require_within(content.count(b"PK\x01\x02"), MAX_ARCHIVE_ENTRIES, "files in its archive")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGED as error:
            raise BankError(f"its archive is damaged ({error}); download it again") from None
        self._unpacked = 0
        self._members = {
            member.filename.replace("\\", "/"): member
            for member in self._zip.infolist()
            if not member.filename.endswith("/") and "__MACOSX/" not in member.filename
        }
        self.names = sorted(self._members)
        self._by_file: dict[str, list[str]] = {}
        for name in self.names:
            self._by_file.setdefault(posixpath.basename(name), []).append(name)

    def read(self, names: Iterable[str]) -> list[bytes]:
        """Refuses them all, before it unpacks any, if they would pass the limit."""
        members = [self._members[name] for name in names]
        self._unpacked += sum(member.file_size for member in members)
        require_within(self._unpacked // MB, MAX_BYTES // MB, "MB when unpacked")
        return [self._content(member) for member in members]

    def linked(self, document: str, address: str) -> bytes | None:
        """The file that a document of the archive means by an address."""
        path = _FILE_BASE.sub("", unquote(address.partition("?")[0]))
        for folder in (posixpath.dirname(document), "web_resources", ""):
            if (name := posixpath.normpath(posixpath.join(folder, path))) in self._members:
                return self.read([name])[0]
        alike = self._by_file.get(posixpath.basename(path), [])
        ending = [name for name in alike if name.endswith("/" + path)]
        return self.read(ending)[0] if len(ending) == 1 else None

    def _content(self, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & _ENCRYPTED:
            raise BankError("its archive has a password; zip it again without one")
        # The other methods can't be stopped at the size that the member declares.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BankError("its archive has an unusual compression; zip it again with Deflate")
        try:
            with self._zip.open(member) as opened:
                return opened.read(member.file_size + 1)
        except _DAMAGED as error:
            raise BankError(f"its archive is damaged ({error}); download it again") from None
