import { disagreements } from "./judge.mjs";

/** Judges every recorded scenario against the build. True if none disagrees or broke off. */
export async function report(scenarios, records, unavailable) {
  const { plan } = await import("../../dist/index.js");
  const tallies = new Map();
  for (const scenario of scenarios) {
    const { engine, name, id } = scenario;
    const steps = records.read(scenario);
    if (!steps && unavailable.has(engine)) {
      console.log(`skip ${name}`);
      continue;
    }
    const directory = records.repositoryOf(scenario);
    for (const step of steps ?? []) step.plan = (await plan({ directory, base: step.base, head: step.head })).plan;
    const problems = steps ? disagreements(scenario.outcome, steps) : ["it could not be played to its end"];
    const vanished = (steps ?? []).flatMap((step) => step.vanished).length;
    if (problems.length > 0) console.log([`FAIL ${name} (${id})`, ...problems].join("\n       "));
    else console.log(`ok   ${name} (${vanished} vanished)`);

    const group = name.slice(0, name.indexOf(":"));
    const tally = tallies.get(group) ?? { played: 0, agreed: 0, vanished: 0 };
    tally.played += 1;
    tally.agreed += problems.length === 0 ? 1 : 0;
    tally.vanished += vanished;
    tallies.set(group, tally);
  }

  for (const [group, { played, agreed, vanished }] of tallies) {
    console.log(`${group}: ${agreed} of ${played} scenarios agree, in which ${vanished} objects vanished`);
  }
  for (const [engine, reason] of unavailable) {
    const skipped = scenarios.filter((scenario) => scenario.engine === engine && !records.read(scenario));
    if (skipped.length > 0) console.log(`NOT RUN: ${skipped.length} scenarios under ${engine}, since ${reason}`);
  }
  return tallies.size > 0 && [...tallies.values()].every(({ played, agreed }) => played === agreed);
}
