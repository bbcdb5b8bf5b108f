"""Making a backup while the site serves.

A file is stored before any row names it, and never changes. So the files that are there after the
snapshot include all that it names, unless one was deleted meanwhile, as by an erasure. The store is
listed before and after to notice that, and then the backup starts again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from courseware import files
from courseware.backups import archive, schema, snapshot, stored
from courseware.backups.archive import Manifest
from courseware.backups.drafts import draft_in, publish
from courseware.backups.locks import schema_lock
from courseware.refusal import Refused

TRIES = 3


class _FileDeleted(Exception):
    pass


@dataclass(frozen=True)
class Saved:
    manifest: Manifest
    missing: list[str]  # files that rows name, but that the site had already lost
    beside: Path | None = None  # where it went, if the earlier backup had to be kept

    @property
    def lost(self) -> list[str]:
        return [*self.missing, *self.manifest.damaged]


def _write(path: Path, secret_key: Callable[[], str]) -> Saved:
    with archive.writing(path) as into:
        digests, damaged = set(files.digests()), {}
        with schema_lock(exclusive=False):
            had = schema.applied()
            schema.require_known(had, "The database")
            if not had:
                raise Refused(
                    "There is no site here to back up. Check --data, HELDOUT_DATA and "
                    "HELDOUT_DATABASE_URL."
                )
            manifest, named = snapshot.write(into, secret_key())
        digests |= set(files.digests())
        for digest, content in stored.opened(sorted(digests)):
            if content is None:
                raise _FileDeleted
            with content:
                if (checksum := archive.add_file(into, digest, content)) != digest:
                    damaged[digest] = checksum
        names = archive.names_checksum(digests)
        more = {"files": len(digests), "file_names_sha256": names, "damaged": damaged}
        manifest = manifest.model_copy(update=more)
        archive.add_manifest(into, manifest)
    return Saved(manifest, sorted(named - digests))


def _save(path: Path, secret_key: Callable[[], str]) -> Saved:
    """An earlier backup may hold the only copy of what the site has since lost."""
    with draft_in(path.parent) as draft:
        saved = _write(draft, secret_key)
        if path.exists() and (saved.lost or not saved.manifest.tables["accounts_user"].rows):
            saved = replace(saved, beside=path.with_stem(f"{path.stem}.incomplete"))
        publish(draft, saved.beside or path)
    return saved


def save(path: Path, secret_key: Callable[[], str]) -> Saved:
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and archive.is_backup(path)):
        raise Refused(f"{path} exists and is not a backup, so it was left alone. Name a new file.")
    for _ in range(TRIES):
        try:
            return _save(path, secret_key)
        except _FileDeleted:
            continue
    raise Refused("Stored files kept being deleted, so no backup was written. Try again.")
