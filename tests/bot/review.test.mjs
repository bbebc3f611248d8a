// Living with the bot, night after night. Needs `gitea` on PATH.
import assert from 'node:assert/strict';
import { note, today } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { host } from '../support/repository.mjs';
import { GATE, HEADER, OTHER } from '../support/samples.mjs';
import { CHANGED, STALE, twoNotes, VERIFIED } from '../support/two-notes.mjs';
import { daysAgo, swap } from '../support/world.mjs';

const dashboards = async (notes) =>
  (await notes.issues()).filter((issue) => issue.title === 'Source verification dashboard');

async function afterFirstNight(w, options) {
  const both = await twoNotes(w, options);
  await both.notes.goodNight();
  return both;
}

play(
  {
    'ticking the box re-pins to the commit that was reviewed': async (w) => {
      const { upstream, notes } = await afterFirstNight(w);
      const { number, body } = await notes.pull(STALE);
      await notes.call('PATCH', `/pulls/${number}`, { body: swap(body, '- [ ]', '- [x]') });
      upstream.commit({ 'gate.py': swap(CHANGED, '"accept"', '"cancel"') });
      const expected = note('differs', [{ ...upstream.cite('gate.py:15-20', 1), date: today }], {
        lastVerified: today,
      });
      for (const night of ['next', 'one after']) {
        await notes.goodNight();
        assert.equal(notes.read(STALE, 'differs'), expected, `the ${night} night`);
      }
    },
    'ticked and merged at once, the note is proposed as current again': async (w) => {
      const { upstream, notes } = await afterFirstNight(w);
      const { number, body } = await notes.pull(STALE);
      await notes.call('PATCH', `/pulls/${number}`, { body: swap(body, '- [ ]', '- [x]') });
      await notes.merge(STALE);
      await notes.goodNight();
      const expected = note('differs', [{ ...upstream.cite('gate.py:15-20', 1), date: today }], {
        lastVerified: today,
      });
      assert.ok(
        (await notes.branches()).some((branch) => notes.read(branch, 'differs') === expected),
        'no open pull request re-pins it',
      );
    },
    'no box is offered for code that is gone': async (w) => {
      const { notes } = await afterFirstNight(w, { after: OTHER });
      assert.doesNotMatch((await notes.pull(STALE)).body, /- \[ \]/);
    },
    'a note that was named stays in the pull request on the next night': async (w) => {
      w.note('holds', [w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]).cite('gate.py:23-28')], {
        lastVerified: daysAgo(2),
      });
      const notes = await host(w);
      await notes.goodNight('holds');
      await notes.goodNight();
      assert.deepEqual(await notes.branches(), [VERIFIED]);
    },
    'a closed pull request stays closed until the cited code changes again': async (w) => {
      const { upstream, notes } = await afterFirstNight(w);
      await notes.call('PATCH', `/pulls/${(await notes.pull(STALE)).number}`, { state: 'closed' });
      upstream.commit({ 'gate.py': HEADER + CHANGED });
      await notes.goodNight();
      assert.deepEqual(await notes.branches(), [VERIFIED]);
      upstream.commit({ 'gate.py': swap(CHANGED, '"accept"', '"cancel"') });
      await notes.goodNight();
      assert.deepEqual(await notes.branches(), [STALE, VERIFIED]);
    },
    'upstream reverts, and then makes the same change again': async (w) => {
      const { upstream, notes } = await afterFirstNight(w);
      upstream.commit({ 'gate.py': GATE });
      await notes.goodNight();
      assert.deepEqual(await notes.branches(), [VERIFIED]);
      upstream.commit({ 'gate.py': CHANGED });
      await notes.goodNight();
      assert.deepEqual(await notes.branches(), [STALE, VERIFIED]);
      assert.equal(notes.read(VERIFIED, 'differs'), notes.read('main', 'differs'));
    },
    'upstream work that leaves the cited code alone writes nothing': async (w) => {
      const { upstream, notes } = await afterFirstNight(w);
      const before = await notes.snapshot();
      upstream.commit({ 'other.py': OTHER, 'gate.py': HEADER + CHANGED });
      await notes.goodNight();
      assert.deepEqual(await notes.snapshot(), before);
    },
    "a person's commit on the bot's branch is kept": async (w) => {
      const { upstream, notes } = await afterFirstNight(w);
      const edited = w.write('differs', `${notes.read(STALE, 'differs')}\nIt opens them now.\n`);
      notes.git('reset', '-q', 'FETCH_HEAD');
      notes.git('commit', '-q', '-a', '--amend', '--no-edit');
      notes.git('push', '-q', '--force', 'origin', `HEAD:${STALE}`);
      upstream.commit({ 'gate.py': swap(CHANGED, '"accept"', '"cancel"') });
      await notes.goodNight();
      assert.equal(notes.read(STALE, 'differs'), edited);
    },
    'a note edited on the base branch is carried into the open pull request': async (w) => {
      const { notes } = await afterFirstNight(w);
      w.write('holds', swap(w.read('holds'), 'title: cited code', 'title: the retry loop'));
      notes.push();
      await notes.goodNight();
      assert.match(notes.read(VERIFIED, 'holds'), /the retry loop[\s\S]*gate\.py:26-31/);
    },
    'an outage closes nothing': async (w) => {
      const { notes } = await afterFirstNight(w);
      const heads = notes.git('ls-remote', '--heads', 'origin');
      w.refuse = () => 503;
      assert.equal((await notes.night()).code, 2);
      assert.deepEqual(
        [await notes.branches(), notes.git('ls-remote', '--heads', 'origin')],
        [[STALE, VERIFIED], heads],
      );
    },
    'a note that was edited on the base branch waits in its pull request until it can be compared': async (w) => {
      const { notes } = await afterFirstNight(w);
      w.write('holds', swap(w.read('holds'), 'title: cited code', 'title: the retry loop'));
      notes.push();
      const proposal = async () => [(await notes.pull(VERIFIED))?.body, notes.git('ls-remote', 'origin', VERIFIED)];
      const before = await proposal();
      await notes.goodNight('differs');
      assert.deepEqual(await proposal(), before, 'in a run for another note');
      w.refuse = () => 503;
      assert.equal((await notes.night()).code, 2);
      assert.deepEqual(await proposal(), before, 'in an outage');
      w.refuse = () => undefined;
      await notes.goodNight();
      assert.match(notes.read(VERIFIED, 'holds'), /the retry loop[\s\S]*gate\.py:26-31/);
    },
    'a run for one note leaves the others as they are': async (w) => {
      const { notes } = await afterFirstNight(w);
      const before = await notes.snapshot();
      await notes.goodNight('differs');
      assert.deepEqual(await notes.snapshot(), before);
    },
    'the dashboard lists what the limit held back, and what is broken': async (w) => {
      w.configure('maxOpen: 2\n');
      const upstream = w.upstream([{ 'gate.py': GATE }, { 'gate.py': CHANGED }]);
      const ids = ['first', 'second', 'third'];
      for (const id of ids) w.note(id, [upstream.cite('gate.py:12-17')]);
      w.note('typo', [upstream.cite('gait.py:12-17')]);
      const notes = await host(w);
      await notes.goodNight();
      await notes.goodNight();
      assert.equal((await notes.branches()).length, 2);
      const [dashboard, ...others] = await dashboards(notes);
      assert.deepEqual(others, []);
      for (const word of [...ids, 'gait.py']) assert.ok(dashboard.body.includes(word), `the dashboard lacks ${word}`);
    },
    "a stranger's copy of the dashboard is not taken for it": async (w) => {
      const { notes } = await afterFirstNight(w);
      const [{ number, title, body }] = await dashboards(notes);
      await notes.call('DELETE', `/issues/${number}`);
      await notes.call('POST', '/issues', { title, body }, 'stranger');
      await notes.goodNight();
      assert.deepEqual((await dashboards(notes)).map((issue) => issue.user.login).sort(), ['bot', 'stranger']);
    },
    'upstream text mentions nobody, closes nothing and ticks no box': async (w) => {
      // Only an unchanged line can end a fence: a diff puts + or - before the others.
      const help = (text) => `HELP = """\n\`\`\`\n${text}\n~~~\n${text}\n"""\n`;
      const upstream = w.upstream([{ 'help.py': help('Ask first.') }]);
      upstream.commit(
        { 'help.py': help(' - [x] @stranger fixes #1\n<img src=x>') },
        { message: 'Fixes #1, thanks @stranger <img src=x> `' },
      );
      w.note('differs', [upstream.cite('help.py:1-6')]);
      const notes = await host(w);
      await notes.goodNight();
      const html = await notes.render((await notes.pull(STALE)).body);
      assert.match(html, /stranger/);
      assert.doesNotMatch(html, /href="[^"]*\/stranger"|class="ref-issue|<img src="[^"]*\/x"| checked=/);
      await notes.goodNight();
      assert.match(notes.read(STALE, 'differs'), /status: stale/);
    },
    'a huge change still fits in a body, with its box and its fences': async (w) => {
      const lines = Array.from(
        { length: 6000 },
        (_, i) => `        step_${i} = request.advance(${i}, "a long enough line")\n`,
      ).join('');
      const { notes } = await afterFirstNight(w, {
        after: swap(CHANGED, '        if request.mode', `${lines}        if request.mode`),
      });
      const { body } = await notes.pull(STALE);
      assert.ok(body.length <= 65_536, `${body.length} characters`);
      assert.match(await notes.render(body), /type="checkbox"/);
    },
  },
  { needs: ['gitea'] },
);
