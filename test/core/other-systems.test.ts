// What Windows does otherwise, as far as Linux can show it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { digestOfJson } from '../../src/core/digest.js';
import { linkOrCopy, linkProgram } from '../../src/core/links.js';
import { fixtureDigest } from '../../src/plan/config/fixture.js';
import { tempFolder } from '../support/world.js';

t.test('with no privilege for symbolic links', async (t) => {
  const { symlinkSync } = fs;
  t.teardown(() => (fs.symlinkSync = symlinkSync));
  fs.symlinkSync = (target, path, type) => {
    if (type !== 'junction') throw Object.assign(new Error('refused'), { code: 'EPERM' });
    symlinkSync(target, path);
  };
  const dir = tempFolder(t, { 'root/docs/a.txt': 'a', private: 'mine', 'my tool': '#!/bin/sh\necho "$1"' });
  const root = join(dir, 'root');
  const links = { file: 'docs/a.txt', folder: 'docs', outside: '../private', dangling: 'gone' };
  for (const [name, target] of Object.entries(links)) linkOrCopy(target, join(root, name), root);
  t.strictSame(fs.readdirSync(root).sort(), ['docs', 'file', 'folder']);
  t.strictSame(
    ['file', 'folder/a.txt'].map((name) => fs.readFileSync(join(root, name), 'utf8')),
    ['a', 'a'],
  );

  linkProgram(join(dir, 'my tool'), join(root, 'tool'));
  t.equal(execFileSync(join(root, 'tool'), ['two words'], { encoding: 'utf8' }), 'two words\n');
});

t.test("a fixture's digest is the same in a checkout on Windows", async (t) => {
  const file = (text, more = {}) => [{ path: 'a', base64: Buffer.from(text).toString('base64'), ...more }];
  t.equal(fixtureDigest(file('a\nb\n')), digestOfJson(file('a\nb\n')), 'stored digests hold');
  t.equal(fixtureDigest(file('a\r\nb\r\n')), fixtureDigest(file('a\nb\n', { executable: true })));
  t.not(fixtureDigest(file('a\nb\n')), fixtureDigest(file('a\nc\n')));
  t.not(fixtureDigest(file('\0\r\n')), fixtureDigest(file('\0\n')), 'git leaves a binary file alone');
});
