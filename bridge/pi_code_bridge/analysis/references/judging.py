"""Decides by inference what a match in code is. It belongs in a thread."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from ...core.memo import cached_method
from ...core.source import Location, Source, Span
from ...core.symbols import CALLABLE_KINDS, TYPE_KINDS, Target
from ...core.usage import SELF, SUPER, UNKNOWN, Call, Chain, Use
from ...syntax.conventions import conventions_of
from ...syntax.dialects import dialect_of
from ...syntax.invocations import initialization
from ...syntax.shorthand import import_taken_apart, shorthand_at
from ...syntax.surroundings import (
    is_attachment,
    is_defined_by_macro,
    is_initialized_field,
    is_method_reference,
    is_type_keyword,
    is_unconditional,
    names_destructor,
    names_package,
)
from ...workspace.context import Context
from ...workspace.paths import is_stub, is_test
from ..computed_bases import extends_variable
from ..inference import Foreign, Inference, Inherited, Instance, Value
from ..lookups import looked_up_on
from ..namespaces import External, Meaning, Module, targets_among
from ..occurrences import Occurrence
from ..targets.installed import installed
from .hidden_relatives import may_be_related
from .labels import judge_label
from .open_namespaces import definitions_meant, is_in_doubt
from .records import Other, Row, Site, Verdict, strongest
from .stand_ins import StandIns, is_tested_by
from .subject import Key, Subject, key_of


class Judge:
    """Its verdict is None where it cannot tell."""

    def __init__(self, ctx: Context, subject: Subject, matches: Sequence[Occurrence]) -> None:
        self.subject = subject
        self.inference = Inference(subject.hierarchy)
        self.namespaces = subject.hierarchy.namespaces
        language = subject.language
        self.stand_ins = StandIns(ctx, self.inference, language) if language and language.duck_typed else None
        self._are_methods_apart = bool(language and language.methods_apart)
        self._ctx = ctx
        self.matches: dict[Key, Occurrence] = {}
        self._spans: dict[Source, list[Span]] = defaultdict(list)
        self._uses: dict[Source, dict[Span, Use]] = {}
        self._inferred: dict[Key, Verdict | None] = {}
        self._installed: dict[str, list[Target]] = {}  # by dotted name
        self.add(matches)

    def add(self, matches: Iterable[Occurrence]) -> None:
        for match in matches:
            self.matches[key_of(match.location)] = match
            self._spans[match.location.source].append(match.location.span)
            self._uses.pop(match.location.source, None)

    def site(self, match: Occurrence) -> Site:
        """Parses its file, once for all the matches in it."""
        source, span = match.location
        if source not in self._uses:
            self._uses[source] = self.namespaces.catalog.uses(source, tuple(self._spans[source]))
        receiver, call, is_label = self._uses[source][span]
        if not call and self.subject.target.symbol.kind == "constructor" and not match.defines:
            call = initialization(source, span)
        return Site(match, (call.receiver if call else ()) or receiver, call, is_label)

    def receivers(self, match: Occurrence) -> Sequence[Value]:
        return self.inference.values(match.location.source, self.site(match).receiver, match.location.span.start)

    def receiver_types(self, match: Occurrence) -> list[Target]:
        """Those of the project's that it is taken from, as far as they are known."""
        source, span = match.location
        if match.in_code:
            receiver = self.site(match).receiver if match.is_member else ()
        else:
            literal = match.facts.string_at(span.start)
            receiver = looked_up_on(self.namespaces, self.subject.language, source, literal) if literal else ()
        return [one.type for one in self.inference.values(source, receiver, span.start) if isinstance(one, Instance)]

    def call_on(self, receiver: Chain, within: Location) -> Call | None:
        """The call that `hasattr(receiver, "name")` stands guard for."""
        source = within.source
        sites = (self.site(self.matches[source.path, at.start]) for at in self._spans[source] if within.span.covers(at))
        return next((site.call for site in sites if site.call and site.receiver == receiver != (UNKNOWN,)), None)

    def definition(self, match: Occurrence) -> Verdict | None:
        """Of a match that defines something."""
        key, subject = key_of(match.location), self.subject
        if subject.lists(key) or self.exports_it(match):
            return Row("definition")
        symbol = match.defines
        # `impl Cart` and `const { total } = cart` use the name.
        if symbol is None or symbol.kind == "impl" or (symbol.secondary and symbol.kind in ("constant", "module")):
            return None
        has_modules = any(not one.names or "*" in dict(one.names) for one in match.facts.imports)
        if (subject.is_member or subject.is_prop or subject.is_keyed or has_modules) and shorthand_at(match.location):
            return None
        has_name_of_type = symbol.kind == "constructor" or names_destructor(*match.location)
        if has_name_of_type and subject.target.symbol.kind in TYPE_KINDS:
            owner = subject.hierarchy.owner(Target(match.location.source, symbol))
            return (
                Row("definition")
                if owner and key_of(owner.location) in subject.same
                else Other("symbol", symbol.qualified)
            )
        if subject.is_member and may_be_related(
            self.inference, subject, self.stand_ins, Target(match.location.source, symbol)
        ):
            return Row("possible")
        return Other("symbol", symbol.qualified)

    def of_rival(self, match: Occurrence, rival: Target) -> Verdict:
        """For a use of another type's member, whose place ours may take all the same."""
        hierarchy, other = self.subject.hierarchy, Other("symbol", rival.symbol.qualified)
        if not (self.stand_ins and self.subject.heirs and match.is_member and (owner := hierarchy.owner(rival))):
            return other
        own = self.subject.heirs[0]
        if match.receiver_name in ("self", "cls", "super"):
            may_be_base = extends_variable(self.namespaces, own) and not owner.symbol.local
            return Row("possible") if may_be_base else other
        if hierarchy.is_metaclass(owner) and match.receiver_name != owner.symbol.name:
            return Row("possible")  # the receiver is a class that it made
        is_in_tests = is_test(self._ctx.project_path(match.location.path))
        # One that implements a base or another protocol is there for that.
        is_part = not self.subject.bases and self.stand_ins.is_part_of(own, owner)
        may_serve = is_part or self.stand_ins.passes_for(own, owner)
        return Row("possible") if may_serve and not is_in_tests else other

    def as_double(self, match: Occurrence) -> Row | None:
        """Tests put their own objects in the place of any that the code under test uses."""
        if not (match.is_member and self._is_double) or is_test(self._ctx.project_path(match.location.path)):
            return None
        site, target = self.site(match), self.subject.target
        if site.receiver in ((SELF,), (SUPER,)) or (site.call and not self.inference.takes(target, site.call)):
            return None
        return Row("likely" if is_tested_by(match.location.source, target.source) else "possible")

    @cached_property
    def _is_double(self) -> bool:
        subject = self.subject
        is_method = subject.target.symbol.kind == "method" and not subject.hierarchy.is_constructor(subject.target)
        return bool(is_method and self.stand_ins and subject.heirs and self.stand_ins.may_be_patched_in(subject.heirs))

    def by_inference(self, match: Occurrence) -> Verdict | None:
        if (key := key_of(match.location)) not in self._inferred:
            self._inferred[key] = self._infer(match)
        return self._inferred[key]

    def _infer(self, match: Occurrence) -> Verdict | None:
        (source, span), name = match.location, match.location.text
        if verdict := self._in_open_namespace(match):
            return verdict
        if match.in_import and (verdict := self._imported(match)):
            return verdict
        if is_type_keyword(source, span):
            return Other("library")
        if not match.defines and is_defined_by_macro(source, span):
            return Row("possible")
        if names_package(source, span):
            return Other("symbol", f"module {name}")
        if statement := import_taken_apart(match.location, match.facts):
            module = self.namespaces.module(source, statement.module, statement.span)
            if verdict := self.meant(self.namespaces.in_module(module, name), Site(match)):
                return verdict
        if self.exports_it(match):
            return Row("confirmed")
        site = self.site(match)
        if site.is_label:
            return judge_label(self.inference, self.subject, match.location)
        if self.subject.is_attached and source == self.subject.target.source and is_attachment(source, span):
            return Row("confirmed")
        if site.receiver:
            return Other("symbol") if self.subject.is_private else self.member(site)
        if self.subject.is_private and not self.subject.target.symbol.signature:
            own = self.inference.locals(source, name, self.subject.target.symbol.name_span.start)
            return Row("confirmed") if self.inference.locals(source, name, span.start) == own else Other("local")
        language = self.subject.language
        is_method = site.call and self._are_methods_apart and language and language.implicit_self
        is_no_variable = is_method or is_initialized_field(source, span)
        if not is_no_variable and (bound := self.inference.locals(source, name, span.start)):
            home = self.subject.target.location
            is_own = source == home.source and any(one.name_span.covers(home.span) for one in bound)
            return Row("confirmed") if is_own and self.subject.is_also_parameter else Other("local")
        if owner := self.inference.type_in_scope_with(source, name, span.start):
            return self.of_members([Instance(owner)], site._replace(receiver=(SELF,)))
        if meanings := self.namespaces.at(source, name, span.start):
            return self.meant(meanings, site)
        if language and language.implicit_self and self.subject.is_member:
            return self.member(site._replace(receiver=(SELF,)))
        # Where names must be imported, one that is not is the language's own.
        is_open = not (language and language.names_imports) or self._may_be_global(match)
        return None if is_open and not self.subject.is_member else Other("library")

    def _in_open_namespace(self, match: Occurrence) -> Verdict | None:
        target = self.subject.target
        if match.family not in ("php", "ruby") or self.subject.is_member or self.subject.is_private:
            return None
        meanings = None if self.site(match).is_label else definitions_meant(self.inference, match, target)
        verdict = None if meanings is None else self.meant(meanings, Site(match)) if meanings else Other("symbol")
        is_ours = meanings is None or isinstance(verdict, Row)
        return Row("possible") if is_ours and is_in_doubt(self.inference, match, target) else verdict

    def exports_it(self, match: Occurrence) -> bool:
        """It is the key in CommonJS's `exports.name = name` or `module.exports = { name: name }`."""
        source, span = match.location
        is_key = match.is_assigned or match.facts.string_at(span.start)
        if match.family != "javascript" or not is_key or all(one.span != span for one in match.facts.exports):
            return False
        return self.meant(self.namespaces.exported(source, match.location.text), Site(match)) == Row("confirmed")

    def _may_be_global(self, match: Occurrence) -> bool:
        """A script with no imports shares its names, and an import that we cannot follow may bring any."""
        source, symbol = self.subject.target
        if symbol.kind == "macro" or source.holds(b"declare global"):
            return True
        own = self.namespaces.scopes(source).facts
        bound = {here for statement in match.facts.imports for _, here in statement.names}
        is_imported = "*" in bound or match.location.text in bound
        return is_imported or match.facts.broken or bool(match.facts.problem) or not (own.imports or own.exports)

    def _imported(self, match: Occurrence) -> Verdict | None:
        (source, _), name, statement = match.location, match.location.text, match.statement
        bound = [here for there, here in (statement.names if statement else ()) if name in (there, here)]
        if not bound and source.data.startswith(b": ", match.location.span.end):
            return Row("possible")  # as in Elixir's `import Cart, only: [total: 1]`
        if not bound:
            return self._in_imported_path(match) or Other("symbol", f"module {name}")
        meanings = self.namespaces.imported(source, bound[0], statement)
        if not meanings and statement and not self.subject.is_member and name in dict(statement.names):
            return Row("possible")  # a module of ours offers it in a way that we do not follow
        return self.meant(meanings, Site(match))

    def _in_imported_path(self, match: Occurrence) -> Verdict | None:
        """`Cart` in Java's `import shop.Cart.Line`, and in Rust's `use shop::Kind::*`."""
        name, statement = match.location.text, match.statement
        is_type = self.subject.target.symbol.kind in TYPE_KINDS and match.family in ("java", "csharp", "rust")
        outer = re.match(rf"(.*?)(?:\.|::){re.escape(name)}\b", statement.module) if statement and is_type else None
        if not (statement and outer):
            return Row("possible") if is_type and statement and statement.module == name else None
        taken = statement._replace(module=outer[1], names=((name, name),))
        source, is_own = match.location.source, outer[1].partition("::")[0] in ("crate", "self", "super")
        meanings = self.namespaces.imported(source, name, taken)
        return self.meant(targets_among(meanings) if is_own else meanings, Site(match)) or Row("possible")

    def _behind_fallback(self, meanings: Sequence[Meaning]) -> Row | None:
        """Python's `except ImportError: run = None` defines the name, and the import before it may still give ours."""
        own = targets_among(meanings)
        if not own or not own[0].source.path.endswith(".py") or any(one.symbol.depth for one in own):
            return None
        source, name = own[0].source, own[0].symbol.name
        if any(is_unconditional(*one) for one in own):
            return None
        if not any(
            self.subject.has(key_of(one.location)) for one in targets_among(self.namespaces.imported(source, name))
        ):
            return None
        is_only_missing = all(source.text(one.symbol.span).rpartition("=")[2].strip() == "None" for one in own)
        return Row("confirmed" if is_only_missing else "possible")

    def meant(self, meanings: Sequence[Meaning], site: Site) -> Verdict | None:
        """Where the name is known to mean one of these."""
        if site.call and self.subject.target.symbol.kind == "constructor":
            types = targets_among(meanings)
            meanings = [one for made in types for one in self.subject.hierarchy.constructors(made)] or meanings
        if self._are_methods_apart and len(meanings) > 1:
            is_method = site.call or site.match.role == "call" or is_method_reference(*site.match.location)
            meanings = [one for one in meanings if _is_callable(one) == bool(is_method)] or meanings
        if site.call and len(meanings) > 1:
            call = site.call
            meanings = [m for m in meanings if not isinstance(m, Target) or self.inference.takes(m, call)] or meanings
        keys = [key_of(one.location) for one in meanings if isinstance(one, Target)]
        if any(map(self.subject.has, keys)):
            if not all(map(self.subject.has, keys)):
                return None
            return Row("confirmed" if any(key in self.subject.same for key in keys) else "dispatch")
        match meanings:
            case [Target(_, symbol), *_]:
                return self._behind_fallback(meanings) or Other("symbol", symbol.qualified)
            case [Module(_, name, _), *_]:
                return Other("symbol", f"module {name}")
            case [External(name), *_] if self.subject.is_installed:
                return self._of_installed(name)
            case [External(name), *_] if self._may_be_on_the_path(name):
                return Row("possible")
            case [External(name), *_] if not self.namespaces.may_be_ours(name):
                return Other("library", name)
        return None

    def _of_installed(self, imported: str) -> Verdict:
        """Where the symbol is a library's itself, a name that comes from a library may be it."""
        if imported not in self._installed:
            self._installed[imported] = installed(self._ctx, imported.split("."))
        if any(map(self.subject.is_installed_as, found := self._installed[imported])):
            return Row("confirmed")
        return Other("library", imported) if found else Row("possible")

    def _may_be_on_the_path(self, imported: str) -> bool:
        """A Python program can put any folder on its path, and then import the symbol's module by its last names."""
        source, symbol = self.subject.target
        dialect, (top, *rest) = dialect_of(source.path), imported.split(".")
        if not (source.path.endswith(".py") and dialect) or top in dialect.standard_modules:
            return False
        home = os.path.splitext(self._ctx.project_path(source.path))[0].removesuffix("/__init__").split("/")
        return [*home, *symbol.parents, symbol.name][-1 - len(rest) :] == [top, *rest] and bool(rest)

    def member(self, site: Site) -> Verdict | None:
        source, span = site.match.location
        if self._is_on_a_built_in(site):
            return Other("library")
        return self.of_members(self.inference.values(source, site.receiver, span.start), site)

    def _is_on_a_built_in(self, site: Site) -> bool:
        """As a script's `Array.from` is, which no class of the project's declares."""
        (source, span), types = site.match.location, self.subject.heirs[:1]
        name = ".".join(site.receiver)
        if not conventions_of(source.path).is_built_in_object(name) or [one.symbol.kind for one in types] != ["class"]:
            return False
        is_bound = self.inference.locals(source, name, span.start) or self.namespaces.at(source, name, span.start)
        return not is_bound and not self.namespaces.definitions(name, site.match.family)

    def of_members(self, receivers: Sequence[Value], site: Site) -> Verdict | None:
        if site.match.family == "javascript":
            receivers = [one for one in receivers if not self._is_only_its_class(one, receivers, site)]
        verdicts = [self._member_of(value, site) for value in receivers]
        rows = [verdict for verdict in verdicts if isinstance(verdict, Row)]
        if not rows:
            return verdicts[0] if all(verdicts) else None
        # A variable that is also None, or a library's object, is still this where the member is used.
        is_agreed = all(verdict and (isinstance(verdict, Row) or verdict.reason == "library") for verdict in verdicts)
        return strongest(rows) if is_agreed else Row("likely")

    def _is_only_its_class(self, value: Value, others: Sequence[Value], site: Site) -> bool:
        """After `module.exports = Cart`, a member that the module does not export is one of the class."""
        if not isinstance(value, Module) or self.inference.members(value, site.match.location.text):
            return False
        return any(
            isinstance(one, Target) and one.symbol.kind == "class" and one.source.path in value.paths for one in others
        )

    def _member_of(self, value: Value, site: Site) -> Verdict | None:
        subject, hierarchy = self.subject, self.subject.hierarchy
        if value is None:
            return None
        if isinstance(value, Foreign):
            bases = {at.text for heir in subject.heirs for at in hierarchy.unknown_bases(heir)}
            bases.update(carrier.symbol.name for carrier in subject.carriers)
            if value.type_name in bases:
                return Row("dispatch")
            may_fit = value.type_name and subject.may_fit_any_interface
            return Row("possible") if subject.is_extension or subject.is_installed or may_fit else Other("library")
        verdict = self.meant(self.inference.members(value, site.match.location.text), site)
        if isinstance(value, Module | External) or (isinstance(value, Target) and value.symbol.kind not in TYPE_KINDS):
            return verdict
        owner = value.type if isinstance(value, Instance) else value.above if isinstance(value, Inherited) else value
        if verdict == Row("confirmed") or (verdict == Row("dispatch") and self._finds_override(value, site)):
            return verdict
        # An overload, or an instance's member beside a static one.
        if verdict == Other("symbol", subject.target.symbol.qualified) and owner in subject.heirs[:1]:
            return verdict
        # The member that is found is another, or there is none, but a subclass may put ours in its place.
        if isinstance(value, Inherited) and owner in subject.subtypes:
            return Row("dispatch")
        if isinstance(value, Instance) and owner in subject.carriers:
            return Row("dispatch")
        found = self.inference.members(value, site.match.location.text)
        if found and isinstance(found[0], Target):
            return None if verdict is None else self.of_rival(site.match, found[0])
        may_stand_for_ours = is_stub(owner.source.path) or owner.symbol.name in subject.target.symbol.parents[-1:]
        may_stand_for_ours = may_stand_for_ours or any(map(hierarchy.is_metaclass, subject.heirs[:1]))
        if may_stand_for_ours or subject.may_be_added or hierarchy.is_open(owner) or self._is_mistyped(owner, site):
            return None
        return Other("symbol", f"{owner.symbol.name}.{subject.name}")

    def _is_mistyped(self, owner: Target, site: Site) -> bool:
        """A member that the type cannot have is used, as where a descriptor gives something else than itself."""
        hierarchy = self.subject.hierarchy
        if not self.stand_ins or site.receiver in ((SELF,), (SUPER,)):
            return False
        if site.match.in_code and not site.call and self._may_be_given_it(owner):
            return False
        is_all_known = hierarchy.is_structural(owner) or not hierarchy.unknown_bases(owner)
        return is_all_known and not self.inference.assignments(owner, self.subject.name)[1]

    @cached_method
    def _may_be_given_it(self, owner: Target) -> bool:
        """Code outside the type sets the name on what may be one of its objects."""
        setting = (one for one in self.matches.values() if one.in_code and one.is_member and one.is_assigned)
        values = (v for one in setting if one.receiver_name not in ("self", "this") for v in self.receivers(one))
        lineage = self.subject.hierarchy.lineage(owner)
        return any(one is None or (one.type if isinstance(one, Instance) else one) in lineage for one in values)

    def _finds_override(self, value: Value, site: Site) -> bool:
        found = self.inference.members(value, site.match.location.text)
        return any(isinstance(one, Target) and key_of(one.location) in self.subject.overrides for one in found)


def _is_callable(meaning: Meaning) -> bool:
    return isinstance(meaning, Target) and meaning.symbol.kind in CALLABLE_KINDS
