import { argocdDetails, defineRule, type OverridingDirectory, parentOf } from "../../src/api/index.js";

export default defineRule({
  id: "argocd-directory-hides-kustomize",
  severity: "error",
  summary: "A directory block makes Argo CD ignore a kustomization or a chart.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      for (const block of argocdDetails(owner)?.overridingDirectories ?? []) {
        const { place, directory, detected, hidden, generators, fails, zero } = block;
        // With KSOPS it is argocd-recurse-with-ksops that reports.
        if (generators.length > 0) continue;
        const onTop = detected !== undefined && hidden.includes(detected);
        const [file = directory] = onTop ? [detected] : hidden;
        const tool = file.endsWith("Chart.yaml") ? "helm" : "kustomize";
        const unused = tool === "helm" ? "no template is rendered" : "no patch, prefix or generator takes effect";
        const outcome = fails
          ? "Some of them are not manifests, so every sync fails."
          : `They are applied as they are: ${unused}.`;
        yield {
          // Further down, a kustomization that only lists files may be there for another tool.
          severity: onTop || fails ? "error" : "warning",
          message: `This directory block makes ${owner.id.name} read the files in ${parentOf(file)} without running ${tool}. ${outcome}`,
          remedy: remedyFor(block, onTop),
          at: place,
          label: zero ? "counts here even with nothing set" : "makes this a plain directory",
          related: [{ at: { file, line: 1 }, label: `${tool} never sees this` }],
          subjects: [owner],
        };
      }
    }
  },
});

function remedyFor({ directory }: OverridingDirectory, onTop: boolean): string {
  const change = onTop
    ? "Remove the directory block."
    : `Add a kustomization to ${directory} that lists its subdirectories and remove the directory block, or give each an Application of its own.`;
  return (
    `${change} Run gitops-lint plan on that change first: what gets another name, or is no longer listed, is pruned.\n` +
    "If the plain files are what you want, leave the rest out with directory.exclude."
  );
}
