from django.http import HttpResponse
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions.scene import closing
from games.forms.scenes import SettlingForm
from games.models import Episode, Stake
from games.models.labels import translated
from games.presentation.scene.stakes import ending
from games.queries.clues import unfound_key_clues
from games.queries.memo import cached_rows
from games.queries.outcomes import last_results, outcomes
from games.queries.snapshot import scene_snapshot
from games.views.respond import Request, posted, signed_in_form
from games.views.writing import drafted_page


@signed_in_form
def close(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    campaign, clues = fetch.as_gm(viewer).campaign, unfound_key_clues(scene)
    conflicts, stakes = outcomes([scene.pk])[scene.pk], cached_rows(campaign, scene, Stake)
    results, unsettled = last_results(conflicts), [stake for stake in stakes if not stake.settled]
    # When closing a scene, the winners' promised gains and the losers' losses are preselected.
    matching = [
        stake.pk
        for stake in unsettled
        if results.get(stake.character_id)
        == (Episode.Kind.LOST if stake.loss else Episode.Kind.WON)
    ]
    form = SettlingForm(posted(request), campaign, unsettled, matching)
    if not clues:
        del form.fields["despite_clues"]
    snapshot = scene_snapshot(campaign, scene)
    searches = list(scene.inquiries.select_related("character"))
    if not searches:
        del form.fields["despite_searches"]
    if owing := dict.fromkeys(seat for debt in snapshot.play.debts for seat in debt.seats):
        names = ", ".join(str(snapshot.roster.characters.get(seat, _("The GM"))) for seat in owing)
        form.fields["waive"].help_text = _(
            "Yet to narrate: %(names)s. Wait for them, or tick this."
        ) % {"names": names}
    else:
        del form.fields["waive"]
    return drafted_page(
        request,
        viewer,
        form,
        f"close-{scene.pk}",
        lambda: (
            closing.close_scene,
            scene,
            form.cleaned_data.get("waive"),
            form.cleaned_data.get("despite_clues"),
            form.cleaned_data.get("despite_searches"),
            form.cleaned_data.get("came_true", ()),
            form.cleaned_data["summary"],
        ),
        closing.closing_facts(campaign, scene),
        "scene/close.html",
        scene=scene,
        searches=searches,
        unfinished=snapshot.play.conflict or campaign.rules.pending(snapshot.play),
        endings=[ending(campaign, conflict) for conflict in conflicts],
        settled=[
            f"{snapshot.roster.characters[stake.character_id]}: {stake.worded(campaign.sheet)}"
            for stake in stakes
            if stake.settled
        ],
        clues=clues,
        title=_("Close “%(title)s”") % {"title": scene},
        submit=_("Close the scene"),
        intro=translated(campaign.rules.closing_note),
    )
