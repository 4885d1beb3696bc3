from uuid import UUID

from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.forms import sent
from games.models import Note
from games.queries.clues import current_investigation
from games.templatetags.openphase import unmarked
from games.views.respond import Request, confirm_action, posted, signed_in_form
from games.views.writing import draft_name, drafted_page
from games.world.actions import notes
from games.world.forms import NoteForm, PrepForm


@signed_in_form
def edit_prep(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if scene.is_talk or not viewer.is_gm:
        raise Http404
    prep = notes.prep_of(scene)
    form = PrepForm(posted(request), initial={"text": prep.text})
    return drafted_page(
        request,
        viewer,
        form,
        f"prep-{scene.pk}",
        lambda: (notes.save_prep, scene, form.cleaned_data["text"]),
        notes.prep_facts(prep),
        title=f"{_('Prep')} · {scene}",
        intro=_("Only the GMs see this."),
        cancel=prep.get_absolute_url(),
    )


def _note_form(request: Request, viewer: Viewer, note: Note) -> HttpResponse:
    fetch.as_player(viewer)
    is_new = note._state.adding
    form = NoteForm(posted(request), initial=vars(note))
    if note.shared:
        del form.fields["shared"]
    return drafted_page(
        request,
        viewer,
        form,
        draft_name(request, "note", note, under=note.investigation_id),
        lambda: (notes.save_note, note, form.cleaned_data),
        notes.note_facts(note),
        title=_("Add a note") if is_new else _("Edit the note"),
        cancel=note.get_absolute_url(),
    )


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    asked = viewer.campaign.investigations.filter(
        pk=sent.optional_number(request.GET.get("arc")) or 0
    )
    arc = asked.first() or current_investigation(viewer.campaign)
    return _note_form(request, viewer, Note(investigation=arc, author=request.user))


@signed_in_form
def edit(request: Request, pk: UUID) -> HttpResponse:
    return _note_form(request, *fetch.content(request.user, Note, pk))


@signed_in_form
def delete(request: Request, pk: UUID) -> HttpResponse:
    viewer, note = fetch.content(request.user, Note, pk)
    if not notes.may_delete_note(viewer, note):
        raise Http404
    return confirm_action(
        request,
        viewer,
        notes.delete_note,
        note,
        facts=notes.note_facts(note),
        title=_("Delete the note"),
        intro=unmarked(note.text),
        submit=_("Delete"),
        cancel=note.get_absolute_url(),
    )
