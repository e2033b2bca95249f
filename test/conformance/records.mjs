import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** What the controllers did in each scenario, beside its repository. A scenario that is edited gets a new id. */
export class Records {
  #directory;

  constructor(directory) {
    this.#directory = directory;
  }

  repositoryOf({ id }) {
    return join(this.#directory, id);
  }

  /** For each change, its `base`, its `head` and what `vanished`. Undefined if the scenario has not been played. */
  read(scenario) {
    const file = this.#fileOf(scenario);
    return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).steps : undefined;
  }

  write(scenario, steps) {
    writeFileSync(this.#fileOf(scenario), JSON.stringify({ name: scenario.name, steps }, null, 2));
  }

  #fileOf(scenario) {
    return `${this.repositoryOf(scenario)}.json`;
  }
}
