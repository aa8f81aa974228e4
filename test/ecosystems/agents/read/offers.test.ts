import t from 'tap';
import { compareParts } from '../../../../src/ecosystems/agents/read/offers.js';
import { skillText, treeOf } from '../../../support/trees.js';

const PLUGIN = {
  '.claude-plugin/plugin.json': { name: 'kit', version: '1.0.0' },
  'skills/notes/SKILL.md': skillText('notes'),
  'commands/ship.md': 'Ship it.',
  'agents/one.md': skillText('critic'),
  '.mcp.json': { mcpServers: { db: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/db.js'] } } },
};

for (const [title, edits, want] of [
  [
    'a renamed skill',
    { 'skills/notes/SKILL.md': undefined, 'skills/memo/SKILL.md': skillText('memo') },
    ['/kit:notes'],
  ],
  ['a command that is gone', { 'commands/ship.md': undefined }, ['/kit:ship']],
  ['a renamed agent', { 'agents/one.md': skillText('judge') }, ['@agent-kit:critic']],
  ["an agent's renamed file", { 'agents/one.md': undefined, 'agents/two.md': skillText('critic') }, []],
  ['a server that is gone', { '.mcp.json': undefined }, ['mcp__db__*']],
  ['a renamed plugin', { '.claude-plugin/plugin.json': { name: 'set' } }, ['/plugin install kit']],
  ['new words', { 'commands/ship.md': 'Ship it now.' }, []],
]) {
  const { breaks } = compareParts(treeOf(t, PLUGIN), treeOf(t, Object.assign({}, PLUGIN, edits)));
  t.strictSame(
    breaks.map(({ usage }) => usage),
    want,
    title,
  );
}
