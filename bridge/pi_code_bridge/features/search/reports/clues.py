"""Follows a report's frames, paths and names into the project. It parses a few files, so it belongs in a thread."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from ....analysis.hierarchy import Hierarchy
from ....analysis.namespaces import targets_among
from ....core.found import unique
from ....core.symbols import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Target
from ....index.terms import number_of, whole_term
from ....workspace.languages import family_of, language_of
from ..corpus import Corpus
from .report import Report
from .traces import Mention
from .words import Words

_MAX_MENTIONS = 200
_MAX_NAMESAKES = 5  # files of one name; a path that fits more says nothing
_MAX_NAMES = 20
_USERS = 4  # of a name's users, the files that are asked what it means
_NEAR_BASES = 2
_TITLE_TIMES = 3
_SOURCE_FOLDERS = ("src", "lib", "source", "sources")  # these are not part of an installed file's path


class Strengths(defaultdict[int, float]):
    """How surely each file, or each offset in one, is pointed at: from 0 to 1."""

    def __init__(self) -> None:
        super().__init__(float)

    def add(self, key: int, strength: float) -> None:
        self[key] = max(self[key], strength)


class Clues:
    """Files are known by their place in the corpus."""

    def __init__(self, report: Report, corpus: Corpus, words: Words, hierarchy: Hierarchy) -> None:
        self._corpus, self._words, self._hierarchy = corpus, words, hierarchy
        self._namespaces = hierarchy.namespaces
        self.files: dict[int, None] = {}  # all that some clue leads to
        self.frames: defaultdict[int, Strengths] = defaultdict(Strengths)  # by offset; the deeper, the stronger
        self.in_trace, self.mentioned, self.bases = Strengths(), Strengths(), Strengths()
        self._titled = set(re.findall(r"\w+", report.title))
        self.names = self._weighted_names(report)
        self._follow_mentions(unique(report.mentions))
        for chain in report.names:
            self._follow_module(chain, chain in report.prose_names)
        telling = sorted(self.names, key=lambda name: (-self.names[name] * self.rarity(name), name))[:_MAX_NAMES]
        for name in telling:
            for target in self._definitions(name):
                self._add(target)
                if target.symbol.kind in TYPE_KINDS:
                    self._follow_bases(target, name)

    def rarity(self, name: str) -> float:
        return self._words.rarity[number_of(whole_term(name))]

    def _weighted_names(self, report: Report) -> dict[str, float]:
        """From 0 to 1, by how often and where it is written. Any word of the title may be a name."""
        times = Counter(dict.fromkeys(self._titled, _TITLE_TIMES))
        times.update({part for name in report.prose_names for part in name})
        for name, count in report.names.items():
            times.update(dict.fromkeys(name, count))
        known = (name for name in times if len(name) > 1 and number_of(whole_term(name)) in self._words.holders)
        return {name: times[name] / (times[name] + 2) for name in known}

    def _follow_mentions(self, mentions: Sequence[Mention]) -> None:
        depths: Counter[int] = Counter()
        fitting = ((mention, self._files_at(mention.path)) for mention in mentions)
        for mention, files in islice((pair for pair in fitting if pair[1]), _MAX_MENTIONS):
            functions = {at: self._function(at, mention) for at in files}
            # A library may have a file of the same name, but hardly with the same function.
            meant = [at for at, is_whole in files.items() if is_whole or (functions[at] and mention.trace is not None)]
            self.files.update(dict.fromkeys(meant))
            for at in meant:
                if mention.trace is None:
                    self.mentioned.add(at, 1 / len(meant))
                else:
                    self.in_trace.add(at, 1 / len(meant))
                if mention.trace is not None or mention.line:
                    depth = 0 if mention.trace is None else depths[mention.trace]
                    self.frames[at].add(self._offset(at, mention, functions[at]), 1 / (1 + depth) / len(meant))
            if mention.trace is not None and not all(self._corpus.peripheral[at] for at in meant):
                depths[mention.trace] += 1

    def _files_at(self, path: Sequence[str]) -> dict[int, bool]:
        """For a file's path. It may be of the build's output, so the extension need only be of the same language."""
        family = family_of(path[-1])
        files = self._files_ending((*path[:-1], path[-1].rpartition(".")[0]))
        return {at: is_whole for at, is_whole in files.items() if family_of(self._corpus.paths[at]) == family}

    def _files_ending(self, path: Sequence[str]) -> dict[int, bool]:
        """Those whose paths end most like this one, and whether one of the two paths is used up by that."""
        shared, whole = {}, {}
        for at in self._corpus.by_stem.get(path[-1], ()):
            own = self._stems(at)
            pairs = zip(reversed(own), reversed(path), strict=False)
            shared[at] = count = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            from_its_top = count == len(own) or own[-count - 1].lower() in _SOURCE_FOLDERS
            whole[at] = count == len(path) or (count > 1 and from_its_top)
        most = max(shared.values(), default=0)
        best = {at: whole[at] for at in shared if shared[at] == most}
        return best if len(best) <= _MAX_NAMESAKES else {}

    def _stems(self, at: int) -> list[str]:
        """From the project's root, since a scope leaves out folders that the report has."""
        path = self._corpus.sources[at].path.removeprefix(self._corpus.snapshot.root)
        return re.split(r"[/\\]", path.rpartition(".")[0])[1:] or [""]

    def _function(self, at: int, mention: Mention) -> Target | None:
        """The one that a frame names. Its line only tells namesakes apart, since it may be of another version."""
        source = self._corpus.sources[at]
        named = self._namespaces.scopes(source).named if language_of(source.path) else {}
        symbols = (symbol for word in mention.words for symbol in named.get(word, ()))
        functions = [Target(source, symbol) for symbol in symbols if symbol.kind in CALLABLE_KINDS]
        return min(functions, key=lambda f: max(f.lines[0] - mention.line, mention.line - f.lines[1]), default=None)

    def _offset(self, at: int, mention: Mention, function: Target | None) -> int:
        source = self._corpus.sources[at]
        if function and not function.lines[0] < mention.line <= function.lines[1]:
            return function.symbol.name_span.start
        return source.line_span(mention.line).end - 1 if 0 < mention.line <= source.line_count else -1

    def _follow_module(self, name: Sequence[str], is_spoken_of: bool) -> None:
        """`shop.cart.total` leads to shop/cart.py."""
        for length in range(min(len(name), 12), 1, -1):
            if files := [at for at, is_whole in self._files_ending(name[:length]).items() if is_whole]:
                for at in files if len(self.files) < _MAX_MENTIONS else ():
                    self.files[at] = None
                    if is_spoken_of:
                        self.mentioned.add(at, 1 / len(files))
                return

    def _definitions(self, name: str) -> tuple[Target, ...]:
        """What the name means in the files that use it most, which needs no index of definitions."""
        corpus, holders, spelled = (
            self._corpus,
            self._words.holders[number_of(whole_term(name))],
            name.encode(errors="replace"),
        )
        ranked = (at for at in sorted(holders, key=lambda at: -holders[at]) if language_of(corpus.paths[at]))
        sources = (corpus.sources[at] for at in ranked if not corpus.peripheral[at])
        found: list[Target] = []
        for source in islice((source for source in sources if spelled in source.data), _USERS):
            symbols = self._namespaces.scopes(source).named.get(name, ())
            own = [Target(source, symbol) for symbol in symbols if not symbol.local and symbol.kind not in VALUE_KINDS]
            found += own or targets_among(self._namespaces.imported(source, name))
        return unique(found)

    def _follow_bases(self, owner: Target, name: str) -> None:
        for distance, base in enumerate(self._hierarchy.lineage(owner)[1:], 1):
            if base.source != owner.source and (at := self._corpus.positions.get(base.source.path)) is not None:
                self.bases.add(at, self.names[name] * self.rarity(name) / distance)
                if (distance <= _NEAR_BASES and name in self._titled) or any(self._named_members(base)):
                    self.files[at] = None

    def _named_members(self, owner: Target) -> Iterator[Target]:
        names = self._namespaces.scopes(owner.source).named.keys() & self.names.keys()
        members = (one for name in names for one in targets_among(self._namespaces.inside(owner, name)))
        return (member for member in members if member.symbol.kind in CALLABLE_KINDS)

    def _add(self, target: Target) -> None:
        if (at := self._corpus.positions.get(target.source.path)) is not None:
            self.files[at] = None
