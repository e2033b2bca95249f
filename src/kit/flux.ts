export { type BootstrapEdit, bootstrapEdits, moveToPatch } from "../flux/bootstrap-edits.js";
export { type FluxDependency, fluxDependencies, fluxHealthChecks } from "../flux/dependencies.js";
export { type FluxVersion, fluxVersion, isFluxComponent } from "../flux/installation.js";
export { unappliedKustomizations } from "../flux/roots/by-hand.js";
export type { VariableProblem } from "../model/index.js";
