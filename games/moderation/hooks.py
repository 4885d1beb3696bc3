from games import hooks
from games.moderation.presentation.game_health import at_a_glance

hooks.campaign_panels.append(hooks.CampaignPanel("moderation/health/glance.html", at_a_glance))
