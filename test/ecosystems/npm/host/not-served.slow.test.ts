import t from 'tap';
import { npmPackage } from '../../../support/packages.js';
import { registry } from '../../../support/registry.js';
import { prove } from '../../../support/results.js';
import { world } from '../../../support/world.js';

/** The gist of `host/entries`, with a star when each of its errors may be superseded by a later pass. */
async function entries(user, env, ...flags) {
  const { gists, results } = await prove(user, ['--only', 'host/entries', ...flags], { env });
  const errors = results['host/entries'].observed_evidence.findings.filter(
    ({ severity }) => severity === 'error',
  );
  return (
    gists['host/entries'] + (errors.length > 0 && errors.every(({ transient }) => transient) ? ' *' : '')
  );
}

const replying = (status, body) => (_, response) => response.writeHead(status).end(body);

t.test('a dependency that the registry does not serve fails for that day', async (t) => {
  const { publish, answers, env } = await registry(t);
  const user = world(t, npmPackage({ dependencies: { core: '^2.0.0' } }));
  for (const [title, answer, want] of [
    ['no token', replying(401), 'fail install-failed *'],
    ['an empty reply', replying(200, ''), 'fail install-failed *'],
    ['a broken registry', replying(503), 'partial harness'],
  ]) {
    answers.set('core', answer);
    t.equal(await entries(user, env), want, title);
  }
  answers.clear();
  publish('core');
  t.equal(await entries(user, env), 'fail install-failed *', 'not published yet');
  publish('core', { version: '2.0.0' });
  t.equal(await entries(user, env), 'pass', "published a moment ago, whatever npm's cache says");
});

t.test('each optional dependency is resolved for every platform', async (t) => {
  const { publish, answers, env } = await registry(t);
  const own = `part-${process.platform}-${process.arch}`;
  const optionalDependencies = { [own]: '1.0.0', 'part-aix': '1.0.0' };
  const user = world(t, {
    ...npmPackage({ optionalDependencies, files: ['index.js'] }, { 'index.js': `require('${own}')` }),
    'aix/package.json': { name: 'part-aix', version: '1.0.0', os: ['aix'] },
  });
  t.equal(await entries(user, env), 'fail optional-not-published optional-not-published *');
  publish(own);
  answers.set(`${own}-1.0.0.tgz`, replying(503));
  t.equal(await entries(user, env), 'partial harness', 'npm would leave out a part that failed to download');
  answers.clear();
  t.equal(await entries(user, env), 'fail optional-not-published *', "another platform's");
  t.equal(await entries(user, env, '--with', 'aix'), 'pass', 'which `with` can supply');
  publish('part-aix', { os: ['aix'] });
  t.equal(await entries(user, env), 'pass');
});
