from django.urls import path

from games.moderation.admin import site
from games.moderation.views import first_page, posts

urlpatterns = [
    path("s/<int:pk>/e/<int:seq>/visibility/", posts.set_hidden, name="hide_post"),
    path("s/<int:pk>/e/<int:seq>/report/", posts.report, name="report_post"),
    path("setup/<str:token>/", first_page.create_owner, name="setup"),
    path("setup/<str:token>/restore/", first_page.restore, name="restore"),
    path("admin/", site.urls),
]
