from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Link:
    label: str
    url: str


class _Addressed(Protocol):
    def get_absolute_url(self) -> str: ...


def link_to(row: _Addressed) -> Link:
    return Link(str(row), row.get_absolute_url())
