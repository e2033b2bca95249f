import { idText } from "../../../src/model/index.js";
import { findingsOf, graphOf, lintFiles } from "../../support/repository.js";

const CIPHERTEXT = "ENC[AES256_GCM,data:dGVzdA==,iv:dGVzdA==,tag:dGVzdA==,type:str]";

export const ENCRYPTED = `token: ${CIPHERTEXT}\nsops:\n  mac: ${CIPHERTEXT}\n  version: 3.9.4\n`;

export const lines = (...text) => `${text.join("\n")}\n`;

/** A release on one line, with further fields in flow style. */
export const release = (name, more = "") => `  - { name: ${name}, namespace: apps, chart: c/${name}, ${more} }`;

export const releases = (...entries) => lines("releases:", ...entries);

/** Releases as `namespace/name@cluster`, with `?` after one that is assumed. */
export function releasesIn(files, settings = {}) {
  return graphOf(files, settings).owners.flatMap(({ objects, cluster }) =>
    objects.map(({ id, assumed }) => `${idText(id).replace("Release/", "")}@${cluster.name}${assumed ? "?" : ""}`),
  );
}

/** Unknowns as `reason reference file:line`. */
export function unknownsIn(files) {
  return graphOf(files).roots.flatMap(({ unknowns }) =>
    unknowns.map(({ reason, reference, place }) => `${reason} ${reference} ${place.file}:${place.line}`),
  );
}

export function findings(files, rule) {
  return findingsOf(lintFiles(files))
    .filter((finding) => finding.includes(` ${rule} `))
    .map((finding) => finding.replace(` ${rule}`, ""));
}
