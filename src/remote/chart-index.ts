import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { compareText, listAt, mappingAt, stringAt, type Value } from "../util/index.js";
import { FetchError } from "./failure.js";

export interface ChartVersion {
  readonly version: string;
  readonly url: string;
  readonly digest?: string;
}

/** The versions of one chart in a repository's `index.yaml`, the most recently created first. */
export function chartVersions(index: Buffer, name: string): ChartVersion[] {
  const entries = entriesIn(excerpt(index, name)) ?? entriesIn(index.toString());
  if (!entries) throw new FetchError("its index.yaml is not the index of a chart repository");
  const created = (entry: Value): string => stringAt(entry, "created") ?? "";
  return listAt(entries, name)
    .toSorted((a, b) => compareText(created(b), created(a)))
    .flatMap((entry) => {
      const [version, url] = [stringAt(entry, "version"), stringAt(entry, "urls", 0)];
      const [hex] = /(?<=^|^sha256:)[0-9a-f]{64}$/.exec(stringAt(entry, "digest")?.toLowerCase() ?? "") ?? [];
      return version && url ? { version, url, digest: hex && `sha256:${hex}` } : [];
    });
}

/** Parsing an index of 30 MB takes seconds, so the one chart's lines are cut out where it is laid out as Helm writes it. */
function excerpt(index: Buffer, name: string): string {
  const heading = `\n  ${name}:\n`;
  const start = index.indexOf(heading, index.indexOf("\nentries:\n") + 1);
  if (start < 0) return "";
  const text = index.toString("latin1", start + heading.length);
  const length = /^(?: {2})?[^\s#-]/m.exec(text)?.index ?? text.length;
  return `entries:${index.toString("utf8", start, start + heading.length + length)}`;
}

function entriesIn(text: string): Value | undefined {
  try {
    return mappingAt(load(text, { schema: FAILSAFE_SCHEMA, json: true }) as Value, "entries");
  } catch {
    return undefined;
  }
}
