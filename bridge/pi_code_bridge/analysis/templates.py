"""The members that templates read."""

from ..core.source import Location
from ..core.symbols import Target
from ..syntax.conventions import conventions_of
from ..syntax.literals import in_template_expression
from ..syntax.surroundings import is_member
from ..workspace.context import Context
from ..workspace.paths import is_documentation
from .references import References


def in_templates(ctx: Context, member: Target, found: References) -> list[Location]:
    """As in `"{{ cart.total }}"`, in a string or in a file that is no document."""
    if not (member.symbol.parents and conventions_of(member.source.path).has_templates):
        return []
    texts = (at for at, other in found.left if other.reason in ("string", "text", "markup", "language"))
    used = (at for at in texts if is_member(*at) and in_template_expression(*at))
    return [at for at in used if not is_documentation(ctx.project_path(at.path))]
