"""What is logged, and who may read the metrics."""

import environ

from courseware.refusal import Refused

env = environ.Env()

LOG_LEVEL: str = env.str("HELDOUT_LOG_LEVEL", default="").strip().upper() or "WARNING"
if LOG_LEVEL not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise Refused("HELDOUT_LOG_LEVEL must be debug, info, warning or error.")

METRICS_TOKEN: str = env.str("HELDOUT_METRICS_TOKEN", default="").strip()
if 0 < len(METRICS_TOKEN) < 16:
    raise Refused("HELDOUT_METRICS_TOKEN needs at least 16 characters.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "courseware.operations.logs.Formatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "safe"}},
    # Below a warning, libraries log whole requests with their keys, so the level is ours alone.
    "root": {"handlers": ["console"], "level": "ERROR" if LOG_LEVEL == "ERROR" else "WARNING"},
    "loggers": {
        "courseware": {"level": LOG_LEVEL},
        "grader": {"level": LOG_LEVEL},
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # anyone can cause these at will
    },
}
