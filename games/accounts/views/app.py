"""The web app manifest, service worker and offline page, which are the same for every user."""

import hashlib
import json

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from games.models.site import site
from games.presentation.my_drafts import LABELS

PAPER = "#faf6ee"
_ICONS = (("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable"))
_OFFLINE_FILES = ("icon.svg", "css/base.css", "css/forms.css", "js/accounts/offline.js")
_FOR_AN_HOUR = {"Cache-Control": "max-age=3600"}


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"icons/{name}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for name, size, purpose in _ICONS
    ]
    described = {
        "id": "/",
        "name": site().name,
        "short_name": site().name,
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json", headers=_FOR_AN_HOUR)


@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """A service worker controls only URLs below its own, so a stub at the root loads ours."""
    site = {
        # Hashing the offline page into the service worker's script makes browsers reinstall the
        # worker, and so cache the page again, whenever the page changes.
        "version": hashlib.sha256(_offline_page().encode()).hexdigest()[:12],
        "offline": reverse("offline"),
        "files": [static(name) for name in _OFFLINE_FILES],
        "icon": static("icons/192.png"),
        "badge": static("icons/badge.png"),
    }
    address = json.dumps(static("js/accounts/worker.js"))
    script = f"self.site = {json.dumps(site)};\nimportScripts({address});\n"
    return HttpResponse(script, "text/javascript; charset=utf-8", headers=_FOR_AN_HOUR)


@require_safe
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_offline_page())


def _offline_page() -> str:
    """The offline page is rendered without the request, so that no user's data is cached."""
    languages = [code for code, _name in settings.LANGUAGES]
    return render_to_string("accounts/offline.html", {"languages": languages, "prose": LABELS})
