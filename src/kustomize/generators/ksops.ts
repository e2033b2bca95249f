import { annotationOf } from "../../kubernetes/manifest.js";
import type { Place, Placed } from "../../model/index.js";
import { mappingAt, withValue } from "../../util/index.js";
import { addUnknown, type BuildContext, pathOf, readFile } from "../context.js";
import { fail } from "../failure.js";
import { readResources } from "../files/documents.js";
import { anything, type Decoded, LENIENT, list, struct, text } from "../kustomization/decode.js";
import { entries } from "../kustomization/fields.js";
import { describe } from "../resources/id.js";
import { type BuildResource, changed, newResource } from "../resources/resource.js";
import { absorb } from "./absorb.js";
import { envPairs, fileSource } from "./data.js";

const secretFrom = struct({ metadata: anything, type: text, files: entries, binaryFiles: entries, envs: entries });
const ksops = struct({ files: entries, secretFrom: list(secretFrom) });

const BEHAVIOR = "kustomize.config.k8s.io/behavior";
const NEEDS_HASH = "kustomize.config.k8s.io/needs-hash";

/** Stands for the content of a file that is encrypted whole. */
const SEALED = "ENC[AES256_GCM,data:,iv:,tag:,type:str]";

/** Renders what a KSOPS generator names, with its values still encrypted. */
export function generateKsops(context: BuildContext, plugin: BuildResource, entry: Place): void {
  const { resource, manifest } = plugin;
  const config = ksops(manifest, resource.origin.place, LENIENT);
  const named = [
    ...config.files,
    ...config.secretFrom.flatMap((secret) => [...secret.envs, ...filesOf(secret).map(({ path }) => path)]),
  ].map(({ value, place }) => ({ found: context.loader.find(pathOf(context.directory, value)), place }));
  const missing = named
    .filter(({ found }) => found.kind === "missing")
    .map(({ found, place }) => ({ file: found.origin, place }));
  const exec = annotationOf(manifest, "config.kubernetes.io/function") !== undefined;
  context.state.ksops.push({ resource, entry, exec, missing });
  if (!context.mode.ksops) {
    const files = named.filter(({ found }) => found.kind === "file");
    for (const { found, place } of files) context.state.inputs.push({ file: found.origin, role: "ksops", place });
    const paths = [resource.origin.place.file, ...files.map(({ found }) => found.origin)];
    addUnknown(context, { reason: "plugin", reference: describe(plugin.id), place: entry, paths });
    return;
  }
  if (missing[0]) fail(`${missing[0].file} does not exist`, missing[0].place, { cause: "ksops" });
  // The plugin opens files itself, so no load restriction holds.
  const free = { ...context, mode: { ...context.mode, rootOnly: false } };
  const items = [
    ...config.files.flatMap((file) => manifestsIn(free, file)),
    ...config.secretFrom.map((secret) => secretOf(free, secret)),
  ];
  for (const item of items) {
    const origin = { ...item.resource.origin, via: resource.origin.via, generator: "ksops" as const };
    add(context, { ...item, resource: { ...item.resource, origin } });
  }
}

function filesOf({ files, binaryFiles }: Decoded<typeof secretFrom>): ReturnType<typeof fileSource>[] {
  return [...files, ...binaryFiles].map(fileSource);
}

function manifestsIn(context: BuildContext, entry: Placed<string>): readonly BuildResource[] {
  const file = readFile(context, entry, "ksops");
  if (!file) return [];
  const hidden =
    /^(?:kind: +ENC\[|\s*"?data"?: +"?ENC\[)/m.test(file.text) && !/^\s*"?kind"?: +"?(?!ENC\[)\w/m.test(file.text);
  const items = hidden ? [] : readResources(context.loader.tree, file).items;
  const readable = items.filter(({ id }) => !`${id.name}${id.namespace}`.includes("ENC["));
  if (hidden || readable.length < items.length) {
    const hint = "Its kind or name is encrypted too. An encrypted_regex of ^(data|stringData)$ leaves them readable.";
    addUnknown(context, {
      reason: "encrypted",
      reference: file.place.file,
      place: entry.place,
      hint,
      paths: [file.place.file],
    });
  }
  return readable;
}

function secretOf(context: BuildContext, secret: Decoded<typeof secretFrom>): BuildResource {
  const files = filesOf(secret);
  for (const { path } of files) readFile(context, path, "ksops");
  const variables = secret.envs
    .flatMap((env) => envPairs(context, env, "ksops"))
    .filter(({ key }) => !key.startsWith("sops_"));
  const stringData = Object.fromEntries([...files, ...variables].map(({ key }) => [key, SEALED]));
  const metadata = mappingAt(secret.metadata) ?? {};
  const manifest = {
    apiVersion: "v1",
    kind: "Secret",
    metadata,
    ...(secret.type && { type: secret.type }),
    stringData,
  };
  return newResource({ manifest, origin: { place: secret.place } });
}

function add(context: BuildContext, item: BuildResource): void {
  const behavior = annotationOf(item.manifest, BEHAVIOR) ?? "";
  // The real hash is of the plaintext. That of the ciphertext stands in for it: it changes when the other does.
  const hashed = /^(?:t|true|1)$/i.test(annotationOf(item.manifest, NEEDS_HASH) ?? "");
  const manifest = [BEHAVIOR, NEEDS_HASH]
    .filter((key) => annotationOf(item.manifest, key) !== undefined)
    .reduce((rest, key) => withValue(rest, ["metadata", "annotations", key], undefined), item.manifest);
  absorb(context, { ...changed(item, manifest, item.resource.origin.place, []), hashed }, behavior);
}
