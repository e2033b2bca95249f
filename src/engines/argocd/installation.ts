import { coerce, compare, gte } from "semver";
import { nameOf } from "../../kubernetes/manifest.js";
import {
  type Place,
  type Placed,
  placeOf,
  type RenderContext,
  type Resource,
  type Tree,
  within,
} from "../../model/index.js";
import { textOf } from "../../tree/text.js";
import { forEachLeaf, stringAt, valueAt } from "../../util/index.js";
import type { KustomizeOptions } from "./details.js";
import { documentsWith, oncePerTree, yamlFilesWith } from "./search.js";

const NEWEST_VERSION = "3.5.1";
const INSTALLED =
  /argoproj\/argo-cd(?:\/v?(\d+\.\d+\.\d+)\/manifests|(?:\.git)?\/+manifests[\w/-]*\?ref=v?(\d+\.\d+\.\d+))|argoproj\/argocd:v(\d+\.\d+\.\d+)[\s\S]{0,400}?name: argocd-application-controller/g;
const BUILD_OPTIONS = "kustomize.buildOptions";

/** Whether Argo CD is this release or a later one: by the config, else by the manifests that install it, else the newest. */
export function isAtLeast({ tree, settings }: RenderContext, release: string): boolean {
  const version = settings.versions.argocd ?? installedVersion(tree) ?? NEWEST_VERSION;
  return oncePerTree(tree, `${version} since ${release}`, () => gte(coerce(version) ?? NEWEST_VERSION, `${release}.0`));
}

function installedVersion(tree: Tree): string | undefined {
  return oncePerTree(tree, "version", () =>
    yamlFilesWith(tree, "argoproj/argo")
      .flatMap((file) => [...textOf(tree, file).matchAll(INSTALLED)])
      .flatMap(([, inPath, inRef, inImage]) => coerce(inPath ?? inRef ?? inImage) ?? [])
      .sort(compare)
      .at(-1)
      ?.toString(),
  );
}

/** A key of `argocd-cmd-params-cm`, if the repository sets it and does not disagree with itself. */
export function controllerParameter(context: RenderContext, key: string): string | undefined {
  const values = new Set(settingValues(context, "argocd-cmd-params-cm", key).map(({ value }) => value));
  return values.size === 1 ? [...values][0] : undefined;
}

/** `kustomize.enable` or `helm.enable` in `argocd-cm`. */
export function isToolEnabled(context: RenderContext, tool: "kustomize" | "helm"): boolean {
  const values = declared(context.tree, `${tool}.enable`);
  return values.length === 0 || values.some(({ value }) => value !== "false");
}

/**
 * The options that Argo CD passes to kustomize, or undefined if the repository does not say. Where several
 * installations could be meant, an option that any of them has counts as set.
 */
export function buildOptions(context: RenderContext): KustomizeOptions | undefined {
  const { tree } = context;
  const values = [...settingValues(context, "argocd-cm", BUILD_OPTIONS), ...declared(tree, "kustomizeBuildOptions")];
  const value = values.map((setting) => setting.value).join(" ");
  if (values[0]) return /\$|\{\{/.test(value) ? undefined : parseOptions(value, values[0].place);
  const [applied] = configMaps(context, "argocd-cm");
  return applied && !mentionsBuildOptions(tree) ? parseOptions("", placeOf(applied, "data")) : undefined;
}

function parseOptions(text: string, place: Place): KustomizeOptions {
  const words = text.replaceAll("_", "-").split(/\s+/);
  const has = (option: string): boolean => words.includes(option) || words.includes(`${option}=true`);
  const rootOnly = !/LoadRestrictionsNone|load_restrictor[ =]none/.test(text);
  return { place, plugins: has("--enable-alpha-plugins"), exec: has("--enable-exec"), rootOnly };
}

/** They may be set in a form that is not read here, such as Terraform or a script. */
function mentionsBuildOptions(tree: Tree): boolean {
  const isCode = (file: string): boolean => /\.(ya?ml|json|tf|tpl|gotmpl|j2|sh|env|properties|\w+sonnet)$/.test(file);
  return oncePerTree(tree, "mentions", () =>
    tree.files.some((file) => isCode(file) && /kustomize\W*buildOptions/i.test(textOf(tree, file))),
  );
}

type SettingsName = "argocd-cm" | "argocd-cmd-params-cm";

function isSettings({ manifest }: Resource): boolean {
  return nameOf(manifest).startsWith("argocd-cm");
}

function configMaps(context: RenderContext, name: SettingsName): readonly Resource[] {
  return context.filter("ConfigMap", isSettings).filter(({ manifest }) => nameOf(manifest) === name);
}

/** What the ConfigMap on the owner's own cluster says, else what any file says. */
function settingValues(context: RenderContext, configMap: SettingsName, key: string): readonly Placed<string>[] {
  const applied = configMaps(context, configMap).flatMap((resource) => {
    const value = stringAt(resource.manifest, "data", key);
    return value === undefined ? [] : [{ value, place: placeOf(resource, "data", key) }];
  });
  return applied.length > 0 ? applied : declared(context.tree, key);
}

/** Every value of a key: in a ConfigMap, a patch, a generator's literal, Helm values or the operator's resource. */
function declared(tree: Tree, key: string): readonly Placed<string>[] {
  return oncePerTree(tree, `setting ${key}`, () => {
    const found: Placed<string>[] = [];
    for (const { value: document, place } of documentsWith(tree, key)) {
      forEachLeaf(document, (leaf, path) => {
        const add = (value: unknown): void => void found.push({ value: String(value), place: within(place, ...path) });
        if (leaf === null) return;
        if (path.at(-1) === key) add(leaf);
        else if (typeof leaf !== "string") return;
        else if (leaf.startsWith(`${key}=`)) add(leaf.slice(key.length + 1).replace(/^(["'])(.*)\1$/s, "$2"));
        else if (leaf.replaceAll("\\", "").endsWith(key)) {
          // A JSON patch's `path`, or a Helm parameter's `name`, has its value beside it.
          const value = valueAt(document, ...path.slice(0, -1), "value");
          if (value !== undefined) add(value);
        }
      });
    }
    return found;
  });
}
