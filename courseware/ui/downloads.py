"""Files for download. They are always attachments, so that none is run as a page."""

import io

from django.http import FileResponse

from courseware import files

OPAQUE = "application/octet-stream"


def stored_file(digest: str, name: str) -> FileResponse:
    return FileResponse(
        files.stream(digest), as_attachment=True, filename=name, content_type=OPAQUE
    )


def made_file(content: bytes, name: str) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)
