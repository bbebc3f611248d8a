import { printable } from './markdown.ts';

/** A failure that the user can mend. It is printed without a stack, and the exit code is 2. */
export class UsageError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a terminal or a log. Only a fault of ours comes with its stack. */
export function describeFailure(error: unknown): string {
  const expected = error instanceof UsageError || !(error instanceof Error) || 'syscall' in error;
  return printable(expected ? messageOf(error) : (error.stack ?? error.message));
}
