import type { Rule } from "../../src/api/index.js";
import duplicateRelease from "../helmfile-duplicate-release/rule.js";
import missingSecrets from "../helmfile-missing-secrets/rule.js";
import secretsMismatch from "../helmfile-secrets-mismatch/rule.js";
import sharedSecretsRace from "../helmfile-shared-secrets-race/rule.js";

export const HELMFILE_RULES: readonly Rule[] = [secretsMismatch, missingSecrets, sharedSecretsRace, duplicateRelease];
