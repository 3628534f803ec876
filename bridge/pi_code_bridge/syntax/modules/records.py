"""What a module is made of."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ...core.source import Span

WHOLE = ""  # the module itself
EVERY = "*"

# `export` passes a name on without binding it. `public` does both, as Python's `import a as a`.
# `inline` is an expression, such as `import("./a")` or `require("./a").b`.
Form = Literal["import", "export", "public", "require", "inline"]
Rank = Literal[0, 1, 2, 3, 4]  # the usual groups: language features, standard library, packages, the project, relative


class Imported(NamedTuple):
    module: str  # as written
    name: str  # in the module; or WHOLE, or EVERY
    local: str  # the name here, if it gets one: `a` for Python's `import a.b`
    form: Form = "import"
    type_only: bool = False  # it does not run: `import type`, or under `if TYPE_CHECKING`
    attributes: str = ""  # JavaScript's `with { type: "json" }`
    is_awaited: bool = False  # the form `require`, written as `await import("./a")`

    @property
    def bound(self) -> str:
        """The name by which the file's own code can use it."""
        return "" if self.form in ("export", "inline") else self.local


class Entry(NamedTuple):
    imported: Imported
    span: Span
    module_span: Span  # without quotes


class Statement(NamedTuple):
    span: Span
    entries: tuple[Entry, ...]  # at least one
    run: int  # where the unbroken series of imports starts that it is part of
    top: bool  # at the top level, under no condition that holds at run time
    function: Span | None = None  # the function that it is in

    @property
    def first(self) -> Imported:
        return self.entries[0].imported


class Use(NamedTuple):
    """A name in code that no function around it declares as a variable or parameter."""

    name: str
    span: Span
    members: tuple[Span, ...] = ()  # `b` and `c` in `a.b.c`
    eager: bool = False  # it is evaluated while the file loads
    in_type: bool = False
    called: bool = False
    stored: bool = False  # a statement at the top level only gives it another name, or puts it in a literal
    is_base: bool = False  # of a class
    written: bool = False  # the variable is given another value
    exported: bool = False  # it stands in a list of exports


class Item(NamedTuple):
    """A statement at the top level, other than an import."""

    span: Span  # with the comments that belong to it
    start: int  # of its code
    names: tuple[str, ...] = ()  # those that it binds
    extends: str = ""  # the name whose value it adds to, as `a.b = 1` does
    is_type: bool = False  # it does not exist at run time
    is_guard: bool = False  # it only imports, under a condition
    is_last: bool = False  # it must stay below the definitions: `if __name__ == "__main__"`, `module.exports = {}`
    is_call: bool = False  # it is there for its effect

    def uses_among(self, found: Iterable[Use]) -> list[Use]:
        return [use for use in found if self.span.covers(use.span)]


class Export(NamedTuple):
    public: str
    local: str
    span: Span  # what to take out so that it is no longer exported
    inline: bool = False  # it is part of the definition
