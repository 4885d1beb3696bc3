"""The pairing code that a TV shows. It belongs to no campaign until a GM enters it."""

import secrets
from datetime import timedelta

from django.utils import timezone

from games.models import Pairing

LASTS = timedelta(minutes=5)
_LETTERS = "ABCEHKMPTX23456789"
# Pairing codes use letters that Latin and Cyrillic share, so either keyboard can type them.
_FROM_CYRILLIC = str.maketrans("АВСЕНКМРТХ", "ABCEHKMPTX", " -")


def read_code(typed: str) -> str:
    return typed.upper().translate(_FROM_CYRILLIC)


def new_pairing() -> Pairing:
    Pairing.objects.filter(expires__lt=timezone.now()).delete()
    code = "".join(secrets.choice(_LETTERS) for _ in range(6))
    if Pairing.objects.filter(code=code).exists():
        return new_pairing()
    return Pairing.objects.create(code=code, expires=timezone.now() + LASTS)
