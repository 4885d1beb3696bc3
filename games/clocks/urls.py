from django.urls import path

from games.clocks import views

urlpatterns = [
    path("s/<int:pk>/clocks/new/", views.create, name="new_clock"),
    path("s/<int:pk>/clocks/<uuid:clock_id>/tick/", views.tick, name="tick_clock"),
    path("s/<int:pk>/clocks/<uuid:clock_id>/edit/", views.edit, name="edit_clock"),
    path("s/<int:pk>/clocks/<uuid:clock_id>/remove/", views.remove, name="remove_clock"),
]
