"""A course folder as a zip."""

import io
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from grader.authoring import course as authored
from grader.authoring.banks.archive import Archive, is_archive
from grader.authoring.banks.bank import BankError
from grader.authoring.export import course_files
from grader.authoring.folder import load_course
from grader.contract import AuthorError, Problem

MANIFEST = "course.toml"
MAX_DEPTH = 20


def packed(course: authored.Course) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in course_files(course).items():
            archive.writestr(name, content)
    return out.getvalue()


def _members(content: bytes) -> dict[str, bytes]:
    """The files of the course, by their paths from the folder that holds its manifest."""
    if not is_archive(content):
        raise BankError("it is not a zip file")
    archive = Archive(content)
    paths = {name: PurePosixPath(name) for name in archive.names}
    for name, path in paths.items():
        if path.is_absolute() or ".." in path.parts or len(path.parts) > MAX_DEPTH:
            raise BankError(f"the path {name[:200]} leads out of it, or is nested too deeply")
    roots = [path.parent for path in paths.values() if path.name == MANIFEST]
    if len(roots) != 1:
        raise BankError(f"it should hold one {MANIFEST}, and has {len(roots)}")
    inside = [name for name, path in paths.items() if path.is_relative_to(roots[0])]
    relative = (str(paths[name].relative_to(roots[0])) for name in inside)
    return dict(zip(relative, archive.read(inside), strict=True))


def unpacked(name: str, content: bytes) -> authored.Course:
    """Raises AuthorError with every problem. Only plain files are written, never a link."""
    try:
        members = _members(content)
    except BankError as error:
        cause = str(error).removesuffix("; split it into smaller banks")
        raise AuthorError(Problem(name, "", cause)) from None
    with tempfile.TemporaryDirectory(prefix="heldout-zip-") as folder:
        for member, data in members.items():
            path = Path(folder, member)
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            except OSError as error:
                cause = f"it can't be unpacked: {error.strerror}"
                raise AuthorError(Problem(member[:200], "", cause)) from None
        return load_course(folder)
