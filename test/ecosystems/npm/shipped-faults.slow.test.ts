// Faults of the kinds that real plugins have shipped with, each put into the example and caught by the command.
import { cpSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../../src/core/product.js';
import { prove, troubles } from '../../support/results.js';
import { world } from '../../support/world.js';

const SKILL = 'skills/release-notes/SKILL.md';
const [PLUGIN, CATALOG] = ['.claude-plugin/plugin.json', '.claude-plugin/marketplace.json'];
const edit = (path, before, after) => (user) =>
  user.write({ [path]: user.read(path).replace(before, after) });

function swapManifests(user) {
  user.write({ [PLUGIN]: user.read(CATALOG), [CATALOG]: user.read(PLUGIN) });
}

function linkSkillFromOutside(user) {
  renameSync(join(user.dir, 'skills/release-notes'), join(user.root, 'release-notes'));
  symlinkSync('../../release-notes', join(user.dir, 'skills/release-notes'));
}

function addHookWithNoExecuteBit(user) {
  const hooks = [{ type: 'command', command: '"${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"' }];
  user.write({ 'hooks/hooks.json': { hooks: { SessionStart: [{ hooks }] } }, 'hooks/start.sh': 'true\n' });
}

function importChattyDependency(user) {
  user.write({ 'vendor/settings.mjs': "console.log('settings loaded');" });
  edit('server.mjs', /^import /m, "import './vendor/settings.mjs';\nimport ")(user);
}

const FAULTS = [
  [edit(SKILL, 'Use when', 'Use when:'), 'package/skills', 'skill-yaml-colon'],
  [edit(SKILL, '---', '--- '), 'package/skills', 'skill-fence-padded'],
  [edit(SKILL, /^/, '\ufeff'), 'package/skills', 'skill-bom'],
  [edit(SKILL, 'name: release-notes', `name: ${'a'.repeat(65)}`), 'package/skills', 'skill-field-too-long'],
  [edit(SKILL, 'Use when', 'and more '.repeat(120)), 'package/skills', 'skill-field-too-long'],
  [edit(CATALOG, '"source"', '"version": "0.9.0", "source"'), 'package/versions', 'version-mismatch'],
  [swapManifests, 'package/plugins', 'plugin-manifest-swapped'],
  [linkSkillFromOutside, 'package/plugins', 'plugin-link-outside'],
  [addHookWithNoExecuteBit, 'package/plugins', 'plugin-script-not-executable'],
  [importChattyDependency, 'host/lifecycle', 'mcp-stdout-noise'],
];

function example(t) {
  const user = world(t);
  cpSync(join(PRODUCT_ROOT, 'examples/skill-plugin'), user.dir, { recursive: true });
  return user;
}

t.test('with no fault', async (t) => {
  const run = await prove(example(t), ['--host', 'mcp', '--layer', 'package', '--layer', 'host']);
  t.strictSame(troubles(run), {});
});

t.test("a skill's name that differs from its folder is a warning", async (t) => {
  const user = example(t);
  edit(SKILL, 'name: release-notes', 'name: notes')(user);
  const { code, results } = await prove(user, ['--host', 'mcp', '--only', 'package/skills']);
  const findings = results['package/skills'].observed_evidence.findings;
  t.strictSame(
    [code, findings.map((each) => `${each.severity} ${each.code}`)],
    [0, ['warning skill-name-mismatch']],
  );
});

for (const [breakIt, id, code] of FAULTS) {
  t.test(code, async (t) => {
    const user = example(t);
    breakIt(user);
    const run = await prove(user, ['--host', 'mcp', '--only', id]);
    t.match([run.code, run.gists[id]], [1, new RegExp(`^fail .*${String(code)}`)]);
  });
}
