"""Settings are closed by default. docs/operating.md lists the variables that change them."""

from courseware.config.settings.accounts import *  # noqa: F403
from courseware.config.settings.backends import *  # noqa: F403
from courseware.config.settings.logs import *  # noqa: F403
from courseware.config.settings.site import *  # noqa: F403
