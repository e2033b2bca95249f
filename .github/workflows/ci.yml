name: CI

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      matrix:
        node: ["20.19", "24"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      # The script installs kustomize, flux and the other programs that the tests compare with.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Run the Action on the example, which has five errors
        id: example
        uses: ./
        continue-on-error: true
        with:
          path: examples/five-footguns
          base: none
          sarif-file: ${{ runner.temp }}/example.sarif
      - name: See that it failed for those
        env:
          EXIT_CODE: ${{ steps.example.outputs.exit-code }}
        run: |
          test "$EXIT_CODE" = 1
          jq -e '.runs[0].results | length == 5' "$RUNNER_TEMP/example.sarif"
