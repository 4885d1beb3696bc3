"""The two queries that every signed-in request makes.

Sessions store the dotted path of `Backend`, so moving it would sign everyone out.
The queries are raw SQL, as the ORM takes four times as long to build them as to run them.
"""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from games.models import PushSubscription, User


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # A cookie can hold a NUL, which PostgreSQL refuses even to compare.
        super().__init__(session_key if session_key and session_key.isalnum() else None)

    def load(self) -> dict[str, Any]:
        query = "SELECT * FROM django_session WHERE session_key = %s"
        for session in Session.objects.raw(query, [self.session_key]):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        # With no unexpired session, fall back to Django's loader, which clears the session key.
        return super().load()

    def cycle_key(self) -> None:
        """A new password brings a new session key, and the device's Web Push must move to it."""
        device = PushSubscription.objects.filter(session=self.session_key or "").first()
        super().cycle_key()
        if device:
            device.session_id = self.session_key or ""
            device.save()


class Backend(ModelBackend):
    def user_can_authenticate(self, user: Any) -> bool:
        """Lets a suspended account's password be checked, so allauth can explain the refusal."""
        return True

    def get_user(self, user_id: int) -> User | None:
        query = "SELECT * FROM games_user WHERE id = %s AND is_active"
        return next(iter(User.objects.raw(query, [user_id])), None)
