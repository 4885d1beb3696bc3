from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from games.access.visibility import entries_of
from games.models import User
from games.models.prepared import prepared


def test_a_prepared_query_gives_what_the_orm_gives_for_each_reader_in_turn(wind):
    wind.post(wind.main, wind.anna, "Psst", whisper_to=frozenset({wind.bo.user.pk}))

    def entries(scene, user, /, *, rank):
        return entries_of(scene, user, rank).select_related("scene").order_by("seq")

    compiled, sizes = prepared(entries), set()
    for user in User.objects.all():
        for rank in ("gm", "member", "guest"):
            found = compiled(wind.main.pk, user.pk, rank=rank)
            assert found == list(entries(wind.main.pk, user.pk, rank=rank))
            sizes.add(len(found))
    assert len(sizes) == 2
    assert compiled(10**30, 1, rank="gm") == []


def test_an_expired_or_garbled_session_and_a_disabled_account_are_signed_out(wind):
    Session.objects.filter(pk=wind.ann.session.session_key).update(
        expire_date=timezone.now() - timedelta(seconds=1)
    )
    User.objects.filter(pk=wind.bo.user.pk).update(is_active=False)
    wind.watcher.cookies["sessionid"] = "nul\0in the key"
    people = (wind.master, wind.ann, wind.bo, wind.watcher)
    assert [person.get("/inbox/").status_code for person in people] == [200, 302, 302, 302]
