"""The two queries that every signed-in request makes. Sessions store `Backend`'s path."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from games.models import User
from games.models.prepared import prepared


@prepared
def _sessions(key: str, /) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


@prepared
def _users(pk: int, /) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        for session in _sessions(key) if key.isalnum() else ():
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_users(user_id)), None)
