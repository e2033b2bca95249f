import { isList, isMapping, type Manifest, mappingAt, type Value } from "../model/index.js";
import { MASK, maskCredentials, namesCredential } from "./credentials.js";

/** A manifest fit to print: it keeps its shape and keys, and loses the values of Secrets and other credentials. */
export function maskManifest(manifest: Manifest): Manifest {
  return mappingAt(mask(manifest, false)) ?? {};
}

function mask(value: Value, secret: boolean): Value {
  if (isList(value)) return value.map((item) => mask(item, secret));
  if (!isMapping(value)) {
    if (secret && value !== null && value !== "") return MASK;
    return typeof value === "string" ? maskCredentials(value) : value;
  }
  const isSecret = (key: string, field: Value): boolean =>
    (value.kind === "Secret" && (key === "data" || key === "stringData")) ||
    (typeof field === "string" && namesCredential(key));
  return Object.fromEntries(
    Object.entries(value).map(([key, field = null]) => [key, mask(field, secret || isSecret(key, field))]),
  );
}
