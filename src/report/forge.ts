import type { Finding } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { remember } from "../util/index.js";
import type { ReportOptions } from "./options.js";

/** A path as GitHub and GitLab resolve it. */
export function repositoryPath(file: string, { pathPrefix = "." }: ReportOptions): string {
  return joinPath(pathPrefix, file);
}

/** Both forges show only one of the findings that share a fingerprint, so a repeat gets a number. */
export function distinctFingerprints(): (finding: Finding) => string {
  const seen = new Map<string, Finding[]>();
  return (finding) => {
    const nth = remember(seen, finding.fingerprint, (): Finding[] => []).push(finding);
    return nth === 1 ? finding.fingerprint : `${finding.fingerprint}-${nth}`;
  };
}
