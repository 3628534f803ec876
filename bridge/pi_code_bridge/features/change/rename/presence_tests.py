"""A script's `"name" in value`, which asks for the member that it then reads. It belongs in a thread."""

import re

from ....analysis.references import Reference, References
from ....syntax.surroundings import receiver_name
from ....syntax.unwrapping import after
from ....workspace.languages import family_of

_ASKED_OF = re.compile(rb"""["'] in ([\w$]+)(?![\w$.(\[?])""")


def with_presence_tests(found: References) -> References:
    """Those whose function has a sure use of the member on the same variable."""
    rows = [row for row in found.items if family_of(row.location.path) == "javascript"]
    read = {(row.location.path, row.enclosing, receiver_name(*row.location)) for row in rows if row.confirmed}

    def asks_for_it(row: Reference) -> bool:
        source, span = row.location
        asked = _ASKED_OF.match(after(source, span.end)) if source.data[span.start - 1] in b"\"'" else None
        return bool(asked and row.enclosing and (source.path, row.enclosing, asked[1].decode()) in read)

    return found.with_rows(
        row._replace(certainty="confirmed") for row in rows if not row.confirmed and asks_for_it(row)
    )
