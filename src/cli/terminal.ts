import { currentContext, type Locations } from '../jobs/context.ts';
import type { Context } from '../verify/citations.ts';

/** Runs a job in the current folder, with a spinner if a person is watching. */
export async function withProgress<T>(locations: Locations, job: (context: Context) => Promise<T>): Promise<T> {
  const spinner = process.stderr.isTTY ? (await import('yocto-spinner')).default({ text: 'Reading notes' }) : undefined;
  const context = currentContext(locations, {
    onProgress({ done, total }) {
      if (spinner) spinner.text = `Fetching and comparing: ${done} of ${total} repositories`;
      if (done === total) spinner?.stop();
    },
  });
  spinner?.start();
  try {
    return await job(context);
  } finally {
    spinner?.stop();
  }
}

export function wantsColor(): boolean {
  return process.env.FORCE_COLOR
    ? process.env.FORCE_COLOR !== '0'
    : Boolean(process.stdout.isTTY && process.stdout.hasColors());
}
