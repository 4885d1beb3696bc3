from django.urls import include, path

from games.apps import FEATURES
from games.views import errors

urlpatterns = [path("", include(f"games.{package}.urls")) for package in ("views", *FEATURES)]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
