from django.urls import include, path

from games.table.views import remote, screens, table

campaign_routes = [
    path("screens/", screens.page, name="screens"),
    path("screens/new/", screens.new_screen, name="new_screen"),
    path("screens/pair/", screens.pair, name="pair_screen"),
    path("screens/evening/", screens.evening, name="evening"),
    path("screens/show/", screens.put_on_table, name="put_on_table"),
    path("screens/clear/", screens.clear, name="clear_table"),
]

screen_routes = [
    path("", table.page, name="table"),
    path("update/", table.page, {"is_update": True}, name="table_update"),
    path("portraits/<int:pk>/", table.portrait, name="table_portrait"),
    path("backdrops/<int:scene_id>/", table.backdrop, name="table_backdrop"),
    path("pictures/<slug:picture_key>/", table.picture, name="table_picture"),
    path("overlay/", table.overlay, name="overlay"),
    path("overlay/update/", table.overlay, {"is_update": True}, name="overlay_update"),
]

urlpatterns = [
    path("table/<slug:token>/", include(screen_routes)),
    path("c/<int:pk>/", include(campaign_routes)),
    path("s/<int:pk>/remote/", remote.page, name="remote"),
    path("s/<int:pk>/remote/<slug:kind>/", remote.tap, name="remote_move"),
    path("screens/<int:pk>/revoke/", screens.revoke, name="revoke_screen"),
    path("tv/", table.show_code, name="tv"),
]
