# ruff: noqa: F401
from games.models.campaigns import Campaign, Investigation, Invite, Membership, Role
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
from games.models.chats import GroupChat
from games.models.clocks import ProgressClock
from games.models.clues import Clue, Inquiry, Note
from games.models.devices import PushSubscription
from games.models.entries import Entry, FaceCount, Reaction, Revision, Roll, SearchText
from games.models.imports import Claim, Import
from games.models.index import FormerName, Reference, WorldText
from games.models.moderation import LogRecord, Oversight, Report
from games.models.personal import Draft, Follower, Mention, News, ReadMark, Receipt, Subscription
from games.models.pictures import Picture
from games.models.scenes import Place, Presence, Scene
from games.models.screens import Exhibit, Pairing, Screen
from games.models.site import SiteOption
from games.models.stakes import Advance, Award, Stake
from games.models.users import User
from games.models.waiting import ChannelState, DutyState, Notice, Wait
from games.models.world import Handout, Map, Page, PageVersion, Pin, Prep
