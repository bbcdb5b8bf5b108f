"""The web process. It runs no author's or student's code, and never imports pandas."""

import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseware.config.settings")
application = get_wsgi_application()

from courseware.attempts.outages import pulse  # noqa: E402
from courseware.jobs.waking import start_publisher  # noqa: E402

reverse("home")  # imports every view now, so that the first request doesn't pay for it
pulse.start()
start_publisher()
gc.freeze()
