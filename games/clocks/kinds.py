from django.utils.translation import gettext_lazy as _

from games.access.visibility import visible_clocks
from games.kinds import Kind, register
from games.models import ProgressClock

register(Kind(name="clock", model=ProgressClock, label=_("Clocks"), visible=visible_clocks))
