import { type Engine, RunError } from "../model/index.js";

export const helmfile: Engine = {
  name: "helmfile",
  roots: () => [],
  owns: () => false,
  render: () => {
    throw new RunError("This engine renders nothing yet.");
  },
};
