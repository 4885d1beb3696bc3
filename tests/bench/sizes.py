from dataclasses import dataclass


@dataclass(frozen=True)
class Sizes:
    posts: int = 100_000
    imported_posts: int = 100_000
    spectators: int = 1000
    tables: int = 200
    inbox_campaigns: int = 20
    open_scenes: int = 200
    sign_ins: int = 40
    photo: tuple[int, int] = (8000, 6000)
    rounds: int = 200
    seconds: int = 60
    rates: tuple[int, ...] = (3, 5, 10, 15, 20, 25)
    worlds: tuple[int, int] = (1, 10)
    wikis: tuple[int, int] = (100, 1000)
    world_rounds: int = 15
    starts: int = 3
    renderings: int = 3


FULL = Sizes()
QUICK = Sizes(
    posts=2000,
    imported_posts=1000,
    spectators=20,
    tables=10,
    open_scenes=5,
    sign_ins=4,
    photo=(800, 600),
    rounds=10,
    seconds=2,
    rates=(5, 10),
    worlds=(1, 2),
    wikis=(4, 8),
    world_rounds=1,
    starts=1,
    renderings=1,
)
