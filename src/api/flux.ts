export { type BootstrapEdit, bootstrapEdits, moveToPatch } from "../engines/flux/bootstrap-edits.js";
export { specProblems } from "../engines/flux/crd/validate.js";
export { type FluxDependency, fluxDependencies, fluxHealthChecks } from "../engines/flux/dependencies.js";
export { fluxDetails, type VariableProblem } from "../engines/flux/details.js";
export { isOwnLabel } from "../engines/flux/dry-run.js";
export { type FluxVersion, fluxVersion, isFluxComponent } from "../engines/flux/installation.js";
export { absenceOf, isRootedHere } from "../engines/flux/missing-sources.js";
export { type RequiredObject, requiredObjects, SOURCE_FIELDS } from "../engines/flux/references.js";
