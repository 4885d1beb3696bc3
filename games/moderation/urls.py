from django.urls import path

from games.moderation import views
from games.moderation.admin import site

urlpatterns = [
    path("s/<int:pk>/e/<int:seq>/visibility/", views.set_hidden, name="hide_post"),
    path("s/<int:pk>/e/<int:seq>/report/", views.report, name="report_post"),
    path("admin/", site.urls),
]
