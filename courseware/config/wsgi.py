"""The web process. It runs no author's or student's code, and never imports pandas."""

import gc
import os
from datetime import timedelta

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseware.config.settings")
site = get_wsgi_application()

from courseware import files  # noqa: E402
from courseware.attempts.outages import pulse  # noqa: E402
from courseware.config.lanes import Lanes  # noqa: E402
from courseware.config.starting import drop_locks_when_frozen  # noqa: E402
from courseware.jobs.waking import start_publisher  # noqa: E402

application = Lanes(site)
drop_locks_when_frozen(timedelta(minutes=1))
reverse("home")  # imports every view now, so that the first request doesn't pay for it
files.warm_up()
pulse.start()
start_publisher()
gc.freeze()
