import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { schedule } from '../../src/jobs/schedule.ts';
import { onGitHub } from '../support/github.mjs';
import { atEnd, CLI, cleanEnv } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { twoNotes } from '../support/two-notes.mjs';

const EVERY_SECOND = '* * * * * *';
const until = (check) => vi.waitFor(check, { timeout: 90_000 });

play({
  'it outlives a failed night, reads the newest notes, and ends on SIGTERM': async (w) => {
    const { notes: hub, upstream } = await twoNotes(w, { forge: onGitHub });
    hub.before = () => [401, {}, { message: 'Bad credentials' }];
    const args = [CLI, 'schedule', '--dry-run', '--cron', EVERY_SECOND, '--timezone', 'Asia/Tokyo'];
    const child = spawn(process.execPath, args, { cwd: w.dir, env: cleanEnv(hub.env) });
    atEnd(() => child.kill('SIGKILL'));
    let log = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        log += chunk;
      });
    await until(() => expect(log).toMatch(/Next run: \d{4}-.* Asia\/Tokyo[\s\S]*This run failed.*401/));
    hub.before = () => {};
    w.note('newest', [upstream.cite('gate.py:12-17')]);
    hub.push();
    await until(() => expect(log).toContain('reverify/stale/newest'));
    w.refuse = () => new Promise(() => child.kill('SIGTERM'));
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(log).toMatch(/Stopped\.\n$/);
  },
  'nights do not overlap': async () => {
    const stop = new AbortController();
    const events = [];
    const night = async () => {
      events.push('start');
      await sleep(1500);
      if (events.push('end') === 4) stop.abort();
    };
    await schedule({ cron: EVERY_SECOND, timezone: 'UTC' }, night, stop.signal, () => {});
    expect(events).toEqual(['start', 'end', 'start', 'end']);
  },
  'a timetable that would not do what it seems to is refused': async (w) => {
    for (const [option, value, cause] of [
      ['--cron', 'nightly', 'not a cron'],
      ['--cron', '0 3 1 * 1', 'not both'],
      ['--timezone', 'Mars', 'not a time zone'],
    ]) {
      expect(await w.run('schedule', option, value)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
    }
  },
});
