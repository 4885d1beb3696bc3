from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions.scene import free_rolls, post_texts
from games.forms import sent
from games.forms.named_rolls import NamedRollsForm
from games.queries.heroes import formula_names
from games.rules.notation.preview import readings
from games.views.respond import Request, action_page, posted, signed_in_form, signed_in_get


@signed_in_get
def reading(request: Request, pk: int) -> HttpResponse:
    """Explains a dice formula in words while it is being typed in the composer."""
    viewer, scene = fetch.scene(request.user, pk)
    speaker = sent.optional_number(request.GET.get("character")) or 0
    names = formula_names(
        viewer.campaign, post_texts.voice(fetch.as_insider(viewer), scene, speaker)
    )
    read = readings(request.GET.get("roll", ""), names)
    return render(request, "parts/readings.html", {"readings": read})


@signed_in_form
def name(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.own_character(request.user, pk)
    form = NamedRollsForm(posted(request), viewer.campaign, character)
    return action_page(
        request,
        viewer,
        form,
        lambda: (free_rolls.name_rolls, character, form.formulas()),
        free_rolls.named_rolls_facts(character),
        "characters/named_rolls.html",
        title=f"{character.name} · {_('Named rolls')}",
        intro=_(
            "Name a roll that you often make. Then tap it, or type its name, in any dice field."
        ),
        cancel=character.get_absolute_url(),
    )
