"""A player takes an imported character, and the posts that were theirs."""

from django.db.models import Max
from django.urls import reverse

from games.actions import news, play, waits
from games.actions.change import Change
from games.models import Character, Entry, Invite, ReadMark
from games.models.moderation import LogAction
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _


def claim(change: Change, invite: Invite) -> str:
    user, character = change.viewer.user, Character.objects.get(pk=invite.character_id or 0)
    assert user is not None
    if character.player_id:
        raise Refusal("gone", _("%(name)s has a player already."), name=character.name)
    invite.delete()
    character.player = user
    character.save(update_fields=["player"])
    imported = Entry.objects.filter(scene__campaign=change.campaign, origin__isnull=False)
    if invite.former_player:
        theirs = imported.filter(former_author=invite.former_player)
        for secret in imported.filter(data__has_key=Entry.FORMER_READERS).only("data", "readers"):
            if invite.former_player in secret.data[Entry.FORMER_READERS]:
                secret.readers = Entry.pack_readers({*secret.reader_ids, user.pk})
                secret.save(update_fields=["readers"])
    else:
        # Someone else may have written them, and an author sees all of a post's secrets.
        no_secrets = {"public": True, "gm_note": "", "hidden": False, "revisions": None}
        theirs = imported.filter(character=character, author=None, **no_secrets)
    theirs.update(author=user, former_author="")
    ends = imported.values_list("scene").annotate(Max("seq"))
    marks = (ReadMark(user=user, scene_id=scene, seq=seq) for scene, seq in ends)
    ReadMark.objects.bulk_create(marks, ignore_conflicts=True)
    url = character.get_absolute_url()
    change.log(LogAction.HAND_OVER, f"{character}: — → @{user}")
    news.tell(change, roster(change.campaign).gm_ids, "claimed", url, character=character)
    change.mark_appearance_changed()
    change.recheck_sockets()
    change.update_sheet_pages(character.pk)
    play.catch_up_scenes(change, [character.pk])
    waits.sync_requests(change)
    if character.unfilled:
        return reverse("edit_character", args=[character.pk])
    return change.campaign.get_absolute_url()
