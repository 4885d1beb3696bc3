import secrets


def roll(count: int, sides: int) -> list[int]:
    return [secrets.randbelow(sides) + 1 for _ in range(count)]
