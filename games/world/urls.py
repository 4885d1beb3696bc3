from django.urls import include, path

from games.world.views import handouts, maps, notes, places, wiki

campaign_routes = [
    path("world/", places.world, name="world"),
    path("places/new/", places.new_place, name="new_place"),
    path("pages/new/", wiki.create, name="new_page"),
    path("named/", wiki.follow_link, name="follow_link"),
    path("maps/new/", maps.create, name="new_map"),
    path("handouts/new/", handouts.create, name="new_handout"),
    path("notes/new/", notes.create, name="new_note"),
]

urlpatterns = [
    path("c/<int:pk>/", include(campaign_routes)),
    path("s/<int:pk>/prep/", notes.edit_prep, name="edit_prep"),
    path("pages/<int:pk>/", wiki.page, name="page"),
    path("pages/<int:pk>/edit/", wiki.edit, name="edit_page"),
    path("pages/<int:pk>/history/", wiki.history, name="page_history"),
    path("pages/<int:pk>/history/hide/", wiki.hide_history, name="hide_page_history"),
    path("pages/<int:pk>/order/", wiki.move, name="move_page"),
    path("pages/<int:pk>/delete/", wiki.delete, name="delete_page"),
    path("maps/<int:pk>/", maps.page, name="map"),
    path("maps/<int:pk>/edit/", maps.edit, name="edit_map"),
    path("maps/<int:pk>/delete/", maps.delete, name="delete_map"),
    path("maps/<int:pk>/pins/new/", maps.new_pin, name="new_pin"),
    path("pins/<uuid:pk>/edit/", maps.edit_pin, name="edit_pin"),
    path("pins/<uuid:pk>/delete/", maps.delete_pin, name="delete_pin"),
    path("handouts/<uuid:pk>/", handouts.page, name="handout"),
    path("handouts/<uuid:pk>/edit/", handouts.edit, name="edit_handout"),
    path("handouts/<uuid:pk>/give/", handouts.give, name="give_handout"),
    path("handouts/<uuid:pk>/delete/", handouts.delete, name="delete_handout"),
    path("notes/<uuid:pk>/edit/", notes.edit, name="edit_note"),
    path("notes/<uuid:pk>/delete/", notes.delete, name="delete_note"),
    path("places/<int:pk>/", places.place, name="place"),
    path("places/<int:pk>/edit/", places.edit_place, name="edit_place"),
    path("places/<int:pk>/delete/", places.delete_place, name="delete_place"),
]
