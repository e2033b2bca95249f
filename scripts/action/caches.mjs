// Where the Action's build and cache lie, for actions/cache, whose own hashFiles sees only the workspace.
import { join, resolve } from "node:path";
import { buildKey, setOutput } from "./outputs.mjs";

const { GITHUB_ACTION_PATH, GITOPS_LINT_CACHE_DIR, RUNNER_TEMP } = process.env;
setOutput("build-path", resolve(GITHUB_ACTION_PATH, "dist"));
setOutput("build-key", buildKey(GITHUB_ACTION_PATH));
setOutput("cache-path", resolve(GITOPS_LINT_CACHE_DIR || join(RUNNER_TEMP, "gitops-lint")));
