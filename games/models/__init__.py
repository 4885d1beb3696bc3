from games.models.campaigns import Campaign, Investigation, Invite, Membership, Page, Role
from games.models.characters import (
    Character,
    Condition,
    Episode,
    Knowledge,
    Possession,
    SheetChange,
    Skill,
    Talent,
)
from games.models.clues import Clue, Inquiry
from games.models.devices import PushSubscription
from games.models.entries import Entry, FaceCount, Revision, Roll, SearchText
from games.models.moderation import LogRecord, Oversight, Report
from games.models.personal import Draft, Mention, News, ReadMark, Receipt, Subscription
from games.models.scenes import Place, Presence, Scene
from games.models.screens import Pairing, Screen
from games.models.stakes import Advance, Award, Stake
from games.models.users import User
from games.models.waiting import DutyState, Notice, Wait

__all__ = [
    "Advance",
    "Award",
    "Campaign",
    "Character",
    "Clue",
    "Condition",
    "Draft",
    "DutyState",
    "Entry",
    "Episode",
    "FaceCount",
    "Inquiry",
    "Investigation",
    "Invite",
    "Knowledge",
    "LogRecord",
    "Membership",
    "Mention",
    "News",
    "Notice",
    "Oversight",
    "Page",
    "Pairing",
    "Place",
    "Possession",
    "Presence",
    "PushSubscription",
    "ReadMark",
    "Receipt",
    "Report",
    "Revision",
    "Role",
    "Roll",
    "Scene",
    "Screen",
    "SearchText",
    "SheetChange",
    "Skill",
    "Stake",
    "Subscription",
    "Talent",
    "User",
    "Wait",
]
