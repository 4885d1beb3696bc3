"""Everything that this process remembers. A new cache is found without being listed here."""

import sys
from functools import lru_cache

from django.core.cache import caches

from games.queries.memo import Memo


@lru_cache(maxsize=1)
def _ways_to_forget(modules_loaded):
    """The search is repeated only once more modules have been imported."""
    found = set()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("config", "games"):
            for value in vars(module).values():
                # Not isinstance, which would wake Django's lazy objects.
                if issubclass(type(value), Memo):
                    found.add(value.clear)
                elif hasattr(type(value), "cache_clear"):
                    found.add(value.cache_clear)
    return found


def clear_caches():
    for cache in caches.all():
        cache.clear()
    for forget in _ways_to_forget(len(sys.modules)):
        forget()
