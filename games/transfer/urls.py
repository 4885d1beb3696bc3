from django.urls import include, path

from games.transfer.views import books, exports, imports

campaign_routes = [
    path("transfer/", exports.menu, name="transfer"),
    path("import/", imports.start, name="import_into"),
    path("adventure/", exports.adventure, name="adventure"),
    path("book/", books.of_campaign, name="books"),
    path("export.html", books.campaign_file, {"extension": "html"}, name="campaign_book"),
    path("export.epub", books.campaign_file, {"extension": "epub"}, name="campaign_epub"),
    path("export.zip", exports.campaign_zip, name="campaign_zip"),
    path("export.json", exports.campaign_archive, name="campaign_archive"),
]

urlpatterns = [
    path("c/<int:pk>/", include(campaign_routes)),
    path("s/<int:pk>/book/", books.of_scene, name="scene_books"),
    path("s/<int:pk>/export.html", books.scene_file, {"extension": "html"}, name="scene_book"),
    path("s/<int:pk>/export.epub", books.scene_file, {"extension": "epub"}, name="scene_epub"),
    path("import/", imports.start, name="new_import"),
    path("imports/<uuid:job_id>/", imports.page, name="import"),
    path("imports/<uuid:job_id>/piece/", imports.piece, name="import_piece"),
    path("imports/<uuid:job_id>/drop/", imports.drop, name="drop_import"),
    path("imports/<uuid:job_id>/undo/", imports.undo, name="undo_import"),
]
