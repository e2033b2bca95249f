#!/usr/bin/env bash
# Installs the programs that `npm run test:differential` compares against, from conda-forge and Debian into .tools.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v micromamba >/dev/null; then
  echo "install-tools.sh needs micromamba on PATH: https://mamba.readthedocs.io" >&2
  exit 1
fi

verb=create
if [ -d .tools/conda-meta ]; then verb=install; fi

micromamba "$verb" --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge \
  kustomize=5.8 flux=2.8 kubernetes-helm=4 helmfile=1 go-sops=3 age=1 pre-commit=4 actionlint=1 openssl

# The package is unpacked rather than installed, which would start a registry that listens on every address.
if ! PATH="$PWD/.tools/bin:$PATH" command -v docker-registry >/dev/null; then
  if [ "$(id -u)" = 0 ]; then apt-get update -qq; else sudo apt-get update -qq; fi
  mkdir -p .tools/debian
  (cd .tools/debian && apt-get download -qq docker-registry && dpkg-deb --extract docker-registry_*.deb .)
  ln -sf ../debian/usr/bin/docker-registry .tools/bin/
fi
