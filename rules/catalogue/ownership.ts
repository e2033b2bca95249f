import type { Rule } from "../../src/api/index.js";
import buildFailure from "../build-failure/rule.js";
import emptyPath from "../empty-path/rule.js";
import forceRecreatesData from "../force-recreates-data/rule.js";
import ineffectiveGuard from "../ineffective-guard/rule.js";
import missingPath from "../missing-path/rule.js";
import namespaceBundledWithWorkloads from "../namespace-bundled-with-workloads/rule.js";
import namespaceRenamed from "../namespace-renamed/rule.js";
import overlappingOwners from "../overlapping-owners/rule.js";
import silentlyDropped from "../silently-dropped/rule.js";
import unreferencedManifest from "../unreferenced-manifest/rule.js";

export const OWNERSHIP_RULES: readonly Rule[] = [
  namespaceBundledWithWorkloads,
  emptyPath,
  overlappingOwners,
  missingPath,
  buildFailure,
  silentlyDropped,
  namespaceRenamed,
  ineffectiveGuard,
  forceRecreatesData,
  unreferencedManifest,
];
