import t from 'tap';
import { world } from '../support/world.js';
import { readPage } from './pages.js';

const flagsIn = (text) =>
  [...new Set(text.match(/(?<![\w-])--[a-z][a-z-]*/g))].sort((a, b) => a.localeCompare(b));

/** The first column of one of the lists in a help text. */
function listed(help, heading) {
  const [, list = ''] = new RegExp(`^${heading}:\\n((?: .*\\n)+)`, 'm').exec(help) ?? [];
  return [...list.matchAll(/^ {2}(\S+(?: \S+)*)/gm)]
    .map(([, term]) => term)
    .filter((term) => !/^(help|-h,)/.test(term));
}

/** Each command that does a job, with its flags. */
async function commandsBelow(user, path) {
  const { stdout } = await user.cli([...path, '--help']);
  const names = listed(stdout, 'Commands').map((term) => term.split(' ')[0]);
  if (names.length === 0) return [[path.join(' '), flagsIn(listed(stdout, 'Options').join(' '))]];
  const commands = [];
  for (const name of names) commands.push(...(await commandsBelow(user, [...path, name])));
  return commands;
}

t.test('the reference has the commands and flags that --help lists, and no others', async (t) => {
  const sections = readPage('docs/commands.md').split(/^### /m).slice(1);
  const documented = sections.map((section) => [section.split('\n')[0], flagsIn(section)]);
  t.strictSame(Object.fromEntries(documented), Object.fromEntries(await commandsBelow(world(t), [])));
});
