import * as z from "zod/mini";
import { SEVERITIES } from "../model/index.js";
import { joinPath, leavesRoot } from "../tree/paths.js";
import { listed, nearMiss } from "../util/index.js";

export type ConfigFile = z.infer<ReturnType<typeof configSchema>>;

/** The shape of `.gitops-lint.yaml`. Each message completes a sentence that starts with the field's name. */
export function configSchema() {
  const text = z.string({ error: ({ input }) => (isScalar(input) ? "must be text: put it in quotes" : undefined) });
  const filled = text.check(z.minLength(1, "must not be empty"));
  const path = filled.check(
    z.refine((given) => !given.startsWith("/") && !leavesRoot(joinPath(given)), "must be a path inside the root"),
  );
  const version = text.check(z.regex(/^v?\d+\.\d+(\.\d+)?$/, 'must be a version such as "2.9"'));
  const severity = oneOf([...SEVERITIES, "off"]);

  const rule = z.union([severity, fields({ severity: z.optional(severity), options: z.optional(z.unknown()) })]);
  const ignore = fields({
    paths: described("Globs, from the root.", z.array(filled).check(z.minLength(1, "must not be empty"))),
    rules: optional("Rule ids. Default: every rule.", z.array(filled)),
    reason: optional("Why these findings do not matter.", text),
  });
  const source = fields({
    url: described("As the manifests write it.", filled),
    path: optional("The directory of this repository that is the source's top. Default: the root.", path),
    external: optional("The source is not this repository.", z.boolean()),
  }).check(z.refine(({ path, external }) => !(external && path), "cannot have both path and external: true"));
  const texts = z.record(z.string(), text);
  const mapping = z.record(z.string(), z.unknown());
  const names = z.array(filled).check(z.minLength(1, "must not be empty"));
  const root = fields({
    name: optional("Names the root in reports. Needed unless there is a manifest.", filled),
    cluster: optional("The cluster where it lives, which several roots may share. Default: its name.", filled),
    manifest: optional("A whole Application, ApplicationSet or Kustomization, in place of the keys below.", mapping),
    engine: optional("What applies it.", oneOf(["flux", "argocd", "helmfile"])),
    path: optional("What it builds, from the root.", path),
    prune: optional("Whether it deletes what leaves git. Default: true.", z.boolean()),
    variables: optional("Values for Flux's substitution, or Helmfile's environment variables.", texts),
    namespace: optional("For Argo CD: the destination's namespace.", filled),
    valueFiles: optional("For a chart under Argo CD: values files, from the chart's directory.", z.array(filled)),
    values: optional("For a chart under Argo CD: values that go over those files.", mapping),
    environments: optional("For Helmfile: the environments that are deployed.", names),
  });
  const api = text.check(z.regex(/^[a-z0-9.-]+\/v\w+(\/[A-Z]\w*)?$/, "must be group/version or group/version/Kind"));
  const cluster = fields({
    name: described("As reports and Argo CD name it.", filled),
    labels: optional("The labels of its Secret in Argo CD, for clusters generators.", texts),
    annotations: optional("The annotations of that Secret.", texts),
    server: optional("Its URL in Argo CD.", filled),
    managedBy: optional("The cluster whose Argo CD has it registered. Default: every Argo CD.", filled),
    kubernetes: optional("The version that charts see there.", version),
    apis: optional("APIs that it serves though no CRD here shows them.", z.array(api)),
    variables: optional("What Flux's substituteFrom gets from objects that cannot be read.", texts),
  });
  const commands = z.record(z.string(), oneOf(["kustomize build"]));
  const argocd = fields({ plugins: optional("What each plugin runs, by its name. * stands for all.", commands) });
  const helmfile = fields({ environments: optional("The environments that are deployed. Default: all.", names) });
  const dataKind = text.check(z.regex(/^[a-z0-9.-]*\/[A-Za-z0-9]+$/, "must be group/Kind, as in example.com/Database"));
  const pattern = text.check(z.regex(/^[\w*]+\/\S+$/, "must be Kind/name or Kind/namespace/name, with * for any part"));
  const host = text.check(
    z.regex(
      /^(\*|(\*\.)?[\w.-]+(:\d+)?|\[[\da-f:]+\](:\d+)?)$/i,
      "must be a host such as charts.example.com, with no scheme or path",
    ),
  );
  const url = text.check(z.regex(/^(https?|oci|ssh):\/\/[^/]/, "must start with https://, http://, oci:// or ssh://"));
  const fetch = fields({
    allow: optional("Hosts that a change may fetch from, beyond those that its base names.", z.array(host)),
    mirrors: optional("For the start of a URL, what to put in its place.", z.record(z.string(), url)),
  });

  return fields({
    $schema: z.optional(text),
    rules: optional("A severity or off for a rule, by its id.", z.record(z.string(), rule)),
    ignore: optional("Findings to hide. Their files stay in the graph.", z.array(ignore)),
    sources: optional("Which source URLs are this repository.", z.array(source)),
    roots: optional("Roots that are declared outside the repository.", z.array(root)),
    clusters: optional("What the repository does not say of its clusters.", z.array(cluster)),
    argocd: optional("What the repository does not say of Argo CD.", argocd),
    helmfile: optional("What the repository does not say of Helmfile.", helmfile),
    dataKinds: optional("More kinds whose deletion loses data.", z.array(dataKind)),
    protect: optional(
      "Objects whose deletion is an error until an Allow-Delete line names them exactly.",
      z.array(pattern),
    ),
    versions: optional(
      "The versions of the controllers and of Kubernetes. Default: read from the repository, else the newest known.",
      fields({ flux: z.optional(version), argocd: z.optional(version), kubernetes: z.optional(version) }),
    ),
    fetch: optional("What --fetch contacts. With a base, it is read from the base.", fetch),
    plugins: optional("Modules with more rules, from this file. They load only under --plugins.", z.array(filled)),
  });
}

function suggestion(word: string, choices: readonly string[]): string {
  const near = nearMiss(word, choices) ?? choices.find((choice) => word.length > 2 && choice.startsWith(word));
  return near ? `did you mean ${near}?` : `use one of ${listed(choices, choices.length).replace(" and ", " or ")}`;
}

function fields<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const keys = Object.keys(shape).filter((key) => key !== "$schema");
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? `is not a known key: ${suggestion(issue.keys[0] ?? "", keys)}` : undefined,
  });
}

function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  return z.enum(choices, {
    error: ({ input }) => `has no valid value: ${suggestion(typeof input === "string" ? input : "", choices)}`,
  });
}

function described<Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema {
  return schema.check(z.describe(description));
}

/** A key whose entries are all commented out is null, and means the same as no key. */
function optional<Schema extends z.ZodMiniType>(description: string, schema: Schema) {
  return described(description, z.nullish(schema));
}

function isScalar(input: unknown): boolean {
  return typeof input === "number" || typeof input === "boolean";
}
