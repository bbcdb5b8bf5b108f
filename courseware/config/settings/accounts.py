"""Signing in."""

AUTH_USER_MODEL = "accounts.User"
SESSION_ENGINE = "courseware.accounts.sessions"
AUTHENTICATION_BACKENDS = ["courseware.accounts.backends.ThrottledBackend"]
PASSWORD_HASHERS = ["courseware.accounts.hashers.ExamRoomHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign_in"
