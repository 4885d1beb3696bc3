import hmac
import os
import re
import zoneinfo
from importlib.util import find_spec
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
import django_stubs_ext

from config import addresses, data_dir, identity, push_services
from config.environment import Environment
from config.launch import CannotStart, launch

# Lets generic classes such as ModelAdmin[Scene] be subscripted at run time.
django_stubs_ext.monkeypatch()

env = Environment(use_file=not launch.demo)
_package = Path(__file__).resolve().parent
# In a checkout, templates/ and static/ stand beside this package; in a wheel, inside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent


def _require_extra(module: str, extra: str, setting: str) -> None:
    if not find_spec(module):
        raise CannotStart(
            f"{setting} is set, but its driver is missing: install Openphase with the [{extra}] "
            "extra."
        )


_folder = env.text("OPENPHASE_DATA_DIR", "openphase-data")
DATA_DIR = data_dir.prepare(launch.data_dir or Path(_folder).expanduser())
DEBUG = env.flag("OPENPHASE_DEBUG") and not launch.demo
DEMO = launch.demo

# The fields of `games.models.site.Site` that the environment sets, and the owner therefore cannot.
FIXED_OPTIONS: dict[str, Any] = {}
if env.text("OPENPHASE_SIGNUP") or DEMO:
    FIXED_OPTIONS["open_signup"] = env.choice("OPENPHASE_SIGNUP", "open", "invite") == "open"

_public = env.url("OPENPHASE_PUBLIC_URL", ("https", "http"), "https://play.example.org")
ALLOWED_HOSTS = addresses.names_for(launch.host)
SITE_URL = f"http://{ALLOWED_HOSTS[0]}:{launch.port}"
CSRF_TRUSTED_ORIGINS = []
if _public:
    if _public.path.strip("/") or _public.query or _public.username:
        raise CannotStart("OPENPHASE_PUBLIC_URL has a path: give Openphase a host name of its own.")
    _host = addresses.in_url((_public.hostname or "").encode("idna").decode().removesuffix("."))
    if not re.fullmatch(r"[a-z0-9.-]+|\[[a-f0-9.:]+\]", _host):
        raise CannotStart(
            f"OPENPHASE_PUBLIC_URL names the host “{_host}”: use only letters, digits, dots and "
            "hyphens."
        )
    _usual_port = _public.port in (None, {"https": 443, "http": 80}[_public.scheme])
    SITE_URL = f"{_public.scheme}://{_host}" + ("" if _usual_port else f":{_public.port}")
    ALLOWED_HOSTS = [_host, *ALLOWED_HOSTS]
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

_https = SITE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = _https
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if _https else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
# Keep URL paths out of the Referer header, as invite and shared-screen links hold a secret there.
SECURE_REFERRER_POLICY = "strict-origin"
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None
CSRF_FAILURE_VIEW = "games.views.errors.csrf_failure"
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 90 * 24 * 3600

try:
    _proxies = env.text("OPENPHASE_TRUSTED_PROXIES", "127.0.0.1,::1" if _https else "")
    TRUSTED_PROXIES = [
        ip_network(item, strict=False) for item in _proxies.replace(",", " ").split()
    ]
except ValueError:
    raise CannotStart(
        "OPENPHASE_TRUSTED_PROXIES is not a list of addresses: write it like 127.0.0.1,10.0.0.0/8."
    ) from None


WRITES_PER_MINUTE = env.number("OPENPHASE_WRITES_PER_MINUTE", 120)
SOCKETS_PER_USER = env.number("OPENPHASE_SOCKETS_PER_USER", 20)
# A heartbeat needs up to 1,024.
SOCKET_FRAME_BYTES = max(1024, env.number("OPENPHASE_SOCKET_FRAME_BYTES", 1024))
PUSH_BYTES = 128 * 1024  # A live update larger than this is fetched over HTTP, not pushed.
DATA_UPLOAD_MAX_MEMORY_SIZE = env.number("OPENPHASE_REQUEST_BYTES", 2**20)
UPLOAD_BYTES = env.number("OPENPHASE_UPLOAD_BYTES", 15 * 2**20)
DATA_UPLOAD_MAX_NUMBER_FILES = 100
IMPORT_BYTES = env.number("OPENPHASE_IMPORT_BYTES", 600 * 2**20)
PICTURES_PER_DAY = env.number("OPENPHASE_PICTURES_PER_DAY", 200)
CAMPAIGN_STORAGE_BYTES = env.number("OPENPHASE_CAMPAIGN_STORAGE_BYTES", 500 * 2**20)
DRAFT_BYTES_PER_USER = env.number("OPENPHASE_DRAFT_BYTES_PER_USER", 4 * 2**20)
DRAFT_DAYS = env.number("OPENPHASE_DRAFT_DAYS", 365)
CAMPAIGNS_PER_USER = env.number("OPENPHASE_CAMPAIGNS_PER_USER", 50)
LISTED_PER_USER = env.number("OPENPHASE_LISTED_PER_USER", 3)


def sqlite_database(path: Path | str) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        # SQLite's IMMEDIATE makes writers queue, not fail. FULL sync keeps rolls after a power cut.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


REQUEST_THREADS = 8
DATABASES = {"default": sqlite_database(DATA_DIR / "openphase.sqlite3")}
if env.url(
    "DATABASE_URL",
    ("postgres", "postgresql"),
    "postgres://user:password@localhost/openphase",
    needs_host=False,
):
    _require_extra("psycopg", "postgres", "DATABASE_URL")
    # Each long-lived request thread keeps a connection, and replaces a dead one at once. A pool
    # would back off between dead connections, and so recover slowly after an outage.
    DATABASES["default"] = dict(
        dj_database_url.parse(env.text("DATABASE_URL"), conn_max_age=None, conn_health_checks=True)
    )
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    if not (DATABASES["default"]["NAME"] or "service" in DATABASES["default"]["OPTIONS"]):
        raise CannotStart("DATABASE_URL names no database: end it with one, such as /openphase.")

# If a restore was killed after it replaced the database, install that backup's secret key now.
if identity.waiting_keys(DATA_DIR):
    identity.adopt_key(DATA_DIR, identity.read(DATABASES["default"]))
SECRET_KEY = env.text("OPENPHASE_SECRET_KEY") or data_dir.secret_key(DATA_DIR)
if len(SECRET_KEY) < data_dir.LEAST_KEY_LENGTH:
    raise CannotStart(
        "The secret key is too short: give OPENPHASE_SECRET_KEY 50 random characters or more."
    )

CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "games.live.layer.InProcessLayer"}}
CACHES: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}
if _redis := env.url("REDIS_URL", ("redis", "rediss"), "redis://localhost:6379/0"):
    _require_extra("channels_redis", "redis", "REDIS_URL")
    # Sites may share a Redis, whose channels ignore its database number, so each gets a prefix.
    # That includes the last restore's id, as a restored copy has its original's secret key.
    _identity = f"redis{identity.read(DATABASES['default'])}"
    _site = hmac.digest(SECRET_KEY.encode(), _identity.encode(), "sha256").hex()[:12]
    _prefix = f"openphase{_redis.path.strip('/')}-{_site}"
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [_redis.geturl()], "prefix": _prefix},
    }
    CACHES["default"] = {
        "BACKEND": "config.cache.RedisOrLocalCache",
        "LOCATION": _redis.geturl(),
        "KEY_PREFIX": _prefix,
        "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
    }
PROCESSES_SHARE_UPDATES = _redis is not None

UNUSED_FILE_DAYS = env.number("OPENPHASE_UNUSED_FILE_DAYS", 7)
MIGRATION_COPY_DAYS = env.number("OPENPHASE_MIGRATION_COPY_DAYS", 30)
_nightly = env.text("OPENPHASE_NIGHTLY_BACKUPS").lower() not in ("0", "off") and not DEMO
NIGHTLY_BACKUPS = env.number("OPENPHASE_NIGHTLY_BACKUPS", 7) if _nightly else 0
MEDIA_ROOT = DATA_DIR / "uploads"
STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [_assets / "static"]
STATIC_IS_COLLECTED = launch.serving and not DEBUG
STORAGES = {
    "default": env.json(
        "OPENPHASE_STORAGE", '{"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {}}'
    )
    or {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {
        "BACKEND": "config.server.assets.Storage"
        if STATIC_IS_COLLECTED
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}
if env.text("OPENPHASE_STORAGE"):
    env.pass_on("AWS_", "AZURE_", "GOOGLE_")
    # django-storages reads the S3 bucket, endpoint and region from settings, not the environment.
    AWS_STORAGE_BUCKET_NAME = os.environ.get("AWS_STORAGE_BUCKET_NAME") or None
    AWS_S3_ENDPOINT_URL = os.environ.get("AWS_S3_ENDPOINT_URL") or None
    AWS_S3_REGION_NAME = os.environ.get("AWS_S3_REGION_NAME") or None


_smtp = env.url(
    "OPENPHASE_SMTP_URL",
    ("smtp", "smtp+tls", "smtps"),
    "smtp+tls://user:password@mail.example.org:587",
)
if _sender := env.text("OPENPHASE_MAIL_FROM"):
    FIXED_OPTIONS["mail_from"] = _sender
if _smtp:
    if "@" not in _sender:
        raise CannotStart(
            "Mail needs a sender: set OPENPHASE_MAIL_FROM to an address such as games@example.org."
        )
    FIXED_OPTIONS["mail"] = {
        "host": _smtp.hostname,
        "port": _smtp.port or {"smtp": 25, "smtp+tls": 587, "smtps": 465}[_smtp.scheme],
        "security": {"smtp": "", "smtp+tls": "starttls", "smtps": "tls"}[_smtp.scheme],
        "user": unquote(_smtp.username or ""),
        "password": unquote(_smtp.password or ""),
    }

TELEGRAM_TOKEN_PATTERN = r"[0-9]{1,18}:[A-Za-z0-9_-]+"
if _token := env.text("OPENPHASE_TELEGRAM_TOKEN"):
    if not re.fullmatch(TELEGRAM_TOKEN_PATTERN, _token):
        raise CannotStart(
            "OPENPHASE_TELEGRAM_TOKEN is not a bot token: copy the whole of it from @BotFather."
        )
    FIXED_OPTIONS["telegram_token"] = _token
_telegram = env.url("OPENPHASE_TELEGRAM_API", ("https", "http"), "https://api.telegram.org")
TELEGRAM_API = _telegram.geturl().rstrip("/") if _telegram else "https://api.telegram.org"

_discord = env.url("OPENPHASE_DISCORD_API", ("https", "http"), "https://discord.com")
DISCORD_API = _discord.geturl().rstrip("/") if _discord else "https://discord.com"

# Web Push is on only for an https site, or on loopback if OPENPHASE_PUSH_SERVICES is set.
_named = env.text("OPENPHASE_PUSH_SERVICES")
_push_services = push_services.origins(_named or push_services.KNOWN)
_trial = _named and addresses.is_loopback(urlsplit(SITE_URL).hostname or "")
PUSH_SERVICES = _push_services if _https or _trial else []


LANGUAGES = [("en", "English"), ("ru", "Русский")]
LANGUAGE_CODE = env.choice("OPENPHASE_LANGUAGE", "en", "ru")
if env.text("OPENPHASE_LANGUAGE"):
    FIXED_OPTIONS["language"] = LANGUAGE_CODE
LOCALE_PATHS = [_package.parent / "games" / "locale"]
TIME_ZONE = env.text("OPENPHASE_TIME_ZONE", "UTC")
try:
    zoneinfo.ZoneInfo(TIME_ZONE)
except (ValueError, KeyError, OSError):
    raise CannotStart(
        f"OPENPHASE_TIME_ZONE is “{TIME_ZONE}”: write a name such as Europe/Moscow."
    ) from None
if env.text("OPENPHASE_TIME_ZONE"):
    FIXED_OPTIONS["time_zone"] = TIME_ZONE

env.refuse_misspellings()


AUTH_USER_MODEL = "games.User"
AUTHENTICATION_BACKENDS = ["games.access.signin.Backend"]
SESSION_ENGINE = "games.access.signin"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "inbox"
ACCOUNT_ADAPTER = "games.accounts.views.signup.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {"signup": "10/m/ip,40/h/ip"}
MFA_TOTP_ISSUER = "Openphase"
MFA_TOTP_TOLERANCE = 1  # Accepts a two-factor code that expired while it was being typed.
# Allow two-factor sign-in without a verified email, as a user may have none or a site send none.
MFA_ALLOW_UNVERIFIED_EMAIL = True


INSTALLED_APPS = [
    # A process that only imports a campaign skips the Daphne web server, which saves 18 MB.
    *([] if launch.importing else ["daphne"]),
    "games",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
]
MIDDLEWARE = [
    "games.views.middleware.AnswerFirstMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "config.server.compression.CompressionMiddleware",
    "games.views.health.answer_health_checks",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "games.views.middleware.ReaderMiddleware",
    "games.views.middleware.GuardMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates", _assets / "templates" / "overrides"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.l10n",
                "django.templatetags.static",
                "games.templatetags.openphase",
                "games.templatetags.remembered",
            ],
            "libraries": {"dials": "games.clocks.dials", "moderation": "games.moderation.tags"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacted": {
            "()": "config.logs.RedactingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # Do not log bad Host headers: scanners send them all day.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
