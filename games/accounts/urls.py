from django.urls import include, path

from games.accounts.views import account, app, hearing, signup, web_push

urlpatterns = [
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("worker.js", app.worker, name="worker"),
    path("offline/", app.offline, name="offline"),
    path("preferences/", account.preferences, name="preferences"),
    path("me/", account.profile, name="profile"),
    path("me/telegram/", account.telegram, name="telegram"),
    path("me/notices/", hearing.choose, name="choose_channel"),
    path("me/notices/<slug:channel>/", hearing.turn_on, name="turn_on_channel"),
    path("me/push/", web_push.subscribe, name="push_on"),
    path("me/push/off/", web_push.unsubscribe, name="push_off"),
    path("me/delete/", account.delete, name="delete_account"),
    path("unsubscribe/<str:token>/", account.unsubscribe, name="unsubscribe"),
    path("accounts/signup/", signup.InvitedSignupView.as_view(), name="account_signup"),
    path("accounts/email/", account.email, name="account_email"),
    path("accounts/", include("allauth.account.urls")),
    path("accounts/2fa/", include("allauth.mfa.urls")),
    path("join/<slug:token>/", signup.join, name="join"),
]
