/** The run cannot go on, for a reason that the user can mend. Shown as one message, with exit status 2. */
export class RunError extends Error {}

/** The input is past one of the limits on untrusted input. */
export class LimitError extends RunError {}

/** A file is listed but its content cannot be had. It fails only what reaches it. */
export class UnreadableFile extends Error {
  constructor(
    readonly file: string,
    reason: string,
  ) {
    super(`${file} cannot be read: ${reason}`);
  }
}
