import {
  defineRule,
  type FluxVersion,
  fluxDetails,
  fluxVersion,
  groupBy,
  type Owner,
  type Report,
  type VariableProblem,
} from "../../src/api/index.js";

const OPT_OUT = "annotate the object with kustomize.toolkit.fluxcd.io/substitute: disabled";

export default defineRule({
  id: "flux-undefined-variable",
  severity: "warning",
  summary: "postBuild substitution meets a variable with no value, or one that Flux refuses.",
  *check({ graph }) {
    for (const owner of graph.owners) {
      const problems = fluxDetails(owner)?.variables ?? [];
      if (problems.length === 0) continue;
      const version = fluxVersion(graph, owner.home);
      const uses = groupBy(problems, ({ cause, name, place }) => [cause, name, place.file].join("\0"));
      for (const [problem] of uses.values()) {
        yield {
          ...wording(problem, owner, version),
          at: problem.place,
          name: `\${${problem.name}}`,
          subjects: [owner],
          key: `${problem.name} ${problem.place.file}`,
        };
      }
    }
  },
});

function wording(
  { cause, name, suggestion }: VariableProblem,
  owner: Owner,
  version: FluxVersion | undefined,
): Pick<Report, "message" | "remedy" | "label"> {
  if (cause === "name") {
    return {
      message: `${name} is not a valid variable name. Flux stops there, and ${owner.name} applies nothing, even if the variable is never used.`,
      remedy:
        "Use only letters, digits and underscores, with no digit first, or keep the key in an object that substituteFrom does not name.",
      label: "not a variable name",
    };
  }
  if (cause === "syntax") {
    return {
      message: `Flux cannot parse this expression as a variable. It stops there, and ${owner.name} applies nothing.`,
      remedy: `If it is meant for a script or a template, write $\${ in place of \${, or ${OPT_OUT}.`,
      label: "not a valid expression",
    };
  }
  const otherwise = `If it is not meant for Flux, write $\${${name}}, or ${OPT_OUT}.`;
  return {
    message: `\${${name}} has no value and no default in ${owner.name}. ${outcome(version)}`,
    remedy: `${suggestion ? `Did you mean ${suggestion}?` : "Define it under postBuild, or give it a default."} ${otherwise}`,
    label: "undefined",
  };
}

function outcome(version: FluxVersion | undefined): string {
  if (!version) return "Flux 2.9 stops there and applies nothing; earlier releases put an empty string in its place.";
  const { major, minor } = version;
  if (major > 2 || (major === 2 && minor >= 9)) return `Flux ${major}.${minor} stops there and applies nothing.`;
  return `Flux ${major}.${minor} puts an empty string in its place; from 2.9 it stops there and applies nothing.`;
}
