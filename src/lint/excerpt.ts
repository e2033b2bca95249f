import type { Location, Tree } from "../model/index.js";
import type { Span } from "../yaml/locate.js";

/** The source line of a span, with secret values masked. Undefined if it cannot be shown. */
export function excerptOf(_tree: Tree, _file: string, _span: Span): Location["excerpt"] {
  return undefined;
}
