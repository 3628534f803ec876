"""A name that code puts together, or takes out of a longer one, holds a rename back."""

import pytest

from support.refactors import change

PYTHON = "class P:\n    def __init__(self): self.max_size = self._size = 1\n%s\n"
SCRIPT = "class P {\n  constructor() { this.maxSize = 1; this._size = 1 }\n%s\n"
FOLLOWS = 'def get(it, path): return reduce(getattr, path.split("."), it)\n'
GROUP = 're.match(r"(?P<max_size>.)", text).groupdict()'
CASES = [
    ('    def put(self, k): setattr(self, "{}_size".format(k), 1)', "max_size", True),
    ('    def put(self, k): self.__dict__["max_" + k] = 1', "max_size", True),
    ('    def put(self, k): self.limits["max_" + k] = 1', "max_size", False),
    (FOLLOWS + 'get(order, "p.max_size")', "max_size", True),
    ('print("%(max_size)s" % P().__dict__)', "max_size", True),
    ('print("%(max_size)s" % limits)', "max_size", False),
    ('print("p.max_size")', "max_size", False),
    ('def find(**k): return [a.split("__") for a in k]\nfind(max_size__gt=1)', "max_size", True),
    (f"    def read(self, text):\n        for k, v in {GROUP}.items(): setattr(self, k, v)", "max_size", True),
    (f"    def read(self, text): return {GROUP}", "max_size", False),
    ("    def load(self):\n        for k in os.environ: setattr(self, k[4:].lower(), 1)", "max_size", True),
    (
        "    KEYS = dict(max_size=1)\n    def f(self):\n        for k in self.KEYS: setattr(self, k, 1)",
        "max_size",
        True,
    ),
    ("    def f(self): return [getattr(self, k.name) for k in K]\nclass K(Enum): max_size = 1", "max_size", True),
    ("    def f(self): return [getattr(self, k.name) for k in K]\nclass K(Enum): other = 1", "max_size", False),
    ("    def f(self, max_size):\n        for k, v in locals().items(): setattr(self, k, v)", "max_size", True),
    ('  get(k) { return this["_" + k] } }\nnew P().get("size")', "_size", True),
    ('}\nfor (const k of ["size"]) define(P, k, function () { return this[`_${k}`] })', "_size", True),
    ('  get(k) { return this[k + "Size"] } }', "maxSize", True),
    ('  get(k) { return this.limits[k + "Size"] } }', "maxSize", False),
    ('}\nget({ p: new P() }, "p.maxSize")', "maxSize", True),
]


@pytest.mark.parametrize(("code", "name", "is_held"), CASES)
def test_a_member_that_a_longer_or_shorter_word_leads_to(serverless, code, name, is_held):
    files = {"m.js": SCRIPT % code} if code.startswith(("  get", "}")) else {"m.py": PYTHON % code}
    answer = change(serverless(files), "rename", f"P.{name}", "_fresh")
    assert answer.details["written"] != is_held, answer.text


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ('def _start(): ...\n_start()\ndef fire(event): globals()["_" + event]()\nfire("start")\n', "_start"),
        ('def view(size=None): ...\nROUTES = [(r"(?P<size>.)", view)]\n', "view.size"),
    ],
)
def test_a_global_and_a_parameter(serverless, code, target):
    assert not change(serverless({"m.py": code}), "rename", target, "_fresh").details["written"]


FIRED = 'def _start(a): ...\ndef fire(event): globals()["_" + event](1)\nfire("start")\n'
CALLED = (
    'class P:\n    def _size(self, a): ...\ndef call(p, k): getattr(p, "_" + k)(1)\nP()._size(1), call(P(), "size")\n'
)
READ = 'class P:\n    _size = 1\n    def f(self): return [getattr(self, f"_{a}") for a in ("size",)]\n'


@pytest.mark.parametrize(
    ("code", "call"),
    [
        (FIRED + "_start(1)\n", ("signature", "_start", "*, a")),
        (FIRED, ("delete", "_start")),
        (CALLED, ("signature", "P._size", "self, *, a")),
        (READ, ("delete", "P._size")),
    ],
)
def test_other_changes_are_held_back_too(serverless, code, call):
    answer = change(serverless({"m.py": code}), *call)
    assert (answer.details["written"], "by name" in answer.text) == (False, True), answer.text
