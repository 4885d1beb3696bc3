import logging
import re

_SECRET_PATH = re.compile(
    r"(/(?:join|table|setup|unsubscribe|key|confirm-email|webhooks/\d+)/|/bot(?=\d))[^\s/'\"]+"
)
_URL_PASSWORD = re.compile(r"(://[^\s:/@]*:)[^\s@]+(?=@)")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _URL_PASSWORD.sub(r"\1…", _SECRET_PATH.sub(r"\1…", super().format(record)))
