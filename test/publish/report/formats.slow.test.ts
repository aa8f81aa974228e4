import { spawnSync } from 'node:child_process';
import t from 'tap';
import { renderTap } from '../../../src/publish/report/tap.js';
import { needs } from '../../support/needs.js';
import { tempFolder } from '../../support/world.js';
import { HEALTHY, hostileView, viewOf } from './views.js';

t.test("Perl's harness reads the TAP", needs('prove'), async (t) => {
  const dir = tempFolder(t, {
    'good.tap': renderTap(viewOf(HEALTHY)),
    'hostile.tap': renderTap(hostileView()),
  });
  const prove = (file) => spawnSync('prove', ['--exec', 'cat', file], { cwd: dir, encoding: 'utf8' }).stdout;
  t.match(prove('good.tap'), /Tests=5,[^]*Result: PASS/);
  t.match(prove('hostile.tap'), /Tests: 4 Failed: 2\)/);
  t.notMatch(prove('hostile.tap'), /Parse errors/);
});
