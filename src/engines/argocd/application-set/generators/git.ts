import { isUnresolvedText, placeOf, type Tree } from "../../../../model/index.js";
import { globMatcher, literalPrefix } from "../../../../tree/glob.js";
import { baseName, joinPath, parentOf, pathBelow } from "../../../../tree/paths.js";
import { walk } from "../../../../tree/views.js";
import { compareText, isList, isMapping, type Mapping } from "../../../../util/index.js";
import { loadYaml } from "../../../../yaml/parse.js";
import { controllerParameter } from "../../installation.js";
import { type GitGenerator, readGitGenerator } from "../../schema.js";
import { localTop, openRepository } from "../../source/repository.js";
import { flatten, normalize, Stop } from "../template.js";
import { type Generation, type GeneratorBlock, type Row, withValues } from "./row.js";

const NEW_GLOBBING = "applicationsetcontroller.enable.new.git.file.globbing";

/** A row for each matching directory or, without `directories`, for each object in a matching file. */
export function gitRows(block: GeneratorBlock, generation: Generation): Row[] {
  const { set, context, syntax } = generation;
  const git = readGitGenerator(block.fields);
  const key = git.directories.length > 0 ? "directories" : "files";
  const place = placeOf(set, ...block.at, key);
  const open = git[key].find(({ path }) => isUnresolvedText(path));
  if (open) throw new Stop({ unknown: { reason: "unresolved-path", reference: open.path, place } });
  // Each pattern's directory is evidence of which repository this is, so the last answer is the best.
  const searched = git[key].filter(({ exclude }) => !exclude).map(({ path }) => fixedDirectory(path));
  const request = { url: git.repoURL, revision: git.revision, place, version: placeOf(set, ...block.at, "revision") };
  for (const path of searched) localTop({ ...request, path }, context);
  if (searched.length === 0) return [];
  const repository = openRepository({ ...request, path: searched.at(-1) }, context);
  if ("reason" in repository) throw new Stop({ unknown: repository });
  const { tree, top, input } = repository;
  if (input) generation.inputs.push(input);

  const newGlobbing = key === "files" && controllerParameter(context, NEW_GLOBBING) === "true";
  const dialect = key === "directories" ? "path" : newGlobbing ? "doublestar" : "pathspec";
  return matches(tree, top, git[key], dialect).flatMap(([match, index]) => {
    const contents = key === "files" ? fileObjects(tree, joinPath(top, match), generation) : [{}];
    const location = pathParameters(
      git,
      key === "files" ? parentOf(match) : match,
      key === "files" ? match : "",
      syntax.goTemplate,
    );
    return contents.map((content) => {
      const params = { ...(syntax.goTemplate ? content : flatten(content)), ...location };
      const row = { params, assumed: false, place: placeOf(set, ...block.at, key, index), label: match };
      return withValues(row, block, generation);
    });
  });
}

function fixedDirectory(pattern: string): string {
  return joinPath(parentOf(literalPrefix(pattern)));
}

/** The paths from `top`, sorted, each with the first pattern that takes it. An exclusion wins wherever it stands. */
function matches(
  tree: Tree,
  top: string,
  patterns: GitGenerator["files"],
  dialect: "path" | "pathspec" | "doublestar",
): [string, number][] {
  const wantsDirectories = dialect === "path";
  const isCandidate = (path: string): boolean =>
    wantsDirectories
      ? ["directory", "submodule"].includes(tree.kind(path) ?? "") && !/(^|\/)\./.test(pathBelow(top, path))
      : tree.kind(tree.resolve(path) ?? "..") === "file";
  const [found, excluded] = [new Map<string, number>(), new Set<string>()];
  for (const [index, { path: written, exclude }] of patterns.entries()) {
    const pattern = wantsDirectories ? written : joinPath(written);
    const test = globMatcher(pattern, dialect);
    for (const path of walk(tree, joinPath(top, fixedDirectory(pattern)))) {
      const relative = pathBelow(top, path);
      // A pathspec that names a directory takes all that is in it.
      const taken = test(relative) || (dialect === "pathspec" && relative.startsWith(`${pattern}/`));
      if (!taken || !isCandidate(path)) continue;
      if (exclude) excluded.add(relative);
      else if (!found.has(relative)) found.set(relative, index);
    }
  }
  return [...found].filter(([path]) => !excluded.has(path)).sort(([a], [b]) => compareText(a, b));
}

/** A list gives several rows, and an empty file one. */
function fileObjects(tree: Tree, path: string, { inputs }: Generation): readonly Mapping[] {
  const real = tree.resolve(path) ?? path;
  const file = tree.origin(real);
  inputs.push({ file, role: "other" });
  const { documents, error } = loadYaml(tree, real, "kubernetes");
  if (error && error.cause !== "syntax")
    throw new Stop({ unknown: { reason: "unreadable-file", reference: file, place: { file } } });
  const content = documents[0] ?? {};
  const objects = isList(content) ? content : [content];
  if (!error && objects.every(isMapping)) return objects;
  const message = `${file}, which a git generator reads, ${error ? `does not parse: ${error.message}` : "holds no mapping"}`;
  const place = { file, line: error?.line ?? 1, column: error?.column };
  throw new Stop({ failure: { message, place, remedy: "Mend the file, or narrow the generator's pattern." } });
}

function pathParameters(
  { pathParamPrefix: prefix }: GitGenerator,
  directory: string,
  file: string,
  nested: boolean,
): Mapping {
  const [basename, filename, segments] = [baseName(directory), baseName(file), directory.split("/")];
  const names = {
    basename,
    basenameNormalized: normalize(basename),
    ...(file && { filename, filenameNormalized: normalize(filename) }),
  };
  if (nested) {
    const path = { path: directory, segments, ...names };
    return prefix ? { [prefix]: { path } } : { path };
  }
  const key = prefix ? `${prefix}.path` : "path";
  const indexed = segments.map((segment, index) => [`${key}[${index}]`, segment]);
  return { [key]: directory, ...flatten({ [key]: names }), ...Object.fromEntries(indexed) };
}
