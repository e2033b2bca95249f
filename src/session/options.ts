/** Which repository to read, and how. Each option is the flag of the same name. */
export interface GraphOptions {
  /** The root, or a part of the repository to show findings for. Default: the current directory. */
  readonly directory?: string;
  /** The directory from which the manifests' paths resolve. */
  readonly root?: string;
  /** A revision to read instead of the working tree. */
  readonly head?: string;
  /** Read the index instead of the working tree. */
  readonly staged?: boolean;
  /** A config file other than `.gitops-lint.yaml` in the root. */
  readonly config?: string;
  /** A revision to read the config from. */
  readonly configFrom?: string;
  /** Render local charts with the `helm` on `PATH`. */
  readonly helm?: boolean;
  /** Checkouts that stand for remote sources, each as `URL=DIR`. */
  readonly source?: readonly string[];
}

export interface LintOptions extends GraphOptions {
  /** First download the charts and other sources that the run lacks. */
  readonly fetch?: boolean;
  /** Compare with the merge base of this revision and the head. `auto` takes it from the CI environment. */
  readonly base?: string;
  /** Show only what concerns this cluster. */
  readonly cluster?: string;
  /** Keep the findings that the base already had. */
  readonly all?: boolean;
  /** Patterns of intended deletions. */
  readonly allowDelete?: readonly string[];
  /** A commit message to read `Allow-Delete:` lines from. `true` stands for the one that git is committing. */
  readonly messageFile?: string | true;
  /** Ids of the only rules to run. */
  readonly rules?: readonly string[];
  /** Load, and so execute, the config's plugins. */
  readonly plugins?: boolean;
}

/** The options of the library, and what a command adds to them. */
export interface RunOptions extends LintOptions {
  /** Compare even if no base is named: the working tree or the index with `HEAD`, a commit with its parent. */
  readonly alwaysCompare?: boolean;
  /** Told how far the downloads are, and an empty text when they are done. */
  readonly onProgress?: (status: string) => void;
}
