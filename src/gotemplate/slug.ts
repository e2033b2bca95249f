import { UnknownValue } from "./data.js";

/**
 * The slug behind `slugify` in Argo CD and the Flux Operator. With `wholeWords`, a slug that is too long is cut
 * at a dash. Text outside ASCII is transliterated by a table that we do not have.
 */
export function slugify(text: string, maxLength: number, wholeWords = true): string | UnknownValue {
  if (/\P{ASCII}/u.test(text)) return new UnknownValue("slugify");
  const words = text.replaceAll(/["']/g, "").replaceAll("&", "and").replaceAll("@", "at").toLowerCase();
  const dashed = words.replaceAll(/[^a-z0-9_]+/g, "-");
  const start = dashed.search(/[a-z0-9]/);
  const slug = start < 0 ? "" : dashed.slice(start, dashed.search(/[a-z0-9][-_]*$/) + 1);
  if (maxLength <= 0 || slug.length <= maxLength) return slug;
  const dash = wholeWords ? slug.lastIndexOf("-", maxLength) : -1;
  return slug.slice(0, dash < 0 ? maxLength : dash);
}
