"""Claims: a player takes over an imported character and its posts. A GM can undo a wrong claim."""

from collections import defaultdict

from django.db.models import Max, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy

from games.actions import news, waits
from games.actions.change import Change, already_decided
from games.actions.scene import play
from games.actions.versions import Fact, Facts
from games.models import Character, Claim, Entry, Import, Invite, ReadMark, User
from games.models.moderation import LogAction
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _

IDS_IN_A_QUERY = 900


def claim(change: Change, invite: Invite) -> str:
    user, character = change.viewer.user, Character.objects.get(pk=invite.character_id or 0)
    assert user is not None
    _require_no_player(character)
    invite.delete()
    pass_past(change, character, user)
    change.log(LogAction.HAND_OVER, f"{character}: — → @{user}")
    url = character.get_absolute_url()
    news.tell(change, roster(change.campaign).gm_ids, "claimed", url, character=character)
    _seat(change, character, user)
    if character.unfilled:
        return reverse("edit_character", args=[character.pk])
    return change.campaign.get_absolute_url()


def links_page(character: Character) -> str:
    """The URL of the import report with the link by which a player takes over this hero."""
    done = character.campaign.imports.filter(state=Import.State.DONE).only("campaign", "made")
    job = next((job for job in done if character.pk in job.made["characters"]), None)
    return f"{job.get_absolute_url()}#claims" if job else character.get_absolute_url()


def right_a_swap(change: Change, character: Character, player: User) -> None:
    """Swaps the imported posts of two heroes whose players each claimed the other's by mistake.

    Applies when this handover completes the exchange, and neither has played the wrong hero.
    """
    held = _claims(change).filter(character=character).exclude(player=player).first()
    crossed = held and _claims(change).filter(player=player, character__player=held.player_id)
    if held and crossed and _is_unplayed(held) and _is_unplayed(crossed[0]):
        pass_past(change, crossed[0].character, held.player)
        pass_past(change, character, player)


def _is_unplayed(held: Claim) -> bool:
    written = Entry.objects.filter(character=held.character_id, author=held.player_id, origin=None)
    return not written.exists()


def offer_again(change: Change, character: Character) -> str:
    change.require_gm()
    _require_no_player(character)
    if not Claim.objects.filter(character=character, player=None).exists():
        raise already_decided()
    Invite.objects.get_or_create(campaign=change.campaign, character=character)
    return links_page(character)


def claim_facts(held: Claim) -> Facts:
    holder, player = held.player, held.character.player
    return {
        "claim": Fact(gettext_lazy("Claimed by"), held.player_id, str(holder or "—")),
        "player": Fact(gettext_lazy("Player"), held.character.player_id, str(player or "—")),
    }


def undo_claim(change: Change, character: Character) -> str:
    change.require_gm()
    held = Claim.objects.filter(character=character).exclude(player=None).first()
    if held is None:
        raise already_decided()
    change.version.require_unchanged(claim_facts(held))
    heir = None if character.player_id == held.player_id else character.player
    change.log(LogAction.HAND_OVER, f"{character}: @{held.player} → {f'@{heir}' if heir else '—'}")
    pass_past(change, character, heir)
    if heir is None:
        character.advances.all().delete()
        character.presences.filter(inside=False).delete()
        character.presences.update(asking=False)
        Invite.objects.get_or_create(campaign=change.campaign, character=character)
    else:
        news.tell_player(change, character, "past_given")
    _seat(change, character, heir)
    return links_page(character)


def pass_past(change: Change, character: Character, player: User | None) -> None:
    """Gives a hero's imported posts, notes and whispers to `player`, from whoever had them."""
    held = Claim.objects.filter(character=character).first()
    if held is None or held.player == player:
        return
    if held.player_id:
        told = [held.player_id, *roster(change.campaign).gm_ids]
        home, name = change.campaign.get_absolute_url(), str(character)
        news.tell(change, told, "claim_undone", home, hero=name)
        _take_back(change, held)
    if player:
        held.player = player
        _give(change, held)
    # Whoever first takes over one of an imported player's heroes gets all that player's posts.
    for other in _claims(change).filter(former_player=held.former_player).exclude(pk=held.pk):
        if other.former_player:
            _give(change, other)
    change.mark_appearance_changed()
    change.recheck_sockets()
    change.update_pages()


def give_new_posts(change: Change) -> None:
    """After a further import, gives each claimed hero's new posts to whoever has its old ones."""
    for held in _claims(change):
        _give(change, held)


def _require_no_player(character: Character) -> None:
    if character.player_id:
        raise Refusal("gone", _("%(name)s has a player already."), name=character.name)


def _seat(change: Change, character: Character, player: User | None) -> None:
    character.player = player
    character.save(update_fields=["player"])
    change.recheck_sockets()
    change.update_sheet_pages(character.pk)
    play.catch_up_scenes(change, [character.pk])
    waits.sync_requests(change)


def _claims(change: Change) -> QuerySet[Claim]:
    return Claim.objects.filter(character__campaign=change.campaign).exclude(player=None)


def _imported(change: Change) -> QuerySet[Entry]:
    return Entry.objects.filter(scene__campaign=change.campaign, origin__isnull=False)


def _whispers(change: Change, former_player: str) -> list[Entry]:
    secrets = _imported(change).filter(data__has_key=Entry.FORMER_READERS).only("data", "readers")
    return [each for each in secrets if former_player in each.data[Entry.FORMER_READERS]]


def _give(change: Change, held: Claim) -> None:
    assert held.player_id is not None
    imported = _imported(change)
    if held.former_player:
        theirs = imported.filter(former_author=held.former_player)
        for secret in _whispers(change, held.former_player):
            secret.readers = Entry.pack_readers({*secret.reader_ids, held.player_id})
            secret.save(update_fields=["readers"])
    else:
        # An imported post with no known author goes to its hero's new player only if fully public.
        no_secrets = {"public": True, "gm_note": "", "hidden": False, "revisions": None}
        theirs = imported.filter(character=held.character_id, author=None, **no_secrets)
    posts = defaultdict(list, held.posts)
    for name, pk in theirs.values_list("former_author", "pk"):
        posts[name].append(pk)
    held.posts = dict(posts)
    held.save()
    theirs.update(author=held.player_id, former_author="")
    ends = imported.values_list("scene").annotate(Max("seq"))
    marks = (ReadMark(user_id=held.player_id, scene_id=scene, seq=seq) for scene, seq in ends)
    ReadMark.objects.bulk_create(marks, ignore_conflicts=True)


def _take_back(change: Change, held: Claim) -> None:
    for name, ids in held.posts.items():
        for start in range(0, len(ids), IDS_IN_A_QUERY):
            posts = _imported(change).filter(pk__in=ids[start : start + IDS_IN_A_QUERY])
            posts.update(author=None, former_author=name)
    others = _claims(change).filter(player=held.player_id).exclude(pk=held.pk)
    still_theirs = set(others.values_list("former_player", flat=True))
    for secret in _whispers(change, held.former_player):
        if still_theirs.isdisjoint(secret.data[Entry.FORMER_READERS]):
            secret.readers = Entry.pack_readers(secret.reader_ids - {held.player_id})
            secret.save(update_fields=["readers"])
    held.player, held.posts = None, {}
    held.save()
