import { asString, type GoValue, Struct } from "../../gotemplate/engine.js";
import { isBuiltInApi, servedApis } from "../../kubernetes/apis.js";
import type { RenderRequest } from "./request.js";

/** The Helm release that the renderer is compared with. */
const HELM_VERSION = "v4.2.0";

/** The versions that `helm template` reports for each group, whatever a cluster serves. */
const COMPILED_IN: Readonly<Record<string, string>> = {
  "admissionregistration.k8s.io": "v1 v1alpha1 v1beta1",
  "apiextensions.k8s.io": "v1 v1beta1",
  apps: "v1 v1beta1 v1beta2",
  "authentication.k8s.io": "v1 v1alpha1 v1beta1",
  "authorization.k8s.io": "v1 v1beta1",
  autoscaling: "v1 v2",
  batch: "v1 v1beta1",
  "certificates.k8s.io": "v1 v1alpha1 v1beta1",
  "coordination.k8s.io": "v1 v1alpha2 v1beta1",
  "discovery.k8s.io": "v1 v1beta1",
  "events.k8s.io": "v1 v1beta1",
  extensions: "v1beta1",
  "flowcontrol.apiserver.k8s.io": "v1 v1beta1 v1beta2 v1beta3",
  "internal.apiserver.k8s.io": "v1alpha1",
  "networking.k8s.io": "v1 v1beta1",
  "node.k8s.io": "v1 v1alpha1 v1beta1",
  policy: "v1 v1beta1",
  "rbac.authorization.k8s.io": "v1 v1alpha1 v1beta1",
  "resource.k8s.io": "v1 v1alpha3 v1beta1 v1beta2",
  "scheduling.k8s.io": "v1 v1alpha2 v1beta1",
  "storage.k8s.io": "v1 v1alpha1 v1beta1",
  "storagemigration.k8s.io": "v1beta1",
};

/** The version with all three numbers, as a cluster reports it. `plain` lacks a vendor's suffix. */
export function kubeVersionOf(given: string): { major: string; minor: string; plain: string; full: string } {
  const [, major = "1", minor = "0", patch = "0", suffix = ""] = /^v?(\d+)\.(\d+)(?:\.(\d+))?(.*)/.exec(given) ?? [];
  const plain = `v${major}.${minor}.${patch}`;
  return { major, minor, plain, full: plain + suffix };
}

/** `.Capabilities`. `unknownApis` gains what a template asks for in vain, if an add-on could serve it. */
export function capabilitiesObject({ capabilities, hasCluster }: RenderRequest, unknownApis: Set<string>): Struct {
  const { major, minor, plain, full } = kubeVersionOf(capabilities.kubeVersion);
  const compiledIn = Object.entries(COMPILED_IN).flatMap(([group, all]) =>
    all.split(" ").map((version) => `${group}/${version}`),
  );
  const apis = new Set([
    ...(hasCluster ? [] : ["v1", ...compiledIn]),
    ...(capabilities.isExact ? [] : servedApis(Number(minor))),
    ...capabilities.apiVersions,
  ]);
  const Has = (given: GoValue): boolean => {
    const api = asString(given);
    if (!apis.has(api) && !isBuiltInApi(api) && !capabilities.isExact) unknownApis.add(api);
    return apis.has(api);
  };
  const build = { Version: HELM_VERSION, GitCommit: "", GitTreeState: "clean", GoVersion: "go1.26" };
  return Struct.of(
    {
      KubeVersion: Struct.of({ Version: full, GitVersion: full, Major: major, Minor: minor, String: plain }, plain),
      APIVersions: Object.assign([...apis], { methods: { Has } }),
      // Charts tell Helm's version by the start of this text.
      HelmVersion: Struct.of(build, `{${Object.values(build).join(" ")} }`),
    },
    `{${plain} [${[...apis].join(" ")}] {${Object.values(build).join(" ")} }}`,
  );
}
