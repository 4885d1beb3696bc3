from typing import Any, NoReturn


def refuse_change(shared: object, *args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError(f"This {type(shared).__name__} is shared, and cannot be changed.")


class FrozenDict(dict[Any, Any]):
    """A read-only dict which, unlike a MappingProxyType, can be written as JSON."""

    __setitem__ = __delitem__ = __ior__ = refuse_change
    clear = pop = popitem = setdefault = update = refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class FrozenList(list[Any]):
    """A read-only list which, unlike a tuple, still equals a list with the same items."""

    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse_change
    append = clear = extend = insert = pop = remove = reverse = sort = refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


def frozen(value: Any) -> Any:
    """Makes dicts, lists and `Freezable` rows read-only, at any depth. The rest is left as is."""
    if type(value) is dict:
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    if type(value) is list:
        return FrozenList(map(frozen, value))
    return value.freeze() if hasattr(value, "freeze") else value
