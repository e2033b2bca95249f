import { nearMiss } from "../../src/api/index.js";

export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

export const GUARD_OPTIONS = ["Prune=false", "Delete=false", "Prune=confirm", "Delete=confirm"];

/** Nearly every option is one of these, which resemble no guard. */
const ORDINARY = /^(?:CreateNamespace|ServerSideApply|SkipDryRunOnMissingResource|Validate)=(?:true|false)$/;

/** Why Argo CD ignores a sync option that is meant as a guard, and what to write. */
export function optionFault(option: string): { problem: string; remedy: string } | undefined {
  if (GUARD_OPTIONS.includes(option) || ORDINARY.test(option) || /\$\{|\{\{/.test(option)) return undefined;
  if (/^preserveResourcesOnDeletion\b(?!\W+false)/i.test(option)) {
    return {
      problem: "`preserveResourcesOnDeletion` is ignored as a sync option",
      remedy: "Set `spec.syncPolicy.preserveResourcesOnDeletion: true` on the ApplicationSet itself.",
    };
  }
  const joined = GUARD_OPTIONS.find((guard) => option.includes(guard));
  const [, key] = /^(prune|delete)\W+(?:false|no|never|off|disabled?)$/i.exec(option) ?? [];
  const meant = nearMiss(key ? `${key}=false` : option, GUARD_OPTIONS) ?? (key && `${key}=false`);
  if (!joined && !meant) return undefined;
  return {
    problem: `\`${option}\` is no sync option that Argo CD knows`,
    remedy: meant ? `Write exactly \`${meant}\`.` : `Write \`${joined}\` as an option of its own.`,
  };
}
