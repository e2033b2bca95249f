import { getSystemErrorMap } from "node:util";

/** Why a system call failed, in the system's words: `permission denied`. Any other error is thrown on. */
export function systemReason(error: unknown): string {
  const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  if (reason === undefined) throw error;
  return reason;
}
