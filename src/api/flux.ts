export { type BootstrapEdit, bootstrapEdits, moveToPatch } from "../engines/flux/bootstrap-edits.js";
export { type FluxDependency, fluxDependencies, fluxHealthChecks } from "../engines/flux/dependencies.js";
export { fluxDetails, type VariableProblem } from "../engines/flux/details.js";
export { type FluxVersion, fluxVersion, isFluxComponent } from "../engines/flux/installation.js";
