import type { HelmfilePin, Tree } from "../model/index.js";
import { filesMatching } from "../sops/index.js";

const VERSION = /["']?v?(\d+\.\d+\.\d+)/.source;

/** Each is what comes just before the version. */
const PIN = new RegExp(
  `(?:${[
    // A workflow's input, or a variable of a pipeline, a Makefile or a Dockerfile.
    /\bhelmfile[-_]?ver(?:sion)?["']?[ \t]{0,40}(?:[:?]?=|:|[ \t])[ \t]{0,40}(?:\$\{\w+:-)?/,
    // An image, a download, or a package of aqua or Go.
    /\/helmfile(?::(?:helm3-)?|\/releases\/download\/|@)/,
    // asdf and mise.
    /^(?:"[\w:/-]{0,40})?helmfile"?(?:[ \t]{0,40}=[ \t]{0,40}|[ \t]{1,40})/,
  ]
    .map((form) => form.source)
    .join("|")})${VERSION}`,
  "im",
);

/** Prose tells of versions without asking for them. */
const PROSE = /\.(?:md|mdx|rst|adoc|txt|html)$|(?:^|\/)(?:CHANGELOG|README)[^/]*$/i;

/** The versions of helmfile that the repository installs or runs. That of `helmfile.lock` only records its writer. */
export function findPins(tree: Tree): HelmfilePin[] {
  return filesMatching(tree, PIN)
    .filter((file) => !PROSE.test(file))
    .flatMap((file) =>
      tree
        .read(file)
        .split("\n")
        .flatMap((text, index) => {
          const code = text.split(/(?:^|\s)(?:#|\/\/)/, 1)[0] ?? "";
          const version = PIN.exec(code)?.[1];
          return version ? [{ version, place: { file, line: index + 1, column: code.indexOf(version) + 1 } }] : [];
        }),
    );
}
