import { type Engine, RunError } from "../model/index.js";

export const flux: Engine = {
  name: "flux",
  roots: () => [],
  owns: () => false,
  render: () => {
    throw new RunError("This engine renders nothing yet.");
  },
};
