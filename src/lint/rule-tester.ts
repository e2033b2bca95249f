import { deepStrictEqual } from "node:assert";
import { DEFAULT_SETTINGS, type Engine, type Finding, type Rule, type Severity, type Tree } from "../model/index.js";
import { directoryTree } from "../tree/directory.js";
import { memoryTree } from "../tree/memory.js";
import { Memo, type Value } from "../util/index.js";
import { analyse } from "./analyse.js";

/** A directory on disk, or paths with their text. */
export type TestRepository = string | Readonly<Record<string, string>>;

export interface RuleTest {
  readonly files: TestRepository;
  /** The revision before `files`, for a change rule. */
  readonly base?: TestRepository;
  /** The rule's `options`, as in the config. */
  readonly options?: Value;
  /** All that the rule must report, in order. Only the fields that are given are compared. */
  readonly findings: readonly ExpectedFinding[];
}

export interface ExpectedFinding {
  readonly file?: string;
  readonly line?: number;
  readonly severity?: Severity;
  /** Text that the message holds. */
  readonly message?: string;
}

/** Runs one rule on a small repository, and throws if its findings are not the expected ones. */
export function runRuleTest(engines: readonly Engine[], rule: Rule, test: RuleTest): readonly Finding[] {
  const memo = new Memo();
  const open = (repository: TestRepository): Tree =>
    typeof repository === "string" ? directoryTree(repository, memo) : memoryTree(repository, memo);
  const { findings } = analyse(
    { engines, rules: [rule] },
    {
      head: open(test.files),
      comparison: test.base === undefined ? undefined : { base: open(test.base), all: true },
      settings: DEFAULT_SETTINGS,
      ruleSettings: { [rule.id]: { options: test.options } },
    },
  );
  deepStrictEqual(
    findings.map((finding, index) => asExpected(finding, test.findings[index] ?? { file: "", line: 0, message: "\0" })),
    test.findings,
  );
  return findings;
}

/** The fields that are expected, so that a failure shows just the difference. */
function asExpected({ file, line, severity, message }: Finding, expected: ExpectedFinding): ExpectedFinding {
  const actual = {
    file,
    line,
    severity,
    message: expected.message && message.includes(expected.message) ? expected.message : message,
  };
  return Object.fromEntries(Object.entries(actual).filter(([field]) => field in expected));
}
