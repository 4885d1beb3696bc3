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

urlpatterns = [
    path("c/<int:pk>/", include(campaign_routes)),
    path("s/<int:pk>/remote/", remote.page, name="remote"),
    path("s/<int:pk>/remote/<slug:kind>/", remote.tap, name="remote_move"),
    path("screens/<int:pk>/revoke/", screens.revoke, name="revoke_screen"),
    path("tv/", table.show_code, name="tv"),
    path("table/<slug:token>/", table.page, name="table"),
    path("table/<slug:token>/update/", table.update, name="table_update"),
    path("table/<slug:token>/portraits/<int:pk>/", table.portrait, name="table_portrait"),
    path("table/<slug:token>/backdrops/<int:scene_id>/", table.backdrop, name="table_backdrop"),
    path("table/<slug:token>/pictures/<slug:picture_key>/", table.picture, name="table_picture"),
    path("table/<slug:token>/overlay/", table.overlay, name="overlay"),
    path("table/<slug:token>/overlay/update/", table.update_overlay, name="overlay_update"),
]
