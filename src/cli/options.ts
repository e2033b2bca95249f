import { Option } from "commander";

// Named here, and held to `FORMATS` by a test, so that `--help` and `--version` load none of the product.
const REPORT_FORMATS = ["text", "compact", "json", "sarif", "github", "gitlab", "markdown"];

export function comparisonOptions(): Option[] {
  return [
    baseOption(),
    stagedOption(),
    new Option("--all", "also report the findings that the base already had"),
    allowDeleteOption(),
    new Option("--message-file [FILE]", "read Allow-Delete: lines from this commit message (default: git's own)"),
  ];
}

export function reportOptions(): Option[] {
  return [
    ...outputOptions(...REPORT_FORMATS),
    new Option("--fail-on <LEVEL>", "the least severity that exits 1")
      .choices(["error", "warning", "never"])
      .default("error"),
    repeatable("--rule <ID>", "run only this rule"),
    new Option("--plugins", "load and run the config's plugins"),
  ];
}

export function migrationOptions(): Option[] {
  return [
    baseOption(),
    repeatable("--rule <ID>", "write a layout without this rule's findings"),
    new Option("--branch <NAME>", "write the merges as the branches NAME/1, NAME/2 and so on"),
    allowDeleteOption(),
  ];
}

function allowDeleteOption(): Option {
  return repeatable("--allow-delete <PATTERN>", "acknowledge a deletion, as Kind/[namespace/]name[@cluster]");
}

export function fixOptions(): Option[] {
  return [
    new Option("--fix", "apply the safe fixes to the working tree").conflicts(["head", "staged", "diff"]),
    new Option("--diff", "print the safe fixes as a patch, and change nothing"),
  ];
}

export function inputOptions(): Option[] {
  return [...readingOptions(), fetchOption()];
}

export function fetchOption(): Option {
  return new Option("--fetch", "first download the charts and other sources that the run lacks");
}

export function readingOptions(): Option[] {
  return [
    rootOption(),
    new Option("--head <REV>", "read this revision instead of the working tree"),
    new Option("--config <FILE>", "use this config instead of .gitops-lint.yaml"),
    new Option("--config-from <REV>", "read the config as this revision has it; auto as for --base"),
    new Option("--helm", "render charts with the helm on PATH instead of the built-in renderer"),
    repeatable("--source <URL=DIR>", "read this remote source from a checkout"),
  ];
}

/** A fix is checked on all clusters, since they share its file. */
export function clusterOption(): Option {
  return new Option("--cluster <NAME>", "show only what concerns this cluster").conflicts(["fix", "diff"]);
}

export function diffOptions(): Option[] {
  return [
    baseOption(),
    stagedOption(),
    new Option("--owner <PATTERN>", "show only the matching owners, as Kind/[namespace/]name[@cluster]"),
    new Option("--unfold", "also show chart-version labels, checksums and the schemas of large CRDs"),
  ];
}

function stagedOption(): Option {
  return new Option("--staged", "check the index against HEAD");
}

export function baseOption(): Option {
  return new Option("--base <REV>", "compare with the merge base of REV and the head; auto asks GitHub or GitLab");
}

export function rootOption(): Option {
  return new Option("--root <DIR>", "the directory from which the manifests' paths resolve");
}

/** The first format is the default. */
export function outputOptions(...formats: string[]): Option[] {
  return [
    new Option("--format <FORMAT>", "the output's format").choices(formats).default(formats[0]),
    new Option("--output <FILE>", "write to this file instead of stdout"),
  ];
}

function repeatable(flags: string, summary: string): Option {
  return new Option(flags, `${summary}; repeatable`).argParser((value, earlier: string[] = []) => [...earlier, value]);
}
