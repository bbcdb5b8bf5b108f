"""When a request arrived, which is what a deadline judges: it may then wait its turn."""

from datetime import datetime

from django.http import HttpRequest
from django.utils import timezone

ARRIVED = "heldout.arrived"


def arrival(request: HttpRequest) -> datetime:
    """The moment at which the last of it was received."""
    return request.META.get(ARRIVED) or timezone.now()
