// The commands and their options. What they do is imported only once one is run, so that --help is instant.
import { Command, Option } from 'commander';
import { manifest } from '../package.ts';

const checking = () => import('./checking.ts');
const publishing = () => import('./publishing.ts');
const NOTES = 'a file, a folder or an id; with none, all notes';

export function createProgram(): Command {
  const program = new Command('reverify')
    .description("Finds out which notes about someone else's code still stand.")
    .version(manifest().version)
    .exitOverride()
    .addHelpText(
      'after',
      examples(
        ['init', 'set up the nightly run'],
        ['check', 'which notes still stand?'],
        ['check my-note', 'read what changed under one note'],
        ['accept my-note', 'I read it, and the note holds'],
      ),
    )
    .addHelpText('after', '\nExit codes: 0 all is well, 1 a note is stale or blocked, 2 the job could not be done.');
  const command = (name: string, description: string, ...shown: Example[]) =>
    program
      .command(name)
      .description(description)
      .option('--config <file>', 'the settings (default: reverify.yml, else config/reverify.yml)')
      .option('--state <folder>', 'the cache (default: .reverify)')
      .addHelpText('after', examples(...shown));
  const format = () =>
    new Option('--format <format>', 'how to write the report').choices(['text', 'json', 'markdown']).default('text');
  const reports = () =>
    new Option(
      '--reports <path>',
      "take the findings from the shards' JSON reports, a file or a folder; repeatable",
    ).argParser((path, earlier: string[] = []) => [...earlier, path]);

  command(
    'check',
    'Compare the cited code and report. Writes no note.',
    ['check', 'all notes'],
    ['check research/gate.md', 'one note, with its diffs'],
    ['check --format json', 'for programs'],
    ["check 'https://github.com/OWNER/NAME/blob/SHA/gate.py#L12-L17'", 'one permalink'],
  )
    .argument('[note...]', `a permalink, ${NOTES}`)
    .addOption(format())
    .addOption(new Option('--shard <i/n>', 'fetch only the i-th of n shares of the repositories').conflicts('reports'))
    .addOption(reports())
    .action(async (names, options) => (await checking()).checkCommand(names, options));
  command(
    'update',
    'Check, then re-pin the notes that hold and mark the stale ones.',
    ['update', 'all notes'],
    ['update docs/guide.md', "one file's permalinks"],
  )
    .argument('[note...]', NOTES)
    .addOption(format())
    .action(async (names, options) => (await checking()).updateCommand(names, options));
  command(
    'accept',
    'Say that a note still holds after the change that "check <note>" showed.',
    ['check gate', 'read the diff'],
    ['accept gate', 're-pin to what it showed'],
  )
    .argument('<note...>', 'a file, a folder or an id')
    .action(async (names, options) => (await checking()).acceptCommand(names, options));
  command(
    'run',
    "Check the notes on origin's default branch, and bring pull requests and issues in line.",
    ['run --dry-run', 'say what would be opened'],
    ['run gate', 'for one note, even if it is not due'],
  )
    .argument('[note...]', NOTES)
    .option('--dry-run', 'print the plan and write nothing')
    .addOption(reports())
    .action(async (names, options) => (await publishing()).runCommand(names, options));
  command(
    'schedule',
    'Do "run" on a cron expression, until stopped.',
    ['schedule', 'every night at 03:17 UTC'],
    ["schedule --cron '30 2 * * 1-5' --timezone Europe/Oslo", 'on weekdays'],
  )
    .option('--cron <expression>', 'when to run', '17 3 * * *')
    .option('--timezone <zone>', 'an IANA time zone', 'UTC')
    .option('--dry-run', 'print each plan and write nothing')
    .action(async (options) => (await publishing()).scheduleCommand(options));
  command(
    'init',
    'Write the config and the nightly workflow. Overwrites nothing.',
    ['init', 'then commit what it wrote'],
    ['init --pull-requests', 'also check notes in pull requests'],
  )
    .option('--action <owner/name@ref>', 'the copy of the reverify Action that the workflows use')
    .option('--pull-requests', 'also write a workflow that checks the notes a pull request touches')
    .option('--shards <n>', 'split the nightly run between n runners')
    .action(async (options) => (await import('./init.ts')).initCommand(options));
  return program;
}

type Example = [command: string, meaning: string];

function examples(...shown: Example[]): string {
  return `\nExamples:\n${shown.map(([command, meaning]) => `  reverify ${command.padEnd(24)} # ${meaning}`).join('\n')}`;
}
