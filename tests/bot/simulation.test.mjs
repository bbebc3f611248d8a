// Upstream changes, reverts and goes down, and reviewers merge, tick, push and close, all at random.
import assert from 'node:assert/strict';
import { test } from 'vitest';
import { isTicked } from '../../src/bot/bodies/stale.ts';
import { readMarker } from '../../src/bot/marker.ts';
import { random } from '../support/harness.mjs';
import { dayOf, GONE, hashOf, newStory, nightOf, noteOf, runBot, setBranch, versionAt } from '../support/story.mjs';

const [NOTES, NIGHTS, STORIES] = [4, 30, Number(process.env.RUNS ?? 200)];
const fileOf = ({ body }) => readMarker(body, 'stale')?.file;
const openItems = (story) => story.items.filter(({ closedOn }) => !closedOn);
const isDashboard = ({ labels }) => labels?.includes('reverify-dashboard');

function upstreamMoves(story, next) {
  const versions = story.commits
    .at(-1)
    .versions.map((version) => (next() < 0.07 ? [0, 0, 1, 2, 3, GONE][Math.floor(next() * 6)] : version));
  if (next() < 0.8) story.commits.push({ sha: hashOf([story.night, versions]), versions });
  story.down = versions.flatMap((_, piece) => (next() < 0.05 ? [piece] : []));
}

function merge(story, item) {
  const { from, files } = story.branches[item.branch];
  if (Object.keys(files).some((file) => story.main[file] !== from[file])) return; // a conflict
  Object.assign(story.main, files);
  Object.assign(item, { closedOn: dayOf(story), merged: true });
}

function peopleMove(story, next, record) {
  for (const item of openItems(story)) {
    if (next() < 0.12 && item.body.includes('- [ ]')) {
      item.body = item.body.replace('- [ ]', '- [x]');
      for (const { commit } of readMarker(item.body, 'stale').showing.repins)
        record.accepted.add(`${fileOf(item)} ${commit}`);
    } else if (next() < 0.02) item.body = item.body.replace('- [x]', '- [ ]');
    if (next() < 0.06 && item.branch) {
      const branch = story.branches[item.branch];
      const [file] = Object.keys(branch.files);
      const commit = `fix ${record.commits.length}`;
      record.commits.push(commit);
      setBranch(story, item.branch, {
        ...branch,
        files: { ...branch.files, [file]: `${branch.files[file]}${commit}\n` },
        people: [...branch.people, commit],
        accepted: false,
      });
    }
    if (next() < 0.12 && item.branch) merge(story, item);
    else if (next() < 0.06) item.closedOn = dayOf(story);
    if (item.closedOn && item.branch && next() < 0.4) delete story.branches[item.branch];
  }
  for (const [file, text] of Object.entries(story.main)) {
    if (next() < 0.02) story.main[file] = `${text}Edited.\n`;
    else if (next() < 0.08) story.main[file] = text.replace('status: stale', 'status: current');
  }
}

async function assertSound(story, record, whole) {
  const open = openItems(story);
  const subjects = open.map((item) => fileOf(item) ?? item.branch ?? 'dashboard');
  assert.equal(new Set(subjects).size, subjects.length, `a duplicate among ${subjects}`);
  assert.ok(story.items.filter(isDashboard).length <= 1, 'two dashboards');
  assert.equal(new Set(story.comments.map(({ number }) => number)).size, story.comments.length, 'two comments');
  for (const { branch } of open) assert.ok(!branch || story.branches[branch], 'an open pull request lost its branch');
  // A pull request, open or closed, keeps the commits that its head has.
  for (const commit of record.commits)
    assert.ok(
      story.items.some(({ people }) => people?.includes(commit)),
      `${commit} was lost`,
    );

  for (const { from, files } of Object.values(story.branches)) {
    for (const [file, text] of Object.entries(files)) {
      const [before, after] = [await noteOf(file, from[file]), await noteOf(file, text)];
      for (const [i, source] of after.sources.entries()) {
        const same = versionAt(story, source) === versionAt(story, before.sources[i]);
        const compared =
          source.commit === before.sources[i].commit || record.compared.has(`${source.url} ${source.commit}`);
        assert.ok(
          compared && (same || record.accepted.has(`${file} ${source.commit}`)),
          `${file} is renewed at a commit that nobody vouched for`,
        );
      }
    }
  }
  const dashboard = story.items.find(isDashboard)?.body ?? '';
  const verified = open.find(({ branch }) => branch === 'reverify/verified');
  for (const { note, report } of whole ? (await nightOf(story)).subjects : []) {
    if (report.outcome !== 'stale' && note.status !== 'stale') continue;
    assert.ok(
      subjects.includes(note.file) || dashboard.includes(note.file),
      `${note.file} is stale, and nothing says so`,
    );
    assert.ok(
      !verified || verified.people.length || !story.branches[verified.branch].files[note.file],
      `${note.file} is stale, and proposed as verified`,
    );
  }
}

async function assertCutsAreCompleted(before, after, writes, names) {
  const endState = ({ items, comments, branches }) => ({ items, comments, branches });
  for (let cutAt = 0; cutAt < writes; cutAt++) {
    const story = { ...structuredClone(before), cutAt };
    await assert.rejects(runBot(story, names), /cut off/);
    await runBot(Object.assign(story, { cutAt: -1 }), names);
    assert.deepEqual(endState(story), endState(after), `cut at write ${cutAt}`);
  }
}

async function tell(seed) {
  const next = random(seed);
  const pick = (...options) => options[Math.floor(next() * options.length)];
  const story = newStory(NOTES, {
    maxOpen: pick(1, 2, 10),
    refreshAfterDays: pick(0, 3, 7),
    onChange: pick('pull-request', 'pull-request', 'issue'),
  });
  const record = { commits: [], accepted: new Set(), compared: new Set() };
  for (; story.night < NIGHTS; story.night++) {
    upstreamMoves(story, next);
    peopleMove(story, next, record);
    for (let piece = 0; piece <= NOTES; piece++)
      if (!story.down.includes(piece))
        record.compared.add(`https://github.com/acme/r${piece} ${story.commits.at(-1).sha}`);
    const names = next() < 0.15 ? [pick(...Object.keys(story.main))] : [];
    try {
      const before = seed % 5 === 0 && structuredClone(story);
      const writes = await runBot(story, names);
      await assertSound(story, record, !names.length);
      assert.equal(await runBot(story, names), 0, `the second run wrote: ${story.done}`);
      if (before) await assertCutsAreCompleted(before, story, writes, names);
    } catch (error) {
      throw Object.assign(error, { message: `story ${seed}, night ${story.night}: ${error.message}` });
    }
  }
  return story;
}

test(`${STORIES} stories of ${NIGHTS} nights, every fifth also cut off at each write`, {
  timeout: 900_000,
}, async () => {
  const seen = new Set();
  for (let seed = 1; seed <= STORIES; seed++) {
    const { items, comments } = await tell(seed);
    for (const { body, merged, people, branch } of items)
      seen.add(
        `${readMarker(body, 'stale')?.phase} ${Boolean(branch)} ${isTicked(body)} ${Boolean(merged)} ${people?.length > 0}`,
      );
    if (comments.length) seen.add('comment');
  }
  for (const kind of [
    'comment',
    'accepted true true true true',
    'asking true true true false',
    'withdrawn true false false false',
    'asking false true false false',
  ])
    assert.ok(seen.has(kind), `no story had: ${kind}`);
});
