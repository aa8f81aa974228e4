import { createServer } from 'node:http';
import { join } from 'node:path';
import t from 'tap';
import { pinnedFolder } from '../../../../src/ecosystems/npm/host/pinned.js';
import { needsHosts } from '../../../support/agents.js';
import { listen } from '../../../support/servers.js';
import { skillText } from '../../../support/trees.js';
import { tempFolder, world, writeFiles } from '../../../support/world.js';
import { run, verdictOf } from './runs.js';

const SKILL = { 'skills/greet/SKILL.md': skillText('greet') };

t.setTimeout(600_000);

t.test('--host NAME@VERSION downloads that version', needsHosts('skills'), async (t) => {
  const user = world(t, SKILL);
  const env = { PROOFLEDGER_CACHE: tempFolder(t) };
  const { code, stderr, of } = await run(user, ['--host', 'skills@1.5.17'], { env });
  t.equal(code, 0);
  t.match(stderr, 'installing skills@1.5.17', 'and says so');
  t.equal(of('host/lifecycle').host_and_version.version, '1.5.17');
  t.equal((await user.cli(['gate', '--host', 'skills@1.5.17'])).code, 0);
  t.equal(
    (await user.cli(['gate', '--host', 'skills'])).code,
    1,
    'its evidence does not serve the pinned version',
  );
});

t.test('a host that cannot be downloaded', needsHosts(), async (t) => {
  const registry = await listen(
    t,
    createServer((_request, response) => response.writeHead(404).end()),
  );
  const user = world(t, SKILL);
  const env = {
    PROOFLEDGER_CACHE: tempFolder(t),
    npm_config_registry: registry,
    npm_config_cache: tempFolder(t),
  };
  const { code, error, of } = await run(user, ['--host', 'codex'], { env });
  t.equal(code, 2);
  t.match(error.message, /@openai\/codex@\S+ could not be fetched/);
  t.equal(verdictOf(of('host/lifecycle')), 'harness', 'is no failure of the release');
  const { claims } = (await user.cli(['gate', '--json', '--host', 'codex'])).json;
  t.notOk(claims.some(({ layer, status }) => layer === 'host' && ['failed', 'verified'].includes(status)));
});

t.test('a version of a host that fails every release', needsHosts(), async (t) => {
  const cache = tempFolder(t);
  const folder = join(cache, 'programs', pinnedFolder('skills', '0.0.1').split(/[\\/]/).at(-1));
  writeFiles(folder, { 'node_modules/skills/bin/cli.mjs': "console.log('0.0.1\\n|    another');" });
  const options = { env: { PROOFLEDGER_CACHE: cache } };
  const { code, of } = await run(
    world(t, SKILL),
    ['--host', 'skills@0.0.1', '--only=host/lifecycle'],
    options,
  );
  t.equal(code, 2);
  t.match(of('host/lifecycle').observed_evidence.detail, 'cannot discover even a sound release');
});
