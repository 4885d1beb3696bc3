from pathlib import PurePath

from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag
from django.views.decorators.http import require_safe

from games.access import fetch
from games.markup.prose import stored_prose
from games.markup.rendered import picture_keys
from games.models import Campaign
from games.queries.pictures import read_picture


def picture_response(picture: FieldFile) -> HttpResponse:
    """Serves a portrait or a banner. Browsers may cache it, as a new picture gets a new address."""
    content = read_picture(picture)
    if content is None:
        return HttpResponse(status=503)
    if not content:
        raise Http404
    # On a shared device, the next user to sign in must not get this picture from the cache.
    headers = {"Cache-Control": "private, max-age=86400", "Vary": "Cookie"}
    return HttpResponse(content, "image/webp", headers=headers)


def revalidated(request: HttpRequest, picture: FieldFile) -> HttpResponseBase:
    """Serves a picture in a text. Browsers revalidate each time, so lost access applies at once."""
    etag = quote_etag(PurePath(picture.name or "").stem)
    response = get_conditional_response(request, etag) or picture_response(picture)
    if response.status_code in (200, 304):
        response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response


@require_safe
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.character(request.user, pk)[1].portrait)


@require_safe
def scene_picture(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.scene(request.user, pk)[1].picture)


@require_safe
def shown(request: HttpRequest, picture_key: str) -> HttpResponseBase:
    return revalidated(request, fetch.picture(request.user, picture_key)[1].file)


@require_safe
def whole(request: HttpRequest, picture_key: str) -> HttpResponseBase:
    picture = fetch.picture(request.user, picture_key)[1]
    return revalidated(request, picture.whole or picture.file)


@require_safe
def in_invitation(request: HttpRequest, token: str, picture_key: str) -> HttpResponseBase:
    campaign = get_object_or_404(Campaign, invites__token=token)
    return _shown_in(request, campaign, campaign.description, picture_key)


@require_safe
def in_pitch(request: HttpRequest, pk: int, picture_key: str) -> HttpResponseBase:
    campaign = fetch.game_on_offer(request.user, pk)[0].campaign
    return _shown_in(request, campaign, campaign.pitch, picture_key)


@require_safe
def cover(request: HttpRequest, pk: int, picture_key: str) -> HttpResponseBase:
    """A cover is seen by whoever sees its campaign's title: readers, applicants and the invited."""
    campaign = get_object_or_404(Campaign.objects.select_related("cover"), pk=pk, cover=picture_key)
    token = request.GET.get("invite", "").replace("\0", "")
    if not (campaign.public or campaign.invites.filter(token=token).exists()):
        fetch.game_on_offer(request.user, pk)
    assert campaign.cover is not None
    return revalidated(request, campaign.cover.file)


def _shown_in(request: HttpRequest, campaign: Campaign, text: str, key: str) -> HttpResponseBase:
    in_text = campaign.pictures.filter(key__in=picture_keys(stored_prose(text)))
    return revalidated(request, get_object_or_404(in_text, key=key).file)
