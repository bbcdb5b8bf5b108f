"""Apps, pages, addresses and the limits on requests."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.files import File
from django.utils.csp import CSP

from courseware.config.data_folder import data_folder
from courseware.config.settings import addresses

django_stubs_ext.monkeypatch(extra_classes=[File])
env = environ.Env()

DATA_DIR = data_folder()
DEBUG = False
EXTRA_LIBRARIES: list[str] = env.list("HELDOUT_LIBRARIES", default=[])

INSTALLED_APPS = [
    "courseware.jobs",
    "courseware.accounts",
    "courseware.courses",
    "courseware.bank",
    "courseware.assessments",
    "courseware.attempts",
    "courseware.grading",
    "courseware.gradebook",
    "courseware.marking",
    "courseware.projects",
    "courseware.invigilation",
    "courseware.regrading",
    "courseware.competitions",
    "courseware.analysis",
    "courseware.rosters",
    "courseware.editing",
    "courseware.datatasks",
    "courseware.privacy",
    "courseware.ui",
    "courseware.portal",
    "courseware.teach",
    "courseware.api",
    "courseware.operations",
    "ninja",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "courseware.operations.traffic.TrafficMiddleware",
    "courseware.ui.guards.GateMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "courseware.ui.guards.PageMiddleware",
    "courseware.invigilation.middleware.InvigilationMiddleware",
]
ROOT_URLCONF = "courseware.config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["courseware.ui.tags", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "courseware.ui.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
WHITENOISE_ROOT = Path(__file__).parents[2] / "ui/root"  # the admin's pages ask for /favicon.ico

# Mail is optional: printed codes do the same job.
_mail_url: str = env.str("HELDOUT_EMAIL_URL", default="")
EMAIL_ENABLED = bool(_mail_url)
MAILERS = {"default": {"OPTIONS": addresses.smtp(_mail_url or "smtp://localhost")}}
DEFAULT_FROM_EMAIL = env.str("HELDOUT_EMAIL_FROM", default="heldout@localhost")

# Addresses. An HTTPS public URL means that a proxy stands in front.
PUBLIC_URL: str = env.str("HELDOUT_PUBLIC_URL", default="").rstrip("/")
BEHIND_HTTPS = PUBLIC_URL.startswith("https://")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("HELDOUT_ALLOWED_HOSTS", default=[])]
TRUSTED_PROXIES: list[str] = env.list(
    "HELDOUT_TRUSTED_PROXIES", default=["127.0.0.1", "::1"] if BEHIND_HTTPS else []
)
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).netloc.removesuffix(f":{urlsplit(PUBLIC_URL).port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if BEHIND_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # browsers refuse it over plain HTTP

# Limits on requests.
MAX_REQUEST_BYTES = 25 * 1024**2
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 1024**2
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000
REQUESTS_A_MINUTE = 1200  # for each account, in each web process
ANONYMOUS_REQUESTS_A_MINUTE = 12_000  # for each address, which a whole exam room may share

CSRF_FAILURE_VIEW = "courseware.ui.errors.stale_form"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
