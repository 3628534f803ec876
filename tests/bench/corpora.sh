#!/usr/bin/env bash
# Fetches the benchmark's corpora from PyPI, npm and Debian into the given folder.
set -euo pipefail
mkdir -p "$1" && cd "$1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unpack() { mkdir "$1" && tar xf "$scratch"/"$1"-*gz -C "$1" --strip-components=1; }
pypi() { [ -d "$1" ] || { python3 -m pip download -q --no-deps --no-binary "$1" -d "$scratch" "$1==$2" && unpack "$1"; }; }
debian() { (cd "$scratch" && apt-get download -qq "$1" && dpkg-deb -x "$1"_*.deb .); }

pypi click '8.1.*'
pypi django '5.2.*'
pypi sqlalchemy '2.0.*'
[ -d rxjs ] || { npm pack --silent --pack-destination "$scratch" rxjs@7.8.2 && unpack rxjs; }
[ -d goldmark ] || { debian golang-github-yuin-goldmark-dev && mv "$scratch"/usr/share/gocode/src/github.com/yuin/goldmark .; }
[ -d regex-syntax ] || { debian librust-regex-syntax-dev && mv "$scratch"/usr/share/cargo/registry/regex-syntax-* regex-syntax; }
if [ ! -d linux ]; then
  debian linux-source-6.1
  mkdir linux
  tar xf "$scratch"/usr/src/linux-source-6.1.tar.xz -C linux --strip-components=1 linux-source-6.1/{drivers/net,kernel,mm}
fi
