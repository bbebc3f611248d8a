// Moves that take more than one step to follow.
import { expect } from 'vitest';
import { play } from '../support/play.mjs';
import { CLIENT, CONNECT, GATE, HEADER, OTHER } from '../support/samples.mjs';
import { cited, swap } from '../support/world.mjs';

const WITHOUT_CONNECT = swap(GATE, `\n\n${CONNECT}`, '');
const WRAPPED = swap(
  CONNECT,
  'open(address, attempt=attempt, timeout=30)',
  'open(\n            address, attempt=attempt, timeout=30\n        )',
);
const from = (after, path, expected) => cited({ 'gate.py': GATE }, after, path, expected);
const filler = (name) => Array.from({ length: 30 }, (_, i) => `${name}_${i} = build_${name}(${i})\n`).join('');

play({
  'a chain of renames': (w) => {
    const repo = w.upstream([
      { 'gate.py': GATE },
      { 'gate.py': null, 'a/door.py': GATE },
      { 'a/door.py': null, 'b/c/portal.py': HEADER + GATE },
    ]);
    return w.expect(repo.cite('gate.py:Gate.ask,3'), { verdict: 'moved', now: 'b/c/portal.py:Gate.ask,6' });
  },
  'a rename with heavy edits': cited(
    { 'gate.py': filler('old') + CONNECT },
    { 'gate.py': null, 'net.py': `${filler('fresh')}\n${CONNECT}` },
    'gate.py:31-36',
    { verdict: 'moved', now: 'net.py:32-37' },
  ),
  'a file split in two': from(
    { 'gate.py': null, 'gate/ask.py': WITHOUT_CONNECT, 'gate/net.py': CONNECT },
    'gate.py:Gate,connect',
    { verdict: 'moved', now: 'gate/ask.py:Gate, gate/net.py:connect' },
  ),
  'moved and reformatted': from({ 'gate.py': WITHOUT_CONNECT, 'net.py': WRAPPED }, 'gate.py:23-28', {
    verdict: 'reformatted',
    now: 'net.py:1-8',
  }),
  'moved, leaving an import': from(
    { 'gate.py': `from net import connect\n${WITHOUT_CONNECT}`, 'net.py': CONNECT },
    'gate.py:connect',
    { verdict: 'moved', now: 'net.py:connect' },
  ),
  'moved and renamed': from(
    { 'gate.py': WITHOUT_CONNECT, 'net.py': swap(CONNECT, 'connect', 'dial') },
    'gate.py:connect',
    { verdict: 'changed', now: 'net.py:dial' },
  ),
  'moved into two files': from(
    { 'gate.py': WITHOUT_CONNECT, 'a.py': CONNECT, 'b.py': CONNECT },
    'gate.py:connect',
    'gone',
  ),
  'moved into a string in another file': from(
    { 'gate.py': WITHOUT_CONNECT, 'net.py': `OLD = '''\n${CONNECT}'''\n` },
    'gate.py:23-28',
    ['changed', 'gone'],
  ),
  'a constant moved': from(
    { 'gate.py': swap(GATE, 'RETRIES = 3', 'from limits import RETRIES'), 'limits.py': `${HEADER}RETRIES = 3\n` },
    'gate.py:RETRIES',
    { verdict: 'moved', now: 'limits.py:RETRIES' },
  ),
  'a short constant renamed': from({ 'gate.py': GATE.replaceAll('RETRIES', 'ATTEMPTS') }, 'gate.py:RETRIES', {
    verdict: 'changed',
    now: 'gate.py:ATTEMPTS',
  }),
  'a short method renamed': from({ 'gate.py': swap(GATE, 'def close', 'def shut') }, 'gate.py:Gate.close', {
    verdict: 'changed',
    now: 'gate.py:Gate.shut',
  }),
  'a deleted function is not taken for the unrelated one in its place': from(
    { 'gate.py': swap(GATE, CONNECT, OTHER) },
    'gate.py:connect',
    'gone',
  ),
  'a heading renamed': cited(
    { 'a.md': '# A\n\n## Set up\n\nRun the installer, and then sign in.\n' },
    { 'a.md': '# A\n\n## Install\n\nRun the installer, and then sign in.\n' },
    'a.md:Set up',
    { verdict: 'changed', now: 'a.md:Install' },
  ),
  'JavaScript became TypeScript': cited({ 'gate.js': CLIENT }, { 'gate.js': null, 'gate.ts': CLIENT }, 'gate.js:9-11', {
    verdict: 'moved',
    now: 'gate.ts:9-11',
  }),
  'a whole file renamed and changed': from({ 'gate.py': null, 'door.py': swap(GATE, '30', '60') }, 'gate.py', {
    verdict: 'changed',
    now: 'door.py',
  }),
  'the commits are named across a rename': async (w) => {
    const repo = w.upstream([{ 'gate.py': GATE }]);
    const first = repo.commit({ 'gate.py': swap(GATE, '30', '45') });
    repo.commit({ 'gate.py': null, 'net/gate.py': swap(GATE, '30', '45') });
    const last = repo.commit({ 'net/gate.py': swap(GATE, '30', '60') });
    expect((await w.expect(repo.cite('gate.py:connect'), 'changed')).commits.map(({ sha }) => sha)).toEqual([
      last,
      first,
    ]);
  },
  'the commits follow the code, and not what stays in the file that it left': async (w) => {
    // It has one line in common with the cited function.
    const sibling = (name) =>
      `def reuse(${name}):\n    for session in ${name}:\n        if session.ready:\n            yield 1\n`;
    const net = (seconds) => `${sibling('pool')}\n\n${swap(CONNECT, 'timeout=30', `timeout=${seconds}`)}`;
    const gate = (word) => WITHOUT_CONNECT.replaceAll('request', word);
    const repo = w.upstream([
      { 'gate.py': GATE, 'net.py': sibling('idle') },
      { 'net.py': sibling('pool') },
      { 'gate.py': gate('request'), 'net.py': net(30) },
      { 'gate.py': gate('call') },
    ]);
    const sha = repo.commit({ 'gate.py': HEADER + gate('call'), 'net.py': net(60) });
    const { now, commits } = await w.expect(repo.cite('gate.py:23-28'), 'changed');
    expect([now, commits.map((commit) => commit.sha)]).toEqual(['net.py:7-12', [sha]]);
  },
  'the commits follow code that stood elsewhere in its file for a while': async (w) => {
    const connect = (seconds) => swap(CONNECT, 'timeout=30', `timeout=${seconds}`);
    const below = (seconds) => ({ 'gate.py': swap(GATE, CONNECT, connect(seconds)) });
    const above = (seconds) => ({
      'gate.py': swap(WITHOUT_CONNECT, 'class Gate', `${connect(seconds)}\n\nclass Gate`),
    });
    const repo = w.upstream([below(30), below(40), above(40), above(50), below(50), below(60)]);
    const { commits } = await w.expect(repo.cite('gate.py:23-28'), 'changed');
    expect(commits.map(({ sha }) => sha)).toEqual([5, 3, 1].map((i) => repo.commits[i].sha));
  },
  'the commits of a line that keeps changing are not hidden by its twin': async (w) => {
    const text = (count) => ({ 'a.toml': `[read]\nretries = 3\n\n[write]\nretries = ${count}\ntimeout = 1\n` });
    const repo = w.upstream([3, 4, 5, 6].map(text));
    const { commits } = await w.expect(repo.cite('a.toml:5'), 'changed');
    expect(commits.map(({ sha }) => sha)).toEqual([3, 2, 1].map((i) => repo.commits[i].sha));
  },
  'the commit that deleted the code is named': async (w) => {
    const repo = w.upstream([
      { 'gate.py': GATE },
      { 'gate.py': HEADER + GATE },
      { 'gate.py': HEADER + WITHOUT_CONNECT },
      { 'gate.py': WITHOUT_CONNECT },
    ]);
    expect((await w.expect(repo.cite('gate.py:23-28'), 'gone')).commits.map(({ sha }) => sha)).toEqual([
      repo.commits[2].sha,
    ]);
  },
  'a helper that a cited symbol calls is pointed out': async (w) => {
    const text = (factor) =>
      `${swap(OTHER, '2', factor)}\n\ndef total(values):\n    return sum(unrelated(value) for value in values)\n`;
    expect(
      (await cited({ 'a.py': text('2') }, { 'a.py': text('3') }, 'a.py:total', 'unchanged')(w)).nearby,
    ).toMatchObject([{ symbol: 'unrelated' }]);
  },
});
