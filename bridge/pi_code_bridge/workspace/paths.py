"""Paths are absolute strings with symlinks resolved; these are the questions asked of them."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

_TEST = re.compile(
    # A package's own `test` folder, such as django/test, is a library for testing unless a file's name says otherwise.
    r"(^|/)(tests|__tests__|specs?|testdata|e2e)/|^test/|/test/(?!\w+\.pyi?$)"
    r"|(^|/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$"
    r"|([._-](test|spec)s?|[a-z0-9](Tests?|Spec)|\.t)\.\w+$"
)
_DOCUMENTATION = re.compile(
    r"(?i)\.(md|markdown|rst|adoc|pot?|txt|log|patch|diff)$|(^|/)(change(log|s)|news|history|readme|authors)[^/]*$"
    r"|^docs?/(?!.*(templates?|themes?)/).*\.html$"
)
# Python is neither minified nor bundled, so `test_max-min.py` and a subpackage `dist` are source.
_BUILT = re.compile(
    r"^dist/|/dist/(?!.*\.pyi?$)|[.-]min\.([cm]?js|css|map)$|\.egg-info/|(^|/)(PKG-INFO|searchindex\.js)$"
)
_INSTALLED = re.compile(r"(^|[\\/])(node_modules|bower_components|site-packages|dist-packages)([\\/]|$)")
_VENDORED = re.compile(rf"(^|/)(_?vendor(ed)?|third[_-]?party)/|{_INSTALLED.pattern}|{_BUILT.pattern}")
_SAMPLE = re.compile(
    # Further down, `example` and `demo` are more often part of a package's name, as in com/example.
    r"(?i)(^|/)(examples|samples|demos|docs(_src)?|bench(es|marks)|fixtures|fuzz|mocks)/"
    r"|^(example|sample|demo|doc|bench(mark)?|fixture|mock)/"
)
# In order: environments, keys, histories, logins, package managers, clouds. `secrets.py` is source code, and no match.
_CREDENTIALS = re.compile(
    r"""(?ix) / (?:
        \.env(rc)?([._-][^/]*)? | \.(flaskenv|dev\.vars[^/]*|secrets?)
      | [^/]*\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfvars\.json|kubeconfig)
      | [^/]*\.tfstate(\.backup)? | id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)? | ssh_host_\w+_key | kubeconfig
      | \.[^/.]*[_-]history | \.(z?history|histfile|rhistory|viminfo) | fish_history | ConsoleHost_history\.txt
      | [._]netrc | \.?htpasswd | \.(authinfo|pgpass|my\.cnf|mylogin\.cnf|git-credentials|vault[_-](token|pass\w*))
      | \.(npmrc|yarnrc|yarnrc\.yml|pypirc|dockercfg|s3cfg|boto|terraformrc|databrickscfg|sentryclirc)
      | (pip|rclone|pgpass)\.conf | pip\.ini | nuget\.config | (\.\w+|agent|composer|pypoetry)/auth\.(json|toml)
      | (\.|[\w-]*[_.-])?(credentials?|secrets?)(\.\w+)?\.(json|ya?ml|toml|ini|cfg|properties|csv)
      | \.?credentials | (client_secret|service[_-]?account)[^/]*\.json
      | \.(ssh|gnupg|aws|azure|kube|oci|password-store)/.+ | \.config/(gcloud|gh|hub|op|doctl|sops)(/.+)?
      | \.docker/config\.json | \.m2/settings[^/]*\.xml | \.gradle/gradle\.properties | \.bundle/config
      | etc/g?shadow
    ) (?<!\.[jt]s)(?<!\.[cm][jt]s)(?<!\.(py|go|rs|rb)) $"""
)


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def overlap(path: str, other: str) -> bool:
    return is_inside(path, other) or is_inside(other, path)


def below(path: str, folder: str) -> str:
    """The path from the folder, with `/`. One outside it stays as it is."""
    if not is_inside(path, folder):
        return path
    return path[len(folder) :].lstrip(os.sep).replace(os.sep, "/") or "."


def ancestors(folder: str) -> Iterator[str]:
    """The folder, then each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def stem_of(path: str) -> str:
    """`cart` for `shop/cart.test.ts`."""
    return os.path.basename(path).partition(".")[0]


def shared_folders(one: str, other: str) -> int:
    """How many leading folders two relative paths have in common."""
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def nearest_with(folder: str, names: Iterable[str]) -> str | None:
    """The nearest folder, from this one up, that holds one of the names."""
    names = list(names)
    return next((f for f in ancestors(folder) if any(os.path.exists(os.path.join(f, name)) for name in names)), None)


def is_test(relative: str) -> bool:
    return _TEST.search(relative) is not None


def is_built(relative: str) -> bool:
    """Build output, which is made anew and not edited."""
    return _BUILT.search(relative) is not None


def is_installed(path: str) -> bool:
    """Put there by a package manager."""
    return _INSTALLED.search(path) is not None


def holds_credentials(path: str) -> bool:
    return _CREDENTIALS.search("/" + path.replace(os.sep, "/")) is not None


def is_documentation(relative: str) -> bool:
    return _DOCUMENTATION.search(relative) is not None


def is_stub(path: str) -> bool:
    """Types for code that is elsewhere."""
    return path.endswith((".pyi", ".d.ts", ".d.mts", ".d.cts"))


def modules_of_stub(path: str) -> list[str]:
    """Where the code of a Python stub can be: beside it, or beside its `-stubs` package."""
    if not path.endswith(".pyi"):
        return []
    module = path.removesuffix("i").replace(f"-stubs{os.sep}", os.sep)
    return [module, module.replace(f"{os.sep}__init__.py", ".py")]


def is_sample(relative: str) -> bool:
    return _SAMPLE.search(relative) is not None


def is_vendored(relative: str) -> bool:
    """Someone else's code, or build output."""
    return _VENDORED.search(relative) is not None
