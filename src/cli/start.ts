// Runs the command that was given, and turns a failure into a message and an exit code.
import { CommanderError } from 'commander';
import { describeFailure } from '../errors.ts';
import { createProgram } from './program.ts';

// `reverify check | head` is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? process.exitCode : 2),
);

try {
  await createProgram().parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(`reverify: ${describeFailure(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
}
