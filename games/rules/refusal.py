from games.rules.translatable import Phrase


class Refusal(Exception):
    """A named reason for not doing something. `message` is English, ready for gettext."""

    def __init__(self, code: str, message: str, **params: object) -> None:
        super().__init__(code)
        self.code = code
        self.message = message
        self.params = params

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.message, self.params)
