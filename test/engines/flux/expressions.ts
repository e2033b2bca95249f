export const VARIABLES = {
  word: "Flux",
  path: "a/b/c.tar.gz",
  empty: "",
  five: "5",
  truth: "true",
  list: "[a, b]",
  quoted: '"007"',
};

/** A scalar, and the value that it has after substitution. The differential test holds these against Flux. */
export const EXPRESSIONS = [
  ["${word}", "Flux"],
  ["$word and $(word) and $", "$word and $(word) and $"],
  ["$${word}", "${word}"],
  ["$$${word} $$$$", "$Flux $$"],
  ["${none:=a} ${none:-b} ${none=c} ${empty:=d}", "a b c d"],
  ["${word:+a} ${none:+b} ${none:?c}", "Flux b c"],
  ["${none:=x-${none:=${word}}-y}", "x-Flux-y"],
  ["${word,,} ${word^^} ${word,} ${path^}", "flux FLUX flux A/b/c.tar.gz"],
  ["x${word:1} ${word:1:2} ${word:9} ${word:x}", "xlux lu  Flux"],
  ["${#word}", 4],
  ["${path#*/} ${path##*/} ${path%.*} ${path%%.*}", "b/c.tar.gz c.tar.gz a/b/c.tar a/b/c"],
  ["${word#[A-Z]} ${word%?} ${word#z} ${word#*}", "lux Flu Flux lux"],
  ["${path/\\//-} ${path//\\//-} ${path//./}", "a-b/c.tar.gz a-b-c.tar.gz a/b/ctargz"],
  ["${word/#F/f} ${word/%x/X} ${word/#x/X}", "flux FluX Flux"],
  ["${five}", 5],
  ["${truth}", true],
  ["${empty}", null],
  ["${none}", null],
  ["${list}", ["a", "b"]],
  ["${quoted}", "007"],
  ["${five}.0", 5],
  ["v${five}", "v5"],
  ["${five} ", "5 "],
  ["*.${quoted}", '*."007"'],
  ["key: ${five}", "key: 5"],
  ["${five}\n${list}\n", "5\n[a, b]\n"],
  ["tab\t${word}", "tab\tFlux"],
];

/** Flux stops at each of these. */
export const MALFORMED = [
  "${word-a}",
  "${items[0]}",
  "${a.b}",
  "${}",
  "${!word}",
  "${word:}",
  "${word#}",
  "${ word }",
  "${#word:1}",
];
