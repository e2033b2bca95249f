const [WAITING, DRAWING, DRAWN, STOPPED] = [0, 1, 2, 3];
const DELAY_MS = 1000;
const CLEAR_LINE = "\r\x1b[K";

// The run is synchronous, so no timer of this thread would fire. The shared state keeps a frame from following the report.
const PAINTER = `
  const { writeSync } = require("node:fs");
  const { parentPort, receiveMessageOnPort, workerData } = require("node:worker_threads");
  const { state, label, start } = workerData;
  let status = "";
  for (let frame = 0, last = ${WAITING}; ; frame++, last = ${DRAWN}) {
    Atomics.wait(state, 0, last, frame ? 100 : start + ${DELAY_MS} - Date.now());
    if (Atomics.compareExchange(state, 0, last, ${DRAWING}) !== last) break;
    try {
      for (let next; (next = receiveMessageOnPort(parentPort)); ) status = next.message && ": " + next.message;
      const seconds = Math.floor((Date.now() - start) / 1000);
      writeSync(2, ${JSON.stringify(CLEAR_LINE)} + "|/-\\\\"[frame % 4] + " " + label + status + " (" + seconds + " s)");
    } finally {
      Atomics.store(state, 0, ${DRAWN});
      Atomics.notify(state, 0);
    }
  }`;

/** Does the work and, if that takes over a second on a terminal, says so on stderr meanwhile, with its status. */
export async function withProgress<T>(
  label: string,
  work: (setStatus: (status: string) => void) => T | Promise<T>,
): Promise<T> {
  const { CI, PRE_COMMIT, TERM } = process.env;
  // These give a terminal whose output they keep.
  if (!process.stderr.isTTY || CI || PRE_COMMIT || TERM === "dumb") return work(() => {});
  const { Worker } = await import("node:worker_threads");
  const state = new Int32Array(new SharedArrayBuffer(4));
  const painter = new Worker(PAINTER, { eval: true, execArgv: [], workerData: { state, label, start: Date.now() } });
  // A run does not fail for want of a spinner.
  painter.on("error", () => {}).unref();
  try {
    return await work((status) => painter.postMessage(status));
  } finally {
    if (stop(state) === DRAWN) process.stderr.write(CLEAR_LINE);
  }
}

/** Waits for a frame that is being drawn, and gives the state in which the painter was stopped. */
function stop(state: Int32Array): number {
  for (;;) {
    Atomics.wait(state, 0, DRAWING);
    const last = Atomics.load(state, 0);
    if (last !== DRAWING && Atomics.compareExchange(state, 0, last, STOPPED) === last) {
      Atomics.notify(state, 0);
      return last;
    }
  }
}
