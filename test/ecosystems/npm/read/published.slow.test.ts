import t from 'tap';
import { fetchPublished, publishedVersions } from '../../../../src/ecosystems/npm/read/published.js';
import { exact } from '../../../support/exact.js';
import { registry } from '../../../support/registry.js';
import { tempFolder } from '../../../support/world.js';

t.setTimeout(180_000);

t.test('asks the registry that the package publishes to', async (t) => {
  const [usual, own] = [await registry(t), await registry(t)];
  Object.assign(process.env, usual.env);
  usual.publish('greet');
  own.publish('greet', { version: '2.0.0' });
  own.publish('greet', { version: '2.1.0' });
  const projectDir = tempFolder(t);
  const elsewhere = { projectDir, publishConfig: { registry: own.url } };

  t.strictSame(await publishedVersions('greet', { projectDir }), ['1.0.0']);
  t.strictSame(await publishedVersions('greet', elsewhere), ['2.0.0', '2.1.0']);
  t.strictSame(await publishedVersions('never-published', { projectDir }), []);
  t.match(await fetchPublished('greet', '2.0.0', tempFolder(t), elsewhere), /\/greet-2\.0\.0\.tgz$/);
  t.equal(await fetchPublished('greet', '1.0.0', tempFolder(t), elsewhere), undefined);

  usual.answers.set('down', (_request, response) => response.writeHead(503).end());
  const message = exact('the registry did not answer for down (E503)');
  await t.rejects(publishedVersions('down', { projectDir }), { message });
});
