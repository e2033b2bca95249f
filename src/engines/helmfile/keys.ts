import type { Failure } from "../../model/index.js";
import { textOf } from "../../tree/text.js";
import { nearMiss } from "../../util/index.js";
import type { RunContext } from "./context.js";
import { isTemplate } from "./documents.js";
import { allAt, HIDDEN, itemsAt, type StateNode } from "./node.js";
import { findPins } from "./pins.js";

const words = (...lines: string[]): string[] => lines.join(" ").split(" ");

// The fields of the structs in helmfile's `pkg/state`, which it decodes strictly.
const STATE = words(
  "apiVersions bases chart commonLabels defaultInherit environments helmBinary helmDefaults helmfiles hooks kubeContext",
  "kubeVersion kustomizeBinary llm lockFilePath missingFileHandler missingFileHandlerConfig namespace releases",
  "repositories templates values",
);
const HELM_FLAGS = words(
  "atomic cascade cleanupOnFail createNamespace deleteTimeout deleteWait devel disableAutoDetectedKubeVersionForDiff",
  "disableOpenAPIValidation disableValidation enableDNS force forceConflicts helmStuckGrace historyMax",
  "insecureSkipTLSVerify keyring kubeContext plainHttp postRenderer postRendererArgs recreatePods reuseValues",
  "rollbackOnFailure serverSide skipDeps skipRefresh skipSchemaValidation suppressOutputLineRegex syncReleaseLabels",
  "takeOwnership timeout trackMode verify wait waitForJobs waitRetries",
);
const DEFAULTS = [...HELM_FLAGS, ...words("args diffArgs skipCRDs syncArgs templateArgs")];
const RELEASE = [
  ...HELM_FLAGS,
  ...words(
    "adopt apiVersions chart chartPath condition conditionTemplate dependencies description directory",
    "disableValidationOnInstall env forceGoGetter forceNamespace hooks inherit installed installedTemplate jsonPatches",
    "kubedogBurst kubedogQPS kubeVersion labels missingFileHandler missingFileHandlerConfig name namespace needs secrets",
    "set setString setTemplate skipKinds strategicMergePatches suppressDiff trackFailedLogs trackFailOnError trackKinds",
    "trackLogs trackResources trackTimeout transformers unitTests updateStrategy values valuesPathPrefix valuesTemplate",
    "verifyTemplate version waitTemplate",
  ),
];
const REPOSITORY = words(
  "caFile certFile keyFile keyring managed name oci passCredentials password plainHttp registryConfig skipTLSVerify url",
  "username verify",
);
const ENVIRONMENT = words(
  "defaults kubeContext mergeStrategy missingFileHandler missingFileHandlerConfig secrets values",
);

/** The first key that helmfile does not know, among the documents of a state. */
export function unknownKey(layers: readonly StateNode[], context: RunContext): Failure | undefined {
  const valuesOf = (field: string): StateNode[] =>
    allAt(layers, field).flatMap((map) => map.keys.flatMap((key) => map.at(key) ?? []));
  const structs: readonly [readonly StateNode[], readonly string[]][] = [
    [layers, STATE],
    [allAt(layers, "helmDefaults"), DEFAULTS],
    [[...itemsAt(layers, "releases"), ...valuesOf("templates")], RELEASE],
    [itemsAt(layers, "repositories"), REPOSITORY],
    [valuesOf("environments"), ENVIRONMENT],
  ];
  for (const [nodes, known] of structs) {
    for (const { keys, document, path } of nodes) {
      const key = keys.find((it) => !known.includes(it) && !it.includes(HIDDEN) && !document.doubts([...path, it]));
      if (key === undefined) continue;
      const meant = nearMiss(key, known);
      if (!meant && isBeforeVersion1(context)) continue;
      return {
        // A key that is no word may be a value that lost its way.
        message: `helmfile knows no key ${/^[a-zA-Z.-]{1,40}$/.test(key) ? key : "of that name"} there`,
        place: document.placeOf([...path, key]),
        remedy: meant ? `Did you mean ${meant}?` : "Remove it, or move it to where helmfile reads it.",
      };
    }
  }
  return undefined;
}

/** Older releases knew keys that are gone, such as Tiller's, and rendered a state file that is not named as a template. */
function isBeforeVersion1({ tree, diagnostics }: RunContext): boolean {
  const isOldTemplate = (file: string): boolean =>
    !file.endsWith(".gotmpl") && isTemplate(tree, { file, text: textOf(tree, file), line: 1 });
  return [...diagnostics.states].some(isOldTemplate) || findPins(tree).some(({ version }) => /^v?0\./.test(version));
}
