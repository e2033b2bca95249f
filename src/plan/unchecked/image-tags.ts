import type { KeyPath, Value } from "../../util/index.js";

const TAG_KEY = "(?:tag|digest|sha|sha256|newTag|imageTag|image_tag|imageDigest|imageVersion)";
const TAG_PATH = new RegExp(`(?:^|\\.)${TAG_KEY}$|image\\w*\\.version$`, "i");
/** A line that sets a tag, or the version that a chart gives itself or its images. */
const TAG_LINE = new RegExp(`^([ \\t-]*"?${TAG_KEY}"?:|(?:version|appVersion):).*`, "gim");
/** What follows the name in `image: name:tag@digest`, and in a reference that starts with a registry's host. */
const IMAGE = /((?:image\w{0,9}"?: +["']?[\w./-]{1,200}|(?<![\w./-])[\w-]+\.[\w.-]+\/[\w./-]+))[:@][\w.:@+-]+/gi;

/** A file's text without its image tags and digests. */
export function withoutImageTags(text: string): string {
  return text.replaceAll(TAG_LINE, "$1").replaceAll(IMAGE, "$1");
}

/** Whether a value differs only in an image's tag or digest. The `tag` of a source's `ref` is a version, not an image's. */
export function isImageBump(path: KeyPath, before: Value | undefined, after: Value | undefined): boolean {
  const key = path.join(".");
  if (TAG_PATH.test(key)) return path.at(-2) !== "ref";
  if (typeof before !== "string" || typeof after !== "string") return false;
  const label = /image[^.]*(?:\.\w+)?$/i.test(key) ? "image: " : "";
  return withoutImageTags(label + before) === withoutImageTags(label + after);
}
