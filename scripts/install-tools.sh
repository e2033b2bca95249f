#!/usr/bin/env bash
# Installs the programs that `npm run test:differential` compares against, from conda-forge into .tools.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v micromamba >/dev/null; then
  echo "install-tools.sh needs micromamba on PATH: https://mamba.readthedocs.io" >&2
  exit 1
fi

verb=create
if [ -d .tools/conda-meta ]; then verb=install; fi

micromamba "$verb" --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge \
  kustomize=5.8 flux=2.8 kubernetes-helm=4 helmfile=1 go-sops=3 age=1 pre-commit=4 actionlint=1
