"""Reading settings from the environment and an env file, with a sentence for each mistake."""

import io
import json
import os
import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from dotenv.parser import parse_stream

from config.launch import CannotStart
from games.markup.encoding import UNICODE, encoding_of

PREFIX = "OPENPHASE_"
# Other programs use these variable names too, so we never suggest adding OPENPHASE_ to them.
_COMMON = {"DATA_DIR", "DEBUG", "ENV_FILE", "LANGUAGE", "SECRET_KEY", "STORAGE", "TIME_ZONE"}


def read_env_file(path: Path) -> dict[str, str]:
    try:
        raw = path.read_bytes()
        # The env file must be Unicode, as a wrongly guessed encoding would corrupt a password.
        # An ASCII file skips chardet, whose models would stay in the server's memory.
        text = raw.decode("ascii" if raw.isascii() else encoding_of(io.BytesIO(raw), among=UNICODE))
    except OSError as error:
        raise CannotStart(
            f"Cannot read {path} ({error.strerror}): check its path and permissions."
        ) from None
    except UnicodeError:
        raise CannotStart(f"{path} is not in UTF-8: save it again in that encoding.") from None
    values = {}
    for binding in parse_stream(io.StringIO(text, newline=None)):
        original = binding.original
        if binding.error or (binding.key and binding.value is None):
            blank = original.string[: len(original.string) - len(original.string.lstrip())]
            line = original.line + blank.count("\n")
            raise CannotStart(f"Line {line} of {path} is not a setting: write it as NAME=value.")
        if binding.key:
            values[binding.key.upper()] = binding.value or ""
    return values


class Environment:
    def __init__(self, *, use_file: bool = True) -> None:
        named = os.environ.get(f"{PREFIX}ENV_FILE")
        path = Path(named or ".env")
        self._path = path
        self._from_file = read_env_file(path) if use_file and (named or path.is_file()) else {}
        self._values = {**self._from_file, **os.environ}
        self.known = {f"{PREFIX}ENV_FILE"}

    def text(self, name: str, default: str = "") -> str:
        self.known.add(name)
        return self._values.get(name, "").strip() or default

    def choice(self, name: str, *choices: str) -> str:
        value = self.text(name, choices[0]).lower()
        if value not in choices:
            raise CannotStart(f"{name} is “{value}”: set it to {' or '.join(choices)}.")
        return value

    def flag(self, name: str) -> bool:
        return self.choice(name, "false", "true", "0", "1") in ("true", "1")

    def number(self, name: str, default: int) -> int:
        value = self.text(name, str(default))
        if not (value.isascii() and value.isdigit() and len(value) < 13 and int(value)):
            raise CannotStart(f"{name} is “{value}”: set it to a whole number above zero.")
        return int(value)

    def url(
        self, name: str, schemes: tuple[str, ...], example: str, *, needs_host: bool = True
    ) -> SplitResult | None:
        if not (value := self.text(name)):
            return None
        try:
            url = urlsplit(value)
            if needs_host:
                # Encodes the host name as a socket will, to refuse one like "a..b".
                (url.hostname or "").encode("idna")
            if url.scheme in schemes and (url.hostname or not needs_host) and url.port != 0:
                return url
        except ValueError:
            pass
        # Keep an invalid URL out of the error message, as it may contain a password.
        raise CannotStart(f"{name} is not an address that can be used: write it like {example}.")

    def json(self, name: str, example: str) -> dict[str, Any]:
        try:
            value = json.loads(self.text(name, "{}"))
        except ValueError:
            value = None
        if not isinstance(value, dict):
            raise CannotStart(f"{name} is not a JSON object: write it like {example}.")
        return value

    def pass_on(self, *prefixes: str) -> None:
        for name in [name for name in self._from_file if name.startswith(prefixes)]:
            os.environ.setdefault(name, self._from_file.pop(name))

    def refuse_misspellings(self) -> None:
        """Refuses misspelt settings only: other unknown variables may be another program's."""
        for name in sorted(self._values.keys() - self.known):
            if meant := self._meant_by(name):
                raise CannotStart(f"{name} is not a setting: rename it to {meant}, or remove it.")
        if ignored := sorted(self._from_file.keys() - self.known):
            print(
                f"Warning: Openphase ignores {', '.join(ignored)} in {self._path}. "
                f"Its settings start with {PREFIX}, and docs/hosting.md lists them.",
                file=sys.stderr,
            )

    def _meant_by(self, name: str) -> str | None:
        endings = {setting.removeprefix(PREFIX): setting for setting in self.known}
        starts = [name.upper()[:length] for length in range(len(PREFIX) - 2, len(PREFIX) + 2)]
        near = []
        # The similarity thresholds for spotting a misspelt setting are tuned to catch OPENFASE_ and
        # REDSI_URL, but not other programs' OPENHANDS_ or DATABASE_USER.
        if prefix := get_close_matches(PREFIX, starts, 1, 0.83):
            near = get_close_matches(name.upper().removeprefix(prefix[0]), endings, 1, 0.8)
        # An env variable ending in a digit, such as DATABASE_URL2, is not reported as a typo.
        elif name in self._from_file and not name[-1].isdigit():
            unset = [end for end in endings.keys() - _COMMON if endings[end] not in self._values]
            as_long = [ending for ending in unset if abs(len(ending) - len(name)) <= 1]
            near = get_close_matches(name, as_long, 1, 0.885)
        return endings[near[0]] if near else None
