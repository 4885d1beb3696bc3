from django.utils.translation import gettext as _

_REWORKING = ("rework_scene", "rework_sheet")
_DECIDING = ("application", "sheet", "advance", "join", "report", "cast")


def my_turn(kind: str) -> str:
    if kind.endswith("roll"):
        return _("your roll")
    if kind == "narrate":
        return _("your narration")
    if kind == "reply":
        return _("your reply")
    if kind in _DECIDING:
        return _("your decision")
    return _("back with you") if kind in _REWORKING else _("your move")


def others_turn(names: list[str]) -> str:
    if not names:
        return ""
    if len(names) == 1:
        return _("waiting for %(name)s") % {"name": names[0]}
    return _("waiting for %(name)s +%(more)s") % {"name": names[0], "more": len(names) - 1}
