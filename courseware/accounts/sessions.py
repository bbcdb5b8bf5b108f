"""Django's database sessions, read with a prepared query."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from courseware.prepared import Prepared

_by_key = Prepared(lambda key: Session.objects.filter(session_key=key), str)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = _by_key.first(self.session_key or "")
        if session and session.expire_date > timezone.now():
            return session
        self._session_key = None
        return None

    def _validate_session_key(self, key: str | None) -> bool:
        """A cookie can hold a NUL, which PostgreSQL refuses in any query."""
        return key is not None and len(key) >= 8 and key.isalnum()
