import type { Matcher, RE2JS } from "re2js";
import { goRegex, remember } from "../../util/index.js";
import { asDict, asInt, asString, Dict, ExecError, type GoValue, type Library, UnknownValue } from "../data.js";
import type { Budget } from "../limits.js";

interface Match {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A URL that needs no decoding. */
const PLAIN_URL =
  /^(?:(?<scheme>[a-z][a-z\d+.-]*):\/\/(?:(?<userinfo>[\w.~-]+(?::[\w.~-]*)?)@)?(?<host>(?<hostname>[\w.-]*)(?::\d*)?)(?![^/?#])|(?!\/\/|[^/]*:))(?<path>[\w./~:@$&+,;=*-]*)(?:\?(?<query>[!"$-~]*))?(?:#(?<fragment>[\w./~=&-]*))?$/;
const URL_PARTS = ["scheme", "host", "hostname", "path", "query", "opaque", "fragment", "userinfo"];

/** Sprig's regular expressions and URLs. */
export const PATTERNS: Library = {
  regexMatch(pattern, text) {
    return matcherFor(pattern, text, this)?.find() ?? false;
  },
  mustRegexMatch(pattern, text) {
    return matcherFor(pattern, text, this)?.find() ?? new ExecError("invalid regular expression");
  },
  regexFind(pattern, text) {
    return matches(pattern, text, 1, this)[0]?.text ?? "";
  },
  regexFindAll(pattern, text, most) {
    return matches(pattern, text, asInt(most), this).map((match) => match.text);
  },
  regexReplaceAll(pattern, text, replacement) {
    const template = asString(replacement);
    const found = matches(pattern, text, -1, this, (matcher) => expand(template, matcher, this));
    return replaced(asString(text), found, this);
  },
  regexReplaceAllLiteral(pattern, text, replacement) {
    const literal = asString(replacement);
    const found = matches(pattern, text, -1, this, () => literal);
    return replaced(asString(text), found, this);
  },
  regexSplit(pattern, text, most) {
    const [whole, limit] = [asString(text), asInt(most)];
    const found = matches(pattern, text, limit, this);
    if (limit === 0 || whole === "") return limit === 0 || pattern === "" ? [] : [""];
    const parts: string[] = [];
    let last = { start: 0, end: 0 };
    for (const match of found) {
      if (parts.length === limit - 1) break;
      if (match.end > 0) parts.push(whole.slice(last.end, match.start));
      last = match;
    }
    return last.start === whole.length ? parts : [...parts, whole.slice(last.end)];
  },
  regexQuoteMeta: (text) => asString(text).replaceAll(/[\\.+*?()|[\]{}^$]/g, "\\$&"),
  urlParse: (text) => {
    const parts = PLAIN_URL.exec(asString(text))?.groups;
    if (!parts) return new UnknownValue("urlParse");
    return new Dict(URL_PARTS.map((name) => [name, parts[name] ?? ""]));
  },
  urlJoin: (parts) => {
    const [scheme, host, , path = "", query, opaque, fragment, user] = URL_PARTS.map((name) =>
      asString(asDict(parts).get(name) ?? ""),
    );
    const url = `${scheme}://${user && `${user}@`}${host}${path && !path.startsWith("/") ? "/" : ""}${path}${query && `?${query}`}${fragment && `#${fragment}`}`;
    return scheme && host && !opaque && PLAIN_URL.test(url) ? url : new UnknownValue("urlJoin");
  },
};

/** Compiling takes far longer than matching, and charts use a few patterns many times. */
const compiled = new WeakMap<Budget, Map<string, RE2JS | undefined>>();

function matcherFor(pattern: GoValue, text: GoValue, budget: Budget): Matcher | undefined {
  const source = asString(pattern);
  const regex = remember(
    remember(compiled, budget, () => new Map()),
    source,
    () => {
      budget.spend(100 + source.length * 10);
      return goRegex(source);
    },
  );
  budget.spendText(asString(text).length * (regex?.programSize() ?? 0));
  return regex?.matcher(asString(text));
}

/** Up to `most` matches, or all if it is negative. As in Go, an empty match that touches the one before is skipped. */
function matches(
  pattern: GoValue,
  text: GoValue,
  most: number,
  budget: Budget,
  textOf = (matcher: Matcher): string => matcher.group() ?? "",
): Match[] {
  const matcher = matcherFor(pattern, text, budget);
  if (!matcher) throw new ExecError("invalid regular expression");
  const found: Match[] = [];
  while (found.length !== most && matcher.find()) {
    const [start, end] = [matcher.start(), matcher.end()];
    // Each search may read all that is left.
    budget.spendText(asString(text).length - start + 16);
    if (end !== found.at(-1)?.end) found.push({ start, end, text: textOf(matcher) });
  }
  return found;
}

/** `$1x` names the group `1x`, and a group that does not exist is empty. */
function expand(replacement: string, matcher: Matcher, budget: Budget): string {
  budget.spendText(replacement.length);
  return replacement.replaceAll(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return "$";
    const groups = matcher.pattern().namedGroups();
    const index = /^\d+$/.test(name) ? Number(name) : Object.hasOwn(groups, name) ? groups[name] : undefined;
    const text = index === undefined || index > matcher.groupCount() ? "" : (matcher.group(index) ?? "");
    budget.spend(text.length);
    return text;
  });
}

function replaced(text: string, found: readonly Match[], budget: Budget): string {
  budget.allowText(found.reduce((length, match) => length + match.text.length, 0));
  const parts = found.map((match, index) => text.slice(found[index - 1]?.end ?? 0, match.start) + match.text);
  return parts.join("") + text.slice(found.at(-1)?.end ?? 0);
}
