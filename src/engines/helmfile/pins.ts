import type { Tree } from "../../model/index.js";
import { filesMatching } from "../../tree/search.js";
import type { HelmfilePin } from "./details.js";

const MENTION = /helmfile/i;

/** A workflow's input, or a variable of a pipeline, a script, a Makefile or a Dockerfile. */
const VARIABLE = /helmfile[-_]?ver(?:sion)?["']?[\s:?=-]{1,40}(?:\$\{\w{1,80}:-)?["']?v?(\d{1,9}\.\d+\.\d+)/i;

/** An official image, download or package. Another's image called `helmfile` may have versions of its own. */
const OFFICIAL = /(?:helmfile|roboll)\/helmfile(?::(?:helm3-)?|\/releases\/download\/|@)v?(\d{1,9}\.\d+\.\d+)/;

/** A tool of asdf or mise, in one of `TOOL_FILE`. */
const TOOL = /^"?(?:\w+:helmfile\/)?helmfile"?[\s=]+(?:\{\s*version[\s=]+)?["']?v?(\d+\.\d+\.\d+)/;
const TOOL_FILE = /\.tool-versions$|(?:mise|rtx)[\w./]{0,40}\.toml$/;

/** Prose tells of versions without asking for them. */
const PROSE = /\.(?:md|mdx|rst|adoc|txt|html)$|(?:^|\/)(?:CHANGELOG|README)[^/]*$/i;

/** The versions of helmfile that the repository installs or runs. That of `helmfile.lock` only records its writer. */
export function findPins(tree: Tree): HelmfilePin[] {
  return filesMatching(tree, MENTION)
    .filter((file) => !PROSE.test(file))
    .flatMap((file) => {
      const forms = TOOL_FILE.test(file) ? [TOOL, VARIABLE] : [VARIABLE, OFFICIAL];
      const lines = tree.read(file).split("\n");
      return lines.flatMap((text, index) => {
        const [code = ""] = text.split(/(?:^|\s)(?:#|\/\/)/, 1);
        const version = forms.map((form) => form.exec(code)?.[1]).find(Boolean);
        return version ? [{ version, place: { file, line: index + 1, column: code.indexOf(version) + 1 } }] : [];
      });
    });
}
