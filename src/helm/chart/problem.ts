import type { KeyPath } from "../../util/index.js";

/** A line of a chart's file. */
export interface ChartPlace {
  /** As Helm names it: `app/charts/common/templates/_names.tpl`. */
  readonly name: string;
  /** Its path in the chart's tree, or that of the archive which holds it. For a supplied dependency, `Chart.yaml`. */
  readonly file: string;
  /** A line of `file`. */
  readonly line: number;
}

/** Ends a render: as `failed` where Helm refuses the chart, and as `unknown` where we cannot tell what it gives. */
export class ChartProblem extends Error {
  constructor(
    readonly state: "failed" | "unknown",
    message: string,
    readonly place: ChartPlace,
    /** The value that is at fault, if one is. */
    readonly value?: KeyPath,
  ) {
    super(message);
  }
}
