"""What the editors of a question, a unit and an assessment share: sending, redrawing and images."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core import signing
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from courseware.editing import pictures
from courseware.editing.turns import Stale
from courseware.refusal import Refused
from courseware.teach.forms.nested import NestedForm, Shape, Values, rearranged
from grader.authoring.images import MAX_IMAGE_BYTES

REDRAWING = ("add", "up", "remove", "redraw")
SIGNER = signing.Signer(salt="editor-image")  # or a form could name any stored file


class Editor:
    """One request to an editor. `seen` is the stamp of what the page was first drawn from."""

    def __init__(
        self, request: HttpRequest, shape: Callable[[str], Shape], start: Values, stamp: str
    ) -> None:
        self.request, self.problems, self.newer = request, list[str](), ""
        data = rearranged(request.POST) if request.method == "POST" else None
        self.seen = stamp if data is None else str(data.get("seen", ""))
        self.added: dict[str, str] = {}
        for signed in request.POST.getlist("added")[: pictures.MAX_IMAGES]:
            with suppress(signing.BadSignature):
                name, _, digest = SIGNER.unsign(signed).partition(" ")
                self.added[name] = digest
        if data is not None and "image" in request.FILES:
            with self.refusals():
                self._attach(data)
        checked = not (self.problems or any(button in request.POST for button in REDRAWING))
        self.form = NestedForm(shape, start, data, checked)

    def _attach(self, data: QueryDict) -> None:
        upload = self.request.FILES.getlist("image")[0]
        alt = " ".join(str(data.get("alt", "")).replace("[", "(").replace("]", ")").split())
        if not alt:
            raise Refused("Describe the image for those who can't see it, and choose it again.")
        if len(self.added) >= pictures.MAX_IMAGES:
            raise Refused(f"Up to {pictures.MAX_IMAGES} images can be added at a time.")
        name, digest = pictures.store(upload.name or "", upload.read(MAX_IMAGE_BYTES + 1))
        self.added[name] = digest
        wanted = (str(data.get("into")), "prompt", "note", "source")
        if into := next((field for field in wanted if field in data), None):
            link = f"![{alt}]({name})"
            data[into] = f"{str(data[into]).rstrip()}\n\n{'# ' * (into == 'source')}{link}".lstrip()

    def images(self, stored: dict[str, str]) -> dict[str, str]:
        return stored | pictures.encoded(self.added)

    @contextmanager
    def refusals(self) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self.problems.append(str(refusal))
            self.newer = refusal.stamp if isinstance(refusal, Stale) else ""

    def page(self, template: str, **context: Any) -> HttpResponse:
        signed = [SIGNER.sign(f"{name} {digest}") for name, digest in self.added.items()]
        context |= {"editor": self, "added": signed, "typed": self.request.method == "POST"}
        return render(self.request, f"teach/editing/{template}.html", context)
