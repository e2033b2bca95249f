import type { Rule } from "../../src/api/index.js";
import chartNotReleased from "../change-chart-not-released/rule.js";
import deletesController from "../change-deletes-controller/rule.js";
import deletesCrd from "../change-deletes-crd/rule.js";
import deletesData from "../change-deletes-data/rule.js";
import deletesNamespace from "../change-deletes-namespace/rule.js";
import deletesProtected from "../change-deletes-protected/rule.js";
import deletesUnknown from "../change-deletes-unknown/rule.js";
import deletesUsedObject from "../change-deletes-used-object/rule.js";
import deletesWorkloads from "../change-deletes-workloads/rule.js";
import dropsSopsKey from "../change-drops-sops-key/rule.js";
import guardTooLate from "../change-guard-too-late/rule.js";
import immutableField from "../change-immutable-field/rule.js";
import orphansObjects from "../change-orphans-objects/rule.js";
import recreatesWorkloads from "../change-recreates-workloads/rule.js";
import replacesRelease from "../change-replaces-release/rule.js";
import unchecked from "../change-unchecked/rule.js";
import valueIgnored from "../change-value-ignored/rule.js";

/** One cause is reported by the first of these that fits. */
export const CHANGE_RULES: readonly Rule[] = [
  deletesController,
  guardTooLate,
  deletesNamespace,
  deletesCrd,
  deletesData,
  replacesRelease,
  recreatesWorkloads,
  deletesProtected,
  deletesWorkloads,
  immutableField,
  deletesUnknown,
  unchecked,
  chartNotReleased,
  deletesUsedObject,
  valueIgnored,
  dropsSopsKey,
  orphansObjects,
];
