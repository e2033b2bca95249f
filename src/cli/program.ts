import { existsSync } from "node:fs";
import { Argument, Command, CommanderError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { logText, printable } from "../report/escape.js";
import { nearMiss } from "../util/words.js";
import { commandAction } from "./action.js";
import { EXAMPLES } from "./examples.js";
import {
  baseOption,
  clusterOption,
  comparisonOptions,
  diffOptions,
  fetchOption,
  fixOptions,
  inputOptions,
  migrationOptions,
  outputOptions,
  readingOptions,
  reportOptions,
  rootOption,
} from "./options.js";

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
      outputError: (text, write) =>
        write(
          logText([
            printable(
              text
                .trimEnd()
                .replace(/^error:/, "gitops-lint:")
                .replace("\n(", " ("),
            ),
          ]),
        ),
    })
    .addHelpText("after", EXAMPLES.program)
    .enablePositionalOptions()
    .exitOverride();
  declareCommands(program);

  const [first = ""] = args;
  const names = [...program.commands.map((command) => command.name()), "help"];
  // Commander's own default command would obey a `--help` or `--version` that is the value of `--base`.
  const isCheck = ![...names, "-h", "--help", "-V", "--version"].includes(first);
  try {
    if (isCheck) refuseStrayCommand(program, args, names);
    await program.parseAsync(isCheck ? ["check", ...args] : args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}

/** A command that is misspelt, or comes after an option, would be taken for a directory to check. */
function refuseStrayCommand(program: Command, args: readonly string[], names: readonly string[]): void {
  const options = [...comparisonOptions(), clusterOption(), ...reportOptions(), ...inputOptions()];
  const isValue = (index: number): boolean =>
    options.some(({ long, required, optional }) => (required || optional) && long === args[index - 1]);
  const word = args.find((arg, index) => !arg.startsWith("-") && !isValue(index));
  if (word === undefined || !/^\w+$/.test(word) || existsSync(word)) return;
  if (names.includes(word)) program.error(`error: ${word} is a command: put it before the options.`);
  const meant = nearMiss(word, names);
  if (meant) program.error(`error: ${word} is no command or directory: did you mean ${meant}?`);
}

function declareCommands(program: Command): void {
  const declare = (name: keyof typeof EXAMPLES, summary: string, options: readonly Option[] = []): Command => {
    const command = program.command(name).description(summary);
    for (const option of options) command.addOption(option);
    return command.addHelpText("after", EXAMPLES[name]);
  };

  declare("check", "run the rules (the default command)", [
    ...comparisonOptions(),
    clusterOption(),
    ...reportOptions(),
    ...fixOptions(),
    ...inputOptions(),
  ])
    .argument("[DIR]", DIRECTORY)
    .action(commandAction(() => import("./commands/check.js"), { listsRepository: true }));
  declare("plan", "show what a change will delete, replace, move or orphan", [
    ...comparisonOptions(),
    clusterOption(),
    ...reportOptions(),
    ...inputOptions(),
  ])
    .argument("[DIR]", DIRECTORY)
    .action(commandAction(() => import("./commands/plan.js"), { listsRepository: true }));
  declare("diff", "show how a change alters the rendered objects, those of charts included", [
    ...diffOptions(),
    clusterOption(),
    ...outputOptions("text", "markdown", "json"),
    ...inputOptions(),
  ])
    .argument("[DIR]", "the root, or a directory in the repository (default: .)")
    .action(commandAction(() => import("./commands/diff.js"), { listsRepository: true }));
  declare("impact", "show what removing a file, a directory or an object would delete", [
    ...reportOptions(),
    ...inputOptions(),
  ])
    .argument("<TARGET>", "a path, or Kind/[namespace/]name[@cluster]")
    .argument("[DIR]", "the root, or a directory in the repository (default: .)")
    .action(commandAction(() => import("./commands/impact.js"), { listsRepository: true }));
  declare("migrate", "split a change, or the way out of a finding, into merges that lose nothing", [
    ...migrationOptions(),
    ...outputOptions("text", "json"),
    ...inputOptions(),
  ])
    .argument("[DIR]", "the root, or the part of a repository whose findings to mend (default: .)")
    .action(commandAction(() => import("./commands/migrate.js"), { listsRepository: true }));
  declare("graph", "show the clusters, owners and dependencies", [
    clusterOption(),
    ...outputOptions("tree", "mermaid", "json"),
    ...inputOptions(),
  ])
    .argument("[DIR]", DIRECTORY)
    .action(commandAction(() => import("./commands/graph.js"), { listsRepository: true }));
  declare("render", "print what Kustomize, or an owner, would apply", [
    new Option("--owner <PATTERN>", "render the matching owners, as Kind/[namespace/]name[@cluster] or *"),
    new Option("--show-secrets", "print Secret values instead of masking them"),
    ...outputOptions("yaml", "json"),
    ...inputOptions(),
  ])
    .argument("[DIR...]", "the directories to build; with --owner, the root (default: .)")
    .action(commandAction(() => import("./commands/render.js")));
  declare("fetch", "download the charts and other sources that the repository names", [
    baseOption(),
    ...readingOptions(),
  ])
    .argument("[DIR]", "the root, or a directory in the repository (default: .)")
    .action(commandAction(() => import("./commands/fetch.js"), { listsRepository: true }));
  declare("cache", "print the cache's directory, or empty it")
    .addArgument(new Argument("<ACTION>", "what to do").choices(["dir", "clean"]))
    .action(commandAction(() => import("./commands/cache.js")));
  declare("explain", "print a rule's page")
    .argument("<RULE>", "the rule's id")
    .action(commandAction(() => import("./commands/explain.js")));
  declare("rules", "list the rules", outputOptions("text", "json")).action(
    commandAction(() => import("./commands/rules.js")),
  );
  declare("init", "describe the repository and write a starting config; overwrites nothing", [
    rootOption(),
    fetchOption(),
    new Option("--hook", "also write a pre-commit config"),
    new Option("--workflow", "also write a GitHub workflow"),
    new Option("--action <REF>", "where that workflow finds the Action, as OWNER/REPO@REF").implies({ workflow: true }),
  ])
    .argument("[DIR]", "the root, or a directory in the repository (default: .)")
    .action(commandAction(() => import("./commands/init.js")));
}
