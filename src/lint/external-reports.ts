import { localPlace } from "../graph/places.js";
import { type Graph, isExternal, type Owner, type Report, type Rule, type Severity } from "../model/index.js";
import { externalFile } from "../tree/external-sources.js";

const MILDER: Readonly<Record<Severity, Severity>> = { error: "warning", warning: "info", info: "info" };

/** The report on a line that the author can edit. A place in another source becomes a related one, and is never fixed. */
export function inRepository(report: Report, rule: Rule, graph: Graph): Report {
  const fix = report.fix?.edits.some(({ at }) => isExternal(at.file)) ? undefined : report.fix;
  if (!isExternal(report.at.file)) return fix === report.fix ? report : { ...report, fix };
  const owners = report.subjects.flatMap((it): Owner[] =>
    typeof it === "string" ? [] : ["owner" in it ? it.owner : it],
  );
  const stopsBuild = owners.some(({ failure }) => failure?.place === report.at);
  // The author answers for a change and for a version that does not build, but not for the layout of a download.
  const isAuthors = rule.scope === "change" || stopsBuild || externalFile(graph.tree.memo, report.at.file)?.isCheckout;
  return {
    ...report,
    severity: isAuthors ? report.severity : MILDER[report.severity ?? rule.severity],
    at: localPlace(graph, report.at, owners[0]),
    remedy: `${report.remedy}\nThat file lies in another source: make the change there, or with a patch here.`,
    label: "brought in here",
    group: report.group ?? report.label,
    related: [{ at: report.at, label: report.label ?? "in this file" }, ...(report.related ?? [])],
    fix: undefined,
  };
}
