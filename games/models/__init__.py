from games.models.campaigns import Campaign, Investigation, Invite, Membership, Page, Role
from games.models.characters import Character, Condition, Knowledge, SheetChange, Skill, Talent
from games.models.clues import Clue, Inquiry
from games.models.entries import Entry, Revision, Roll, SearchText
from games.models.moderation import LogRecord, Oversight, Report
from games.models.personal import Draft, Mention, News, ReadMark, Receipt
from games.models.scenes import Presence, Scene
from games.models.screens import Pairing, Screen
from games.models.users import User
from games.models.waiting import DutyState, Notice, Wait

__all__ = [
    "Campaign",
    "Character",
    "Clue",
    "Condition",
    "Draft",
    "DutyState",
    "Entry",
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
    "Presence",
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
    "Talent",
    "User",
    "Wait",
]
