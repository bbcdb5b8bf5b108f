"""The client alone, for pip. Students need neither the site's libraries nor Linux to install it."""

import io
from base64 import urlsafe_b64encode
from functools import cache
from hashlib import sha256
from importlib import metadata, resources
from zipfile import ZipFile, ZipInfo

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, HttpRequest
from django.views.decorators.http import require_safe

from courseware.ui.downloads import made_file

VERSION = metadata.version("heldout")
NAME = f"heldout_client-{VERSION}-py3-none-any.whl"
ABOUT = f"heldout_client-{VERSION}.dist-info"
DESCRIPTION = {
    "METADATA": (
        f"Metadata-Version: 2.1\nName: heldout-client\nVersion: {VERSION}\n"
        "Requires-Python: >=3.10\nRequires-Dist: requests\n"
    ),
    "WHEEL": "Wheel-Version: 1.0\nGenerator: heldout\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "entry_points.txt": "[console_scripts]\nheldout = heldout.command:main\n",
}


def _recorded(name: str, content: bytes) -> str:
    digest = urlsafe_b64encode(sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


@cache
def _built() -> bytes:
    ours = (f for f in resources.files("heldout").iterdir() if f.name.endswith((".py", ".typed")))
    files = dict(sorted((f"heldout/{file.name}", file.read_bytes()) for file in ours))
    files |= {f"{ABOUT}/{name}": text.encode() for name, text in DESCRIPTION.items()}
    record = "".join(_recorded(*each) for each in files.items()) + f"{ABOUT}/RECORD,,\n"
    packed = io.BytesIO()
    with ZipFile(packed, "w") as wheel:
        for name, content in (*files.items(), (f"{ABOUT}/RECORD", record.encode())):
            wheel.writestr(ZipInfo(name), content)
    return packed.getvalue()


@login_not_required
@require_safe
def download(request: HttpRequest) -> FileResponse:
    return made_file(_built(), NAME)
