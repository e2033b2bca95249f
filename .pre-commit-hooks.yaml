# `always_run`, because pre-commit skips a hook when a commit only deletes files, and those commits delete the most.
# `verbose`, because pre-commit hides the output of a hook that passes, and with it the warnings.
- id: gitops-lint
  name: gitops-lint
  description: Checks what is staged, and what committing it would make the controllers delete.
  entry: gitops-lint --staged
  language: node
  always_run: true
  verbose: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: gitops-lint-commit-msg
  name: gitops-lint
  description: The same check once the message is written, so that an Allow-Delete line in it counts.
  entry: gitops-lint --staged --message-file
  language: node
  always_run: true
  verbose: true
  # The user's `args` would come between `--message-file` and the file's name.
  pass_filenames: false
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
