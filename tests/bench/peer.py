"""django-machina and the floor on stock Daphne: python -m tests.bench.peer FOLDER PORT

The forum has threads only if `--with-forum` follows.
"""

import json
import secrets
import sqlite3
import sys
from pathlib import Path

import django
from django.conf import settings

THREAD_SIZES = (1_000, 10_000)
PAGE_SIZE = 50
MACHINA_APPS = (
    "forum",
    "forum_conversation",
    "forum_conversation.forum_attachments",
    "forum_conversation.forum_polls",
    "forum_feeds",
    "forum_moderation",
    "forum_search",
    "forum_tracking",
    "forum_member",
    "forum_permission",
)

urlpatterns = []


def configure(folder):
    from machina import MACHINA_MAIN_TEMPLATE_DIR

    cache = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    contrib = ("auth", "contenttypes", "sessions", "messages", "staticfiles")
    settings.configure(
        SECRET_KEY=secrets.token_hex(32),
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        LANGUAGE_CODE="ru",
        STATIC_URL="/static/",
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": folder / "forum.sqlite3",
                "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"},
            }
        },
        INSTALLED_APPS=[
            *(f"django.contrib.{name}" for name in contrib),
            *("mptt", "haystack", "widget_tweaks", "machina"),
            *(f"machina.apps.{name}" for name in MACHINA_APPS),
        ],
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [MACHINA_MAIN_TEMPLATE_DIR],
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                        "machina.core.context_processors.metadata",
                    ]
                },
            }
        ],
        CACHES={"default": cache, "machina_attachments": cache},
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
        MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=PAGE_SIZE,
        MACHINA_DEFAULT_AUTHENTICATED_USER_FORUM_PERMISSIONS=[
            "can_see_forum",
            "can_read_forum",
            "can_reply_to_topics",
            "can_edit_own_posts",
            "can_post_without_approval",
        ],
    )
    django.setup()


def add_routes():
    from django.contrib.auth.decorators import login_required
    from django.http import HttpResponse
    from django.urls import include, path

    floor = login_required(lambda request: HttpResponse(request.user.username))
    urlpatterns.extend([path("floor/", floor), path("", include("machina.urls"))])


def seed(thread_sizes):
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from machina.apps.forum.models import Forum
    from machina.apps.forum_member.models import ForumProfile

    call_command("migrate", verbosity=0)
    users = [User.objects.create(username=f"player{number}") for number in range(6)]
    forum = Forum.objects.create(name="Game", type=Forum.FORUM_POST)
    threads = {size: add_thread(forum, users, size) for size in thread_sizes}
    for user in users:
        ForumProfile.objects.create(user=user, posts_count=user.posts.count())
    connection.cursor().execute("ANALYZE")
    browser = Client()
    browser.force_login(users[0])
    return {"session": browser.session.session_key, "threads": threads}


def add_thread(forum, users, size):
    from django.urls import reverse
    from machina.apps.forum_conversation.models import Post, Topic
    from machina.models.fields import render_func

    from games.demo.filler import post_text

    topic = Topic.objects.create(
        forum=forum, poster=users[0], subject="Scene", type=Topic.TOPIC_POST, status=0
    )
    texts = [(text, render_func(text)) for text in map(post_text, range(500))]

    def post(number):
        text, html = texts[number % len(texts)]
        row = Post(topic=topic, poster=users[number % len(users)], subject="Re", content=text)
        row._content_rendered = html  # bulk_create sends no pre_save.
        return row

    Post.objects.bulk_create(map(post, range(size)))
    topic.update_trackers()
    route = [forum.slug, forum.pk, topic.slug, topic.pk]
    return {
        "last": f"{reverse('forum_conversation:topic', args=route)}?page={size // PAGE_SIZE}",
        "reply": reverse("forum_conversation:post_create", args=route),
    }


def main(folder, port, with_forum):
    from daphne.server import Server
    from django.core.asgi import get_asgi_application

    configure(folder)
    add_routes()
    (folder / "peer.json").write_text(json.dumps(seed(THREAD_SIZES if with_forum else ())))
    # Without a second connection, SQLite would checkpoint as each request closes its own.
    idle = sqlite3.connect(settings.DATABASES["default"]["NAME"])
    idle.execute("SELECT count(*) FROM sqlite_master").fetchall()
    Server(get_asgi_application(), endpoints=[f"tcp:port={port}:interface=127.0.0.1"]).run()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), "--with-forum" in sys.argv)
