import t from 'tap';
import { parse } from 'yaml';
import { validatorFor } from '../../src/core/validators.js';
import { configText } from '../../src/commands/init/config-text.js';
import { steadyPhrase } from '../../src/commands/init/starter.js';

t.test('every commented setting is valid', async (t) => {
  const key = `SHA256:${'a'.repeat(43)}`;
  for (const facts of [
    { hasHost: false },
    { hasHost: true, skill: {} },
    { hasHost: true, silent: { command: 'a' }, otherHosts: ['pnpm'] },
  ]) {
    const text = configText({ key, hasBehavior: true, servers: {}, otherHosts: [], ...facts });
    const enabled = parse(text.replaceAll(/^( *)# (?= *(?:- |[a-z_]+:))/gm, '$1'));
    t.ok(validatorFor('config')(enabled));
    t.ok(enabled.waive && enabled.require.os);
  }
});

t.test('an expected phrase stops where output may change', async (t) => {
  for (const [output, phrase] of [
    ['greet v1.2.3\nUsage: greet NAME', 'Usage: greet NAME'],
    ['Saved to <tmp>/work/a.txt', 'Saved to'],
    ['Finished in 12ms', 'Finished in'],
    ['{}\n42', undefined],
  ]) {
    t.equal(steadyPhrase(output), phrase);
  }
});
