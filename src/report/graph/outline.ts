import {
  type EngineName,
  type Graph,
  hidesObjects,
  isRelease,
  type ObjectId,
  type Owner,
  type Policy,
  type RootKind,
  type SourceDecision,
  type UnknownReason,
} from "../../model/index.js";
import { maskCredentials } from "../../secrets/index.js";
import { redactorOf } from "../../secrets/redact.js";
import { compareText, count } from "../../util/index.js";

/** What the formats show of a graph. Every text in it has been cleared of secrets. */
export interface GraphOutline {
  readonly files: number;
  readonly clusters: readonly { readonly name: string; readonly owners: number; readonly objects: number }[];
  readonly sources: readonly SourceDecision[];
  /** Parents first. */
  readonly owners: readonly OwnerOutline[];
}

export interface OwnerOutline {
  readonly id: ObjectId;
  readonly engine: EngineName;
  readonly isRelease: boolean;
  readonly cluster: string;
  readonly home: string;
  readonly root?: RootKind;
  readonly parent?: OwnerOutline;
  readonly children: OwnerOutline[];
  readonly file: string;
  readonly paths: readonly string[];
  readonly dependsOn: readonly ObjectId[];
  readonly prune: Policy["prune"];
  readonly suspended: boolean;
  readonly assumed: boolean;
  /** With `failed` and `missing`, the controller applies nothing either. */
  readonly state: "complete" | "partial" | "unknown" | "failed" | "missing";
  readonly failure?: string;
  readonly objects: number;
  readonly data: number;
  /** An unknown may stand for further objects. */
  readonly mayHoldMore: boolean;
  readonly unknowns: readonly { readonly reason: UnknownReason; readonly reference: string; readonly file: string }[];
}

export function outlineOf(graph: Graph): GraphOutline {
  const redact = redactorOf([graph]);
  const redactId = (id: ObjectId): ObjectId => ({ ...id, namespace: redact(id.namespace), name: redact(id.name) });
  const outlines = new Map<Owner, OwnerOutline>();
  for (const owner of graph.owners) {
    const { objects, policy, unknowns } = owner;
    const stop = owner.failure ?? owner.refusal;
    const outline: OwnerOutline = {
      id: redactId(owner.id),
      engine: owner.engine,
      isRelease: isRelease(owner),
      cluster: redact(owner.cluster.name),
      home: redact(owner.home.name),
      root: owner.root?.kind,
      parent: owner.parent && outlines.get(owner.parent),
      children: [],
      file: owner.resource.origin.place.file,
      paths: [...new Set(owner.sources.map(({ directory, path }) => redact(directory ?? path)))].filter(Boolean),
      dependsOn: owner.dependsOn.map(({ id }) => redactId(id)),
      prune: policy.prune,
      suspended: policy.suspended,
      assumed: owner.assumed,
      state: sightOf(owner),
      failure: stop && redact(stop.message),
      objects: objects.length,
      data: objects.filter((object) => graph.holdsData(object)).length,
      mayHoldMore: unknowns.some(hidesObjects),
      unknowns: unknowns.map(({ reason, reference, place }) => ({
        reason,
        reference: redact(reference),
        file: place.file,
      })),
    };
    outline.parent?.children.push(outline);
    outlines.set(owner, outline);
  }
  const clusters = [...graph.clusters.values()].map(({ name, owners, objects }) => ({
    name: redact(name),
    owners: owners.length,
    objects: objects.size,
  }));
  const sources = graph
    .sourceDecisions()
    .map((decision) => ({ ...decision, url: redact(maskCredentials(decision.url)) }))
    .sort((a, b) => compareText(a.url, b.url));
  return { files: graph.tree.files.length, clusters, sources, owners: [...outlines.values()] };
}

function sightOf({ sources, failure, unknowns, objects }: Owner): OwnerOutline["state"] {
  if (sources.some((source) => source.state === "missing")) return "missing";
  if (failure) return "failed";
  if (unknowns.length === 0) return "complete";
  return objects.length === 0 && unknowns.some(hidesObjects) ? "unknown" : "partial";
}

export function pruningText({ prune, suspended }: OwnerOutline): string {
  return suspended ? "suspended" : { automatic: "prunes", manual: "prunes by hand", never: "never prunes" }[prune];
}

/** What it holds, or why that is not known. */
export function contentText({ objects, state, mayHoldMore }: OwnerOutline): string {
  const known = objects > 0 ? `${mayHoldMore ? "at least " : ""}${count(objects, "object")}` : "empty";
  return { complete: known, partial: known, unknown: "not seen", failed: "build fails", missing: "path missing" }[
    state
  ];
}
