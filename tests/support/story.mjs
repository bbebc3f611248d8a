// A whole world in memory, as plain data that can be copied: upstream, the notes, and a forge.
// The planner, the edits and the carrying out are the real ones.
import { createHash } from 'node:crypto';
import { blobId } from '../../src/bot/branches.ts';
import { describeAction } from '../../src/bot/describe.ts';
import { PullRequestsForbidden } from '../../src/bot/forge.ts';
import { carryOut, planAgainst } from '../../src/bot/publish.ts';
import { readNote } from '../../src/notes/read.ts';
import { validateSettings } from '../../src/settings/parse.ts';
import { isSetAside, outcomeOf } from '../../src/verify/outcome.ts';
import { NOT_COMPARED } from '../../src/verify/report.ts';
import { note } from './harness.mjs';

export const GONE = -1;
export const hashOf = (value) => createHash('sha1').update(JSON.stringify(value)).digest('hex');
export const dayOf = ({ night }) => new Date(Date.UTC(2027, 0, 1 + night)).toISOString().slice(0, 10);
const parsed = new Map();
export const noteOf = (file, text) => parsed.getOrInsertComputed(file + text, () => readNote(file, Buffer.from(text)));

/** Note `n` cites the pieces of code `n` and `n + 1`. A commit is the version of each piece. */
export function newStory(count, settings) {
  const first = { sha: hashOf('first'), versions: Array(count + 1).fill(0) };
  const source = (piece) => ({
    url: `https://github.com/acme/r${piece}`,
    commit: first.sha,
    path: piece ? `p${piece}.py:1-2` : 'p0.py',
    date: '2026-01-05',
  });
  const main = Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`n${n}.md`, note(`n${n}`, [source(n), source(n + 1)])]),
  );
  return {
    night: 0,
    settings,
    commits: [first],
    down: [],
    main,
    branches: {},
    items: [],
    comments: [],
    writes: 0,
    cutAt: -1,
    mayOpenPulls: true,
  };
}

export function versionAt(story, { url, commit }) {
  return story.commits.find(({ sha }) => sha === commit).versions[url.at(-1)];
}

function findingOf(story, source) {
  const { sha: latest, versions } = story.commits.at(-1);
  const piece = Number(source.url.at(-1));
  if (story.down.includes(piece)) return NOT_COMPARED;
  const verdict =
    versions[piece] === versionAt(story, source) ? 'unchanged' : versions[piece] === GONE ? 'gone' : 'changed';
  const place = { file: `p${piece}.py`, lines: piece ? [1, 2] : undefined };
  const target = { verdict, ...place, pinned: place, diff: `+version ${versions[piece]}` };
  const fingerprint = verdict === 'unchanged' ? undefined : hashOf([piece, versions[piece]]);
  return {
    ...NOT_COMPARED,
    reason: undefined,
    verdict,
    pin: source.commit,
    latest,
    now: source.path,
    targets: [target],
    fingerprint,
  };
}

export async function nightOf(story, names = []) {
  const settings = validateSettings(story.settings, 'story');
  const subjects = [];
  for (const [file, text] of Object.entries(story.main)) {
    const own = await noteOf(file, text);
    const sources = (names.length || !isSetAside(own, settings) ? own.sources : []).map((source) => ({
      ...source,
      ...findingOf(story, source),
    }));
    subjects.push({
      note: own,
      report:
        !names.length || names.includes(file)
          ? { file, id: own.id, sources, ...outcomeOf(own, sources, settings) }
          : undefined,
    });
  }
  return { subjects, named: names.length > 0, settings, today: dayOf(story) };
}

/** A branch is what it started from, the files that it changes, and the commits of people in it. */
export function setBranch(story, name, { from, files, people = [], accepted = false }) {
  const head = hashOf([from, files, people, accepted]);
  story.branches[name] = { from, files, people, accepted, head };
  for (const item of story.items) if (item.branch === name && !item.closedOn) Object.assign(item, { head, people });
}

function destination(story) {
  const write = () => {
    if (story.writes++ === story.cutAt) throw new Error('cut off');
  };
  const add = (fields) => story.items.push({ ...fields, number: story.items.length + 1, author: 'bot' });
  const listed = (fits) => story.items.filter(fits).map((item) => ({ ...item }));
  const forge = {
    pulls: async (since) => listed(({ branch, closedOn }) => branch && (since ? closedOn >= since : !closedOn)),
    issues: async (label, state, since) =>
      listed(
        ({ labels, closedOn }) =>
          labels?.includes(label) && { all: true, open: !closedOn, closed: closedOn >= since }[state],
      ),
    ownComments: async ({ number }) => story.comments.filter((comment) => comment.number === number),
    bodyNow: async ({ number }) => story.items[number - 1].body,
    async openPull(branch, _base, text) {
      if (!story.mayOpenPulls) throw new PullRequestsForbidden();
      write();
      const { head, people } = story.branches[branch];
      return add({ ...text, branch, head, people });
    },
    async openIssue(labels, text) {
      write();
      return add({ ...text, labels });
    },
    async edit({ number }, { state, ...text }) {
      write();
      Object.assign(
        story.items[number - 1],
        text,
        state && { closedOn: state === 'closed' ? dayOf(story) : undefined },
      );
    },
    async comment({ number }, body, replaces) {
      write();
      if (replaces) story.comments[replaces - 1].body = body;
      else story.comments.push({ id: story.comments.length + 1, number, body });
    },
  };
  const clone = {
    async branches(noteOn) {
      const branches = new Map();
      for (const [name, { from, files, people, accepted, head }] of Object.entries(story.branches)) {
        const edits = people.length
          ? []
          : Object.entries(files).map(([file, text]) => [
              file,
              { from: blobId(Buffer.from(from[file])), bytes: Buffer.from(text) },
            ]);
        const file = people.length ? noteOn(name) : undefined;
        branches.set(name, {
          head,
          accepted,
          sealed: !people.length,
          edits: new Map(edits),
          note: file && (await noteOf(file, files[file] ?? from[file])),
        });
      }
      return branches;
    },
    async push(pushes) {
      write();
      for (const { branch, lease, commit } of pushes) {
        const old = story.branches[branch];
        if (old?.head !== lease) throw new Error('stale lease');
        const files = Object.fromEntries([...(commit?.files ?? [])].map(([file, bytes]) => [file, String(bytes)]));
        if (!commit) delete story.branches[branch];
        else
          setBranch(story, branch, {
            ...(commit.onTop ? { ...old, files: { ...old.files, ...files } } : { from: { ...story.main }, files }),
            accepted: commit.accepted,
          });
      }
    },
  };
  return { forge, clone, base: 'main' };
}

/** Runs the bot, and says how many writes it made. */
export async function runBot(story, names) {
  story.writes = 0;
  const place = destination(story);
  story.done = [];
  await carryOut(await planAgainst(place, await nightOf(story, names)), place, (action) =>
    story.done.push(describeAction(action)),
  );
  return story.writes;
}
