import fc from "fast-check";
import { expect, test } from "vitest";
import { diffOf } from "../../src/diff/index.js";
import { formatReport } from "../../src/report/index.js";
import { formatRenderedDiff } from "../../src/report/objects/index.js";
import { application, manifest } from "../support/manifests.js";
import { planOf, renderedDiffOf } from "../support/repository.js";

const PIECES = [
  "<img src=x>",
  "</details>",
  "<!--",
  "|",
  "\\",
  "`",
  "```",
  "\n",
  " ",
  "[a](b)",
  "@team",
  "#1",
  "**",
  "&amp;",
];
const CONTROLS = ["\u001b[2J", "\r", "\u202e", "::warning::", "##[error]"];
const texts = fc
  .array(fc.constantFrom(...PIECES, ...CONTROLS), { minLength: 1, maxLength: 5 })
  .map((all) => all.join(""));

/** What is left once code and the report's own markup are taken out. */
const outsideCode = (markdown) =>
  markdown
    .replace(/^(`{3,})(?:text|diff)\n[\s\S]*?\n {0,3}\1`*$/gm, "")
    .replace(/^<details><summary>(?:<code>(?:[^<>&`]|&#\d+;)*<\/code>|[\w :,])*<\/summary>$|^<\/details>$/gm, "")
    .replace(/^\|(?:[^|\n]*\|){4}$/gm, (row) => row.replaceAll("|", ""))
    .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "")
    .replace(/^(#{3,4}|-|>) |\*\*(Plan|Remedy).*?\*\*/gm, "");

test("text from the repository stays text in the diff and in the comment", () => {
  const holds = fc.property(texts, (text) => {
    const files = (tag) => ({
      "app.yaml": application(`a${text}`, "shop"),
      "shop/a.yaml": manifest("v1", "Pod", "a", {
        metadata: { name: `a${text}` },
        spec: { [text]: `${text}\n${tag}`, image: `a${text.replace(/[\s@]/g, "")}:${tag}` },
      }),
    });
    const result = renderedDiffOf(files(1), files(2));
    const comment = formatReport(planOf(files(1), files(2), { diff: (plan) => diffOf(plan) }), "markdown");
    const [plain, json, markdown] = ["text", "json", "markdown"].map((format) => formatRenderedDiff(result, format));
    expect(JSON.parse(json).changes).toMatchObject([{ object: { name: `a${text}` } }]);
    for (const output of [plain, json, markdown, comment]) {
      expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]|##\[/u);
      expect(output).not.toMatch(/^\s*::/m);
    }
    for (const output of [markdown, comment]) expect(outsideCode(output)).not.toMatch(/[<>`|[\]@#*&\\]/);
  });
  fc.assert(holds, { seed: 5, numRuns: 150 });
});
