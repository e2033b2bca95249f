import fc from "fast-check";

/** Random templates over the `VALUES` of the examples. Most are well typed; the rest test what Go refuses. */
export function randomTemplates(seed: number, count: number): string[] {
  const of = (...choices) => fc.constantFrom(...choices);
  const form = (pattern: string, ...parts) =>
    fc.tuple(...parts).map((filled) => pattern.replaceAll(/@(\d)/g, (_, index) => String(filled[index])));
  const either = (leaf, ...forms) => fc.oneof({ maxDepth: 4, depthIdentifier: "template" }, leaf, leaf, ...forms);
  const { block } = fc.letrec((tie) => {
    const [text, number, list, map, truth, any, block] = "text number list map truth any block".split(" ").map(tie);
    const actions = either(
      form("{{@0 @1 @2}}", of("", "-"), any, of("", "-")),
      form("{{ if @0 }}@1{{ else if @2 }}@3{{- end }}", truth, block, any, block),
      form("{{ with @0 -}} {{ . }}@1{{ else }}-{{ end }}", any, block),
      form(
        "{{ range $k, $x := @0 }}{{ $k }}{{ if @1 }}{{ @2 }}{{ end }}@3{{ end }}",
        fc.oneof(list, map),
        truth,
        of("break", "continue"),
        block,
      ),
      form("{{ $x @0 @1 }}", of(":=", "="), any),
      form("{{ $_ := set $d @0 @1 }}", text, fc.oneof(text, number)),
    );
    return {
      text: either(
        of("$.name", "$.empty", '"a-b"', '" x: y "', '"1.0"', '"true"', '"é\\n#"', "`$1`"),
        form(
          "(@0 | @1)",
          text,
          of("upper", "title", "trim", "quote", "b64enc", "nindent 2", 'trimSuffix "b"', 'replace "a" ""'),
        ),
        form(
          "(@0 | @1)",
          any,
          of("toYaml", "toJson", "toString", "quote", "toPrettyJson", "toYamlPretty", 'printf "%v"'),
        ),
        form('(printf "%s-%d" @0 @1)', text, number),
        form("(join @0 @1)", text, list),
        form('(regexReplaceAll "[a-z]+" @0 @1)', text, text),
        form('(tpl "{{ .a }}" (dict "a" @0))', any),
      ),
      number: either(
        of("0", "2", "-7"),
        form("(@0 @1 @2)", of("add", "sub", "mul", "div", "mod", "max"), number, any),
        form("(@0 @1)", of("len", "int"), any),
      ),
      list: either(
        of("$.zones", "list", "(until 2)"),
        form("(list @0 @1)", any, any),
        form("(@0 @1)", of("uniq", "compact", "reverse", "toStrings"), list),
        form("(append @0 @1)", list, any),
        form("(keys @0 | sortAlpha)", map),
      ),
      map: either(
        of("$.labels", "$.nested", "dict", "$d"),
        form("(dict @0 @1)", text, any),
        form("(@0 (deepCopy @1) (deepCopy @2))", of("merge", "mergeOverwrite"), map, map),
        form('(omit @0 "db")', map),
        form("(@0 | toYaml | fromYaml)", map),
      ),
      truth: either(
        of("$.on", "false"),
        form("(@0 @1 @2)", of("eq", "ne", "lt"), text, text),
        form("(eq @0 @1)", any, any),
        form("(@0 @1)", of("not", "empty", 'kindIs "map"'), any),
        form("(hasKey @0 @1)", map, text),
      ),
      any: either(
        of("$x", "$.replicas", "$.big", "$.ratio", "$.nothing", "$.absent"),
        text,
        number,
        list,
        map,
        truth,
        form("(@0 @1 @2)", of("and", "or", "default", "coalesce"), any, any),
        form("(ternary @0 @1 @2)", any, any, truth),
        form("(@0).db", map),
      ),
      block: form("@0@1@2", of("", " a\n", "\n  "), actions, either(of("", " b "), actions)),
    };
  });
  return fc.sample(block, { seed, numRuns: count }).map((source) => `{{ $x := 1 }}{{ $d := dict }}${source}{{ $d }}`);
}
