import { existsSync } from "node:fs";
import { Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { nearMiss } from "../model/words.js";
import type { Outcome, OutputFlags } from "./command.js";
import { EXAMPLES } from "./examples.js";

// Named here, and held to `FORMATS` by a test, so that `--help` and `--version` load none of the product.
const REPORT_FORMATS = ["text", "compact", "json", "sarif", "github", "gitlab", "markdown"];
const DIRECTORY = "the root, or the part of a repository to report on (default: .)";

export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command("gitops-lint")
    .description(`${manifest.description}.`)
    .usage("[command] [options] [DIR]")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print help; after a command, its options")
    .helpCommand("help [COMMAND]", "print a command's options")
    .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage().replace(/\[options\] ?/, "")}` })
    .configureOutput({
      outputError: (text, write) => write(text.replace(/^error:/, "gitops-lint:").replace("\n(", " (")),
    })
    .addHelpText("after", EXAMPLES.program)
    .exitOverride();
  declareCommands(program);

  const [first = ""] = args;
  const names = program.commands.map((command) => command.name());
  const meant = !/^-|[./]/.test(first) && !names.includes(first) && !existsSync(first) && nearMiss(first, names);
  if (meant && first !== "help") program.error(`error: ${first} is no command or directory: did you mean ${meant}?`);
  await program.parseAsync(args, { from: "user" });
}

function declareCommands(program: Command): void {
  const declare = (name: keyof typeof EXAMPLES, summary: string, options: readonly Option[] = []): Command => {
    const command = program.command(name, { isDefault: name === "check" }).description(summary);
    for (const option of options) command.addOption(option);
    return command.addHelpText("after", EXAMPLES[name]);
  };

  declare("check", "run the rules (the default command)", [...comparing(), ...judging(), ...fixing(), ...reading()])
    .argument("[DIR]", DIRECTORY)
    .action(running(() => import("./commands/check.js")));
  declare("plan", "show what a change will delete, replace, move or orphan", [
    ...comparing(),
    ...judging(),
    ...reading(),
  ])
    .argument("[DIR]", DIRECTORY)
    .action(running(() => import("./commands/plan.js")));
  declare("impact", "show what removing a file, a directory or an object would delete", [...judging(), ...reading()])
    .argument("<TARGET>", "a path, or Kind/[namespace/]name[@cluster]")
    .argument("[DIR]", "the root, or a directory in the repository (default: .)")
    .action(running(() => import("./commands/impact.js")));
  declare("graph", "show the clusters, owners and dependencies", [...printing("tree", "mermaid", "json"), ...reading()])
    .argument("[DIR]", DIRECTORY)
    .action(running(() => import("./commands/graph.js")));
  declare("render", "print what Kustomize, or an owner, would apply", [
    new Option("--owner <PATTERN>", "render the matching owners, as Kind/[namespace/]name[@cluster] or *"),
    new Option("--show-secrets", "print Secret values instead of masking them"),
    ...printing("yaml", "json"),
    ...reading(),
  ])
    .argument("[DIR...]", "the directories to build; with --owner, the root (default: .)")
    .action(running(() => import("./commands/render.js")));
  declare("explain", "print a rule's page")
    .argument("<RULE>", "the rule's id")
    .action(running(() => import("./commands/explain.js")));
  declare("rules", "list the rules", printing("text", "json")).action(running(() => import("./commands/rules.js")));
  declare("init", "describe the repository and write a starting config; overwrites nothing", [
    rootOption(),
    new Option("--hook", "also write a pre-commit config"),
    new Option("--workflow", "also write a GitHub workflow"),
    new Option("--action <REF>", "where that workflow finds the Action, as OWNER/REPO@REF").implies({ workflow: true }),
  ])
    .argument("[DIR]", "the root, or a directory in the repository (default: .)")
    .action(running(() => import("./commands/init.js")));
}

/** An action that loads its command's code, calls its `run` with the arguments and then the flags, and prints. */
function running(load: () => Promise<{ run(...args: never[]): Outcome | Promise<Outcome> }>) {
  return async function (this: Command): Promise<void> {
    const [{ run }, { deliver }, { withProgress }] = await Promise.all([
      load(),
      import("./output.js"),
      import("./progress.js"),
    ]);
    const flags = this.opts<OutputFlags>();
    const outcome = await withProgress(`gitops-lint ${this.name()}`, () =>
      run(...([...this.processedArgs, flags] as never[])),
    );
    deliver(outcome, flags);
  };
}

function comparing(): Option[] {
  return [
    new Option("--base <REV>", "compare with the merge base of REV and the head; auto asks GitHub or GitLab"),
    new Option("--staged", "check the index against HEAD"),
    new Option("--all", "also report the findings that the base already had"),
    repeatable("--allow-delete <PATTERN>", "acknowledge a deletion, as Kind/[namespace/]name[@cluster]"),
    new Option("--message-file <FILE>", "read Allow-Delete: lines from this commit message"),
  ];
}

function judging(): Option[] {
  return [
    ...printing(...REPORT_FORMATS),
    new Option("--fail-on <LEVEL>", "the least severity that exits 1")
      .choices(["error", "warning", "never"])
      .default("error"),
    repeatable("--rule <ID>", "run only this rule"),
    new Option("--plugins", "load and run the config's plugins"),
  ];
}

function fixing(): Option[] {
  return [
    new Option("--fix", "apply the safe fixes to the working tree").conflicts(["head", "staged", "diff"]),
    new Option("--diff", "print the safe fixes as a patch, and change nothing"),
  ];
}

function reading(): Option[] {
  return [
    rootOption(),
    new Option("--head <REV>", "read this revision instead of the working tree"),
    new Option("--config <FILE>", "use this config instead of .gitops-lint.yaml"),
    new Option("--config-from <REV>", "read the config as this revision has it; auto as for --base"),
    new Option("--helm", "render local charts with the helm on PATH"),
  ];
}

function rootOption(): Option {
  return new Option("--root <DIR>", "the directory from which the manifests' paths resolve");
}

/** The first format is the default. */
function printing(...formats: string[]): Option[] {
  return [
    new Option("--format <FORMAT>", "the output's format").choices(formats).default(formats[0]),
    new Option("--output <FILE>", "write to this file instead of stdout"),
  ];
}

function repeatable(flags: string, summary: string): Option {
  return new Option(flags, `${summary}; repeatable`).argParser((value, earlier: string[] = []) => [...earlier, value]);
}
