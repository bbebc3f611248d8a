// Plain Markdown that cites code by permalink.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../support/harness.mjs';
import { play } from '../support/play.mjs';
import { GATE, HEADER } from '../support/samples.mjs';
import { swap } from '../support/world.mjs';

function guide(w, after, text) {
  const repo = w.upstream([{ 'gate.py': GATE }, { 'gate.py': after }]);
  const at = (i) => (fragment) => `${repo.url}/blob/${repo.commits[i].sha}/gate.py${fragment}`;
  const file = join(w.dir, 'docs/guide.md');
  w.configure('links: ["docs/**/*.md"]\n');
  write(file, text(at(0), repo));
  return {
    latest: at(1),
    read: () => readFileSync(file, 'utf8'),
    sources: async () => (await w.check()).notes[0].sources,
  };
}

play({
  'every way of writing a link is found, with its line': async (w) => {
    const { sources } = guide(
      w,
      HEADER + swap(GATE, '30', '60'),
      (url) =>
        `[a](${url('#L12-L17')})\n\nSee ${url('#L23-L28')}.\n\n<${url('?plain=1#L3')}>\n\n[b][ref]\n\n[ref]: ${url('#L12C5-L17C9')} "title"\n\n<a href="${url('#L19-L20')}">c</a>\n`,
    );
    assert.deepEqual(
      (await sources()).map((s) => [s.line, s.verdict]),
      [
        [1, 'moved'],
        [3, 'changed'],
        [5, 'moved'],
        [9, 'moved'],
        [11, 'moved'],
      ],
    );
  },
  'examples in code, and links that name no commit, are not compared': async (w) => {
    const { sources } = guide(
      w,
      HEADER + GATE,
      (url, repo) =>
        `\`${url('#L3')}\`\n\n\`\`\`\n${url('#L3')}\n\`\`\`\n\n${repo.url}/issues/3\n\n${repo.url}/blob/main/gate.py#L3\n\n${url('#L3')}\n`,
    );
    assert.deepEqual(
      (await sources()).map((s) => s.verdict),
      ['unpinned', 'moved'],
    );
  },
  'update re-pins the links that hold, and no other byte': async (w) => {
    const text = (holds, differs) =>
      `Café 😀 [a](${holds('#L12-L17')})  and ${holds('?plain=1#L3')}.\r\n\r\n* [b](${differs('#L23-L28')})\r\n`;
    let pinned;
    const { latest, read } = guide(w, HEADER + swap(GATE, '30', '60'), (url) => {
      pinned = url;
      return text(url, url);
    });
    await w.run('update');
    assert.equal(
      read(),
      text((fragment) => latest({ '#L12-L17': '#L15-L20', '?plain=1#L3': '?plain=1#L6' }[fragment]), pinned),
    );
  },
  'a file named on the command line needs no setting': async (w) => {
    guide(w, swap(GATE, '30', '60'), (url) => `${url('#L23-L28')}\n`);
    w.configure();
    const report = await w.check(['docs/guide.md']);
    assert.deepEqual([report.code, report.notes[0].outcome], [1, 'stale']);
  },
});
