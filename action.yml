name: gitops-lint
description: Fails a change that would make Flux, Argo CD or Helmfile delete what you meant to keep
branding:
  icon: shield
  color: red

inputs:
  path:
    description: The directory to check.
    default: .
  base:
    description: >-
      The branch, tag or commit to compare with. `auto` takes it from the pull request, merge queue or push;
      `none` checks the whole repository.
    default: auto
  config-from:
    description: >-
      `base` reads .gitops-lint.yaml as the base has it, so that a change cannot switch off its own check.
      `head` reads it from the change.
    default: base
  fetch:
    description: Whether to download the charts and other sources that the manifests name.
    default: "true"
  cache:
    description: >-
      Whether to keep the downloads between jobs. The workflows of pull requests can read them, so switch this off if
      a public repository fetches private sources.
    default: "true"
  fail-on:
    description: The lowest severity that fails the job, `error` or `warning`, or `never`.
    default: error
  allow-delete:
    description: Patterns of intended deletions, separated by commas or line ends.
    default: ""
  comment:
    description: "Whether to keep the report in one comment on the pull request. The job needs `pull-requests: write`."
    default: "false"
  token:
    description: The token with which to write that comment, and to read the description of a merged pull request.
    default: ${{ github.token }}
  plugins:
    description: Whether to load the config's plugins, which runs code from the change.
    default: "false"
  sarif-file:
    description: Where to write a SARIF report of all findings, old and new.
    default: ""
  upload-sarif:
    description: "Whether to upload that file to code scanning. The job needs `security-events: write`."
    default: "false"

outputs:
  exit-code:
    description: 0 if the check passed, 1 for findings, 2 if it could not run.
    value: ${{ steps.check.outputs.exit-code }}

# Inputs reach the scripts through the environment, so that no text from a pull request is ever run.
runs:
  using: composite
  steps:
    - name: Name the caches
      id: caches
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/action/caches.mjs"

    - name: Restore the build
      id: restored-build
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.caches.outputs.build-path }}
        key: ${{ steps.caches.outputs.build-key }}

    - name: Build gitops-lint
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/cli.js ]; then
          npm ci --include=dev --ignore-scripts --no-audit --no-fund
          node scripts/build.mjs --no-types
        fi

    - name: Keep the build
      if: ${{ steps.restored-build.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.caches.outputs.build-path }}
        key: ${{ steps.caches.outputs.build-key }}

    - name: Restore the cache
      id: restored-cache
      if: ${{ inputs.cache == 'true' }}
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.caches.outputs.cache-path }}
        key: gitops-lint-cache
        restore-keys: gitops-lint-cache-

    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CONFIG_FROM: ${{ inputs.config-from }}
        INPUT_FETCH: ${{ inputs.fetch }}
        GITOPS_LINT_CACHE_DIR: ${{ steps.caches.outputs.cache-path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW_DELETE: ${{ inputs.allow-delete }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PLUGINS: ${{ inputs.plugins }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/check.mjs"

    # A check that fails has filled the cache all the same, and the next push will need it.
    - name: Keep the cache
      if: >-
        ${{ !cancelled() && inputs.cache == 'true' && steps.check.outputs.cache-key != ''
        && steps.check.outputs.cache-key != steps.restored-cache.outputs.cache-matched-key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.caches.outputs.cache-path }}
        key: ${{ steps.check.outputs.cache-key }}

    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: gitops-lint
