// Comments and strings around cited lines, in files that no parser reads.
import { expect, test } from 'vitest';
import { judge } from '../support/texts.mjs';

const CITED = 'limit_of_retries = first_value\ntimeout_in_seconds = second_value\n';

/** The verdict once `above` and `below` are put around the cited lines. */
function wrapped(file, above, below, head = 'start') {
  const text = (middle) => `${head}\n${middle}finish\n`;
  const first = head.split('\n').length + 1;
  return judge(file, text(CITED), text(`${above}\n${CITED}${below}\n`), `${first}-${first + 1}`).verdict;
}

test.each([
  ['a.css', '/*', '*/'],
  ['a.proto', 'done(); /* for now', '*/'],
  ['a.m', '#if 0\n#ifdef DEBUG\n#endif', '#endif'],
  ['a.groovy', "note = '''", "'''"],
  ['a.scala', '/*\n/** Its own comment. */', '*/'],
  ['a.dart', '/* /* inner */', '*/'],
  ['a.php', '/**', ' */'],
  ['a.php', "$old = <<<'CODE'\nCODE_NAME", 'CODE;'],
  ['a.tf', 'old = <<-EOT', '  EOT'],
  ['a.nix', "old = ''\n''$escaped", "'';"],
  ['a.sql', "-- it's off\n/*", '*/'],
  ['a.lua', '--[==[ x[y[1]]', ']==]'],
  ['a.lua', 'old = [[', ']]'],
  ['a.hs', "f' = 1 {- {- inner -}", '-}'],
  ['a.ml', '(*', '*)'],
  ['a.toml', 'old = """', '"""'],
  ['a.ex', '@doc """', '"""'],
  ['a.jl', '#=', '=#'],
  ['a.sh', ": <<'OFF'", 'OFF'],
  ['a.sh', ": '", "'"],
  ['a.sh', "ssh host '", "'"],
  ['a.sh', 'sh -c "cd "$(dirname "it\'s")"" "', '"'],
  ['a.php', "$old = 'it\\'s off", "';"],
  ['a.php', 'eval(\n  "', '");'],
  ['a.pl', '=pod', '=cut'],
  ['a.pl', 'my $old = "', '";'],
  ['a.pm', 'my $old = q{ {\\}}', '};'],
  ['a.t', 'print qq|', '|;'],
  ['a.ps1', '<#', '#>'],
  ['a.cmake', '#[[', ']]'],
  ['a.svelte', "<p>It's off</p>\n<!--", '-->'],
  ['a.vue', '<script>\n/*', '*/\n</script>'],
  ['a.cshtml', '@*', '*@'],
  ['a.j2', '{#', '#}'],
  ['a.xml', '<a/><!--', '-->'],
  ['Jenkinsfile', '  /*', '  */'],
  ['a.unheard-of', '<!--', '-->'],
])('%s: lines between %j and %j do not hold', (file, above, below) => {
  expect(wrapped(file, above, below)).toBe('changed');
});

test.each([
  ['a.css', '/* new */', '/* also new */'],
  ['a.groovy', "include 'src/*'", "exclude '**/*.tmp'"],
  ['a.proto', '// for /* all', '/* done */'],
  ['a.m', '#if 0\n#else', '#endif'],
  ['a.scala', "val quote = '\"' /* /* a */ b */", "val other = '\"'"],
  ['a.php', '# not /* this', '/* but this */'],
  ['a.sql', "-- it's new", "-- it's new too"],
  ['a.sh', 'cp src/* "$1" <<< word', 'ls */\nword'],
  ['a.sh', 'size=$((1 << bits))', 'echo "$size"'],
  ['a.sh', 'cat <<EOF\ntext\nEOF', 'cat <<EOF\ntext\nEOF'],
  ['a.sh', "echo it\\'s $'new\\''", "echo 'done'"],
  ['a.sh', 'echo "$(echo "it\'s")" # it\'s new', "echo 'done'"],
  ['a.php', "?><p>It's new</p><?php", "echo 'done';"],
  ['a.pl', '=begin html\n\n=end html\n\n=cut', '=pod\n\n=cut'],
  ['a.pl', 'local $" = ", "; $a =~ /[,"]/;', 'print "done";'],
  ['a.toml', '# """', '# """'],
  ['a.svelte', '<input accept="image/*" />', '<style>/* a */</style>'],
  ['a.svelte', 'const fence = /`/;', 'const text = `a`;'],
  ['a.svelte', 'const fence =\n  /`/;', 'const text = `a`;'],
  ['.gitignore', '/*', '!*/'],
  ['a.txt', 'see /* here', 'and */ here'],
])('%s: lines between %j and %j hold', (file, above, below) => {
  expect(wrapped(file, above, below)).toBe('moved');
});

test('a script without an extension is read as its first line says', () => {
  expect(wrapped('bin/deploy', ': <<OFF', 'OFF', '#!/usr/bin/env bash')).toBe('changed');
  expect(wrapped('bin/deploy', '"""', '"""', '#!/usr/bin/python3.12 -u')).toBe('changed');
  expect(wrapped('bin/deploy', ': <<OFF', 'OFF', '#!/usr/bin/python3.12 -u')).toBe('moved');
  // To a shell these are an empty string and an opening quote.
  expect(wrapped('bin/deploy', '"""', '"""', '#!/bin/sh')).toBe('changed');
});

test('a file that is too large to parse still shows its comments', () => {
  const head = `const table = "${'x'.repeat(300_000)}";`;
  expect(wrapped('a.js', '/*', '*/', head)).toBe('changed');
  expect(wrapped('a.js', '/**/', '/**/', head)).toBe('moved');
});

test('lines that come out of a comment do not hold, and those that stay in it do', () => {
  const commented = `/*\n${CITED}*/\n`;
  expect(judge('a.sql', commented, `\n${CITED}`, '2-3').verdict).toBe('changed');
  expect(judge('a.sql', commented, `select 1;\n${commented}`, '2-3').verdict).toBe('moved');
});
