export interface ReportOptions {
  /** `plan` leads with the cause tree; `findings`, the default, with the source lines. Only `text` has both. */
  readonly view?: "findings" | "plan";
  /** Use terminal colours. */
  readonly color?: boolean;
  /** The terminal's width. Without it no sentence is wrapped, so that a log can be searched. */
  readonly width?: number;
  /** The root's path from the top of the repository, where GitHub and GitLab resolve paths. */
  readonly pathPrefix?: string;
  /** Of gitops-lint itself, for SARIF. */
  readonly version?: string;
}
