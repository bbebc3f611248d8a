// One night of the bot.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Clone } from '../bot/clone.ts';
import { describeAction } from '../bot/describe.ts';
import { Forge, findApi } from '../bot/forge.ts';
import type { Action, Night } from '../bot/model.ts';
import { plan } from '../bot/plan.ts';
import { carryOut, type Destination, type Published, planAgainst } from '../bot/publish.ts';
import { dayOf } from '../dates.ts';
import { messageOf, UsageError } from '../errors.ts';
import { BareRepository } from '../git/bare.ts';
import { checkoutGit, userNetworkConfig } from '../git/checkout.ts';
import { authorization, findOwnForge, type OwnForge } from '../git/origin.ts';
import { diskTree } from '../notes/disk.ts';
import { findNotes, type NoteTree } from '../notes/select.ts';
import { withoutPrivateCode } from '../report/evidence.ts';
import { Access, Broken } from '../upstream/access.ts';
import { Remote, Unreachable } from '../upstream/remote.ts';
import type { Context } from '../verify/citations.ts';
import { verifyNotes } from '../verify/notes.ts';
import type { Report } from '../verify/report.ts';
import { selectRemembered } from './remembered-notes.ts';

export interface RunOptions {
  dryRun?: boolean;
  reports?: Report[];
  log: (message: string) => void;
  /** Shortens the waits between requests to the forge, for tests. */
  hurried?: boolean;
}

export interface RunResult extends Pick<Published, 'pulls' | 'dashboard'> {
  /** As it may be shown in the notes' repository. */
  report: Report;
  actions: Action[];
  /** Why the job could not be done in full. */
  failure?: string;
}

async function checkNotes(
  tree: NoteTree,
  names: string[],
  context: Context,
  reports: Report[] | undefined,
  isPrivate: boolean,
): Promise<Night> {
  const { settings } = context;
  const chosen = await selectRemembered(tree, names, context);
  const named = names.length > 0;
  const checked = await verifyNotes(chosen, context, { named, reports });
  const subjects = checked.map(({ note, report }) => ({
    note,
    report: isPrivate ? report : withoutPrivateCode(report),
  }));
  // The others are read too: their ids, and their places in the pull requests, have to be respected.
  const files = new Set(chosen.map(({ file }) => file));
  const others = named ? (await findNotes(tree, settings)).filter(({ file }) => !files.has(file)) : [];
  return { subjects: [...subjects, ...others.map((note) => ({ note }))], named, settings, today: dayOf(new Date()) };
}

function beginResult({ subjects }: Night): RunResult {
  const report: Report = { version: 1, notes: subjects.flatMap((subject) => subject.report ?? []) };
  const sources = report.notes.flatMap((note) => note.sources);
  const outage = sources.find(({ verdict }) => verdict === 'unreachable');
  const failure =
    outage && !sources.some(({ latest }) => latest)
      ? `no cited repository could be reached, so nothing was written: ${outage.reason}`
      : undefined;
  return { report, actions: [], pulls: [], failure };
}

async function publish(night: Night, destination: Destination, { dryRun, log }: RunOptions): Promise<RunResult> {
  const result = beginResult(night);
  if (result.failure) return result;
  const actions = await planAgainst(destination, night);
  if (dryRun) return { ...result, actions };
  const { refusal, ...published } = await carryOut(actions, destination, (action, number) =>
    log(`Done: ${describeAction(action, number)}`),
  );
  return { ...result, ...published, actions, failure: refusal?.message };
}

async function runOnForge(
  own: OwnForge,
  repository: string,
  names: string[],
  context: Context,
  options: RunOptions,
): Promise<RunResult> {
  const { cwd, env, settings, signal } = context;
  const { timeoutSeconds } = settings;
  const api = own.api ?? (await findApi(own.server, timeoutSeconds));
  const forge = new Forge({ ...options, api, repository, token: own.token, timeoutSeconds, signal });
  const url = `${own.server}/${repository}.git`;
  const link = { url, config: { ...(await userNetworkConfig(cwd)), ...authorization(url, own.token) }, timeoutSeconds };
  const prefix = (await checkoutGit(cwd, ['rev-parse', '--show-prefix']))?.trim() ?? '';
  const store = new BareRepository(mkdtempSync(join(tmpdir(), 'reverify-')), signal).create();
  try {
    return await forge.guarded(async () => {
      const { base, isPrivate } = await forge.repository();
      const clone = new Clone(store, new Remote(url, new Access(settings, cwd, env), link, signal), {
        cwd,
        prefix,
        base,
      });
      await clone.fetch();
      return publish(
        await checkNotes(clone, names, context, options.reports, isPrivate),
        { forge, clone, base },
        options,
      );
    });
  } catch (error) {
    throw error instanceof Broken || error instanceof Unreachable
      ? new UsageError(`cannot read the notes: ${messageOf(error)}`)
      : error;
  } finally {
    await store.close();
    rmSync(store.dir, { recursive: true, force: true });
  }
}

export async function run(names: string[], context: Context, options: RunOptions): Promise<RunResult> {
  const own = await findOwnForge(context.cwd, context.env);
  if (own?.repository) {
    if (!own.token && !options.dryRun)
      throw new UsageError(
        'set GITHUB_TOKEN to a token that may write contents, pull requests and issues, or use --dry-run',
      );
    return runOnForge(own, own.repository, names, context, options);
  }
  if (!options.dryRun)
    throw new UsageError(
      'the notes are on no forge: add a remote "origin", or set GITHUB_SERVER_URL and GITHUB_REPOSITORY',
    );
  options.log('The notes are on no forge yet, so this is the plan for a first night, from the files on disk.');
  const night = await checkNotes(diskTree(context.cwd), names, context, options.reports, false);
  const result = beginResult(night);
  return result.failure ? result : { ...result, actions: await plan(night, { open: [], branches: new Map() }) };
}
