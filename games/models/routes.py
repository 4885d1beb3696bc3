from functools import lru_cache

from django.urls import reverse


@lru_cache(maxsize=4096)
def path_to(route: str, *args: int | str | None) -> str:
    """`reverse`, remembered. The site has one set of routes, the same in every language."""
    return reverse(route, args=args)
