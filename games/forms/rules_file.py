import json
from io import BytesIO

from django.core.files.uploadedfile import UploadedFile

from games.markup.encoding import encoding_of
from games.rules.refusal import Refusal
from games.rules.rulebook import LARGEST_FILE
from games.rules.translatable import _


def rules_in(upload: UploadedFile | None, read_before: str) -> object:
    """Parses an uploaded rules file, or the copy of it that the confirmation form sends back."""
    if not (upload or read_before):
        raise Refusal("no_file", _("Choose a file."))
    content = upload.read(LARGEST_FILE + 1) if upload else b""
    if len(content) > LARGEST_FILE:
        message = _("A file of rules takes %(most)s MB at most.")
        raise Refusal("too_large", message, most=LARGEST_FILE // 2**20)
    try:
        text = content.decode(encoding_of(BytesIO(content))) if upload else read_before
        return json.loads(text)
    except json.JSONDecodeError as error:
        message = _("The file is damaged, or is not JSON: see line %(line)s, column %(column)s.")
        raise Refusal("bad_file", message, line=error.lineno, column=error.colno) from None
    except UnicodeDecodeError:
        raise Refusal("bad_file", _("The file is not in UTF-8. Save it as that.")) from None
    except (RecursionError, ValueError):
        message = _("This is not a file of rules that were saved from Openphase.")
        raise Refusal("bad_file", message) from None
