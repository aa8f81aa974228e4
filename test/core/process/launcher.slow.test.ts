import t from 'tap';
import { openSandbox } from '../../../src/run/sandbox/table.js';
import { exact } from '../../support/exact.js';
import { needs } from '../../support/needs.js';
import { tempFolder } from '../../support/world.js';

t.test('a sandbox is the same inside with a launcher as without', needs('bwrap'), async (t) => {
  const sandbox = await openSandbox({
    isolation: 'bubblewrap',
    scratch: tempFolder(t),
    hidden: [],
    commands: [],
  });
  function inside(stdin, program, ...args) {
    const launch = { program, args, cwd: '/', env: { SECRET: "it's\nhere" }, stdin, timeoutMs: 600_000 };
    const running = sandbox.start(launch, { writable: [], readable: [], network: false });
    running.stdin?.end();
    return running.finished;
  }
  const LOOKS = [
    ['/usr/bin/env'],
    ['/bin/ls', '/proc/self/fd', '/proc/1/fd'],
    ['/bin/grep', '-E', '^(Sig(Blk|Ign)|Umask|Cap)', '/proc/self/status'],
    ['/bin/cat', '/proc/1/cmdline', '-'],
    ['/bin/sh', '-c', 'kill -TERM $$'],
  ];
  for (const command of LOOKS)
    t.strictSame(await inside(false, ...command), await inside(true, ...command), command.join(' '));
  for (const stdin of [false, true]) await t.rejects(inside(stdin, '/absent'), { code: exact('harness') });
});
