import { type InitOptions, init, PLACEHOLDER } from '../jobs/init.ts';
import { counted } from '../markdown.ts';
import { shellWord } from '../report/text.ts';

export async function initCommand(options: InitOptions): Promise<void> {
  const { notes, action, files } = await init(process.cwd(), options);
  const written = files.filter((file) => file.written).map(({ file }) => shellWord(file));
  const steps = [
    action === PLACEHOLDER &&
      written.length > 0 &&
      `Replace OWNER in these files with the account that holds your copy of reverify (or give --action next time).`,
    'On GitHub, under Settings > Actions > General, switch on\n     "Allow GitHub Actions to create and approve pull requests".',
    'Choose changedStatus in the config: the status that a note is given when its cited code changes.\n     It is "stale". If that word is too strong for what nobody has read yet, use "needs-review".',
    written.length > 0 && `git add ${written.join(' ')} && git commit -m "Verify sources nightly" && git push`,
  ].filter(Boolean);
  console.log(
    notes
      ? `Found ${counted(notes, 'note')}.`
      : 'Found no note yet: a note is Markdown with "sources" in its frontmatter.',
  );
  for (const { file, written: isNew } of files) console.log(isNew ? `Wrote ${file}` : `Kept ${file}, which was there`);
  console.log(
    `\nNext:\n${steps.map((step, i) => `  ${i + 1}. ${step}`).join('\n')}\n\nTo see what the first night would open: reverify run --dry-run`,
  );
}
