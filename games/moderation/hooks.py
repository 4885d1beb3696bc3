from games import hooks
from games.moderation.presentation.attention import troubles
from games.moderation.presentation.game_health import at_a_glance

hooks.campaign_panels.append(hooks.CampaignPanel("moderation/health/glance.html", at_a_glance))
hooks.inbox_panels.append(
    hooks.InboxPanel(
        "moderation/site/alert.html", lambda user: user.is_superuser and troubles(user)
    )
)
