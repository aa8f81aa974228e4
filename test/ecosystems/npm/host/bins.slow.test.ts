import t from 'tap';
import { exact } from '../../../support/exact.js';
import { checkHostCoverage, NODE_SHEBANG, npmPackage, prove, proveRows } from '../../../support/packages.js';

/** A package with a command for each script. */
function commands(scripts, unstarted = {}) {
  const texts = Object.entries(scripts).map(([path, source]) => [path, NODE_SHEBANG + source]);
  const files = { ...Object.fromEntries(texts), ...unstarted };
  const bin = Object.fromEntries(Object.keys(files).map((path) => [`demo-${path.split('.')[0]}`, path]));
  return npmPackage({ bin }, files);
}

const IS_MAIN = 'import.meta.url === `file://${process.argv[1]}`';

const rows = [
  [
    'commands that are odd but healthy',
    commands({
      'version.js': 'console.log(`demo v${require("./package.json").version}`)',
      'usage.js': 'console.error("usage: demo FILE"); process.exit(1)',
      'filter.js': 'process.stdin.resume()',
      'server.js': 'require("http").createServer().listen(0, "127.0.0.1")',
      'wrapper.js': 'console.log("engine 4.5.6")',
      'refusal.js': 'console.log("0.9.0 or later is needed"); process.exit(1)',
      'token.js': 'throw new Error("Set DEMO_TOKEN first")',
    }),
    [],
    /demo-token: it stops for want of a setting/,
  ],
  [
    'commands that crash',
    commands(
      {
        'package.js': 'require("chalk")',
        'caught.mjs': 'import("./gone.mjs").catch((error) => console.error(error))',
        'baked.js': 'require("fs").readFileSync("/builds/demo/help.txt")',
        'bug.js': 'null.start()',
      },
      { 'bare.js': 'console.log("a");\n', 'flags.js': '#!/usr/bin/env nodejs-gone\n' },
    ),
    [
      'load-missing-package',
      'load-missing-file',
      'load-missing-file',
      'load-throws',
      'bin-cannot-start',
      'bin-cannot-start',
    ],
  ],
  [
    'commands that do nothing',
    commands({
      'guard.mjs': `if (${IS_MAIN}) console.log("help")`,
      'busy.mjs': `(await import("child_process")).default.execSync("true"); if (${IS_MAIN}) console.log("help")`,
      'library.js': 'exports.main = () => console.log("help")',
    }),
    ['bin-dead-through-link', 'bin-dead-through-link', 'bin-silent'],
  ],
  [
    'commands with another version',
    commands({
      'stale.js': 'console.log("0.9.0")',
      'banner.js': 'console.log("#\\n#\\n#\\n#\\n0.8.0")',
      'exits.js': 'console.log("v0.7.0"); process.exit(1)',
      'here.js': 'console.log(JSON.parse(require("fs").readFileSync("package.json")).version)',
    }),
    ['bin-version', 'bin-version', 'bin-version', 'bin-version-of-project'],
  ],
  [
    'a command that requires an ES module',
    { ...commands({ 'cli.js': 'require("./esm.mjs")()' }), 'esm.mjs': '' },
    ['load-needs-newer-node'],
  ],
  [
    'a command that starts only on an older Node',
    commands({ 'cli.js': 'if (process.features.require_module) null.start(); console.log("help")' }),
    ['load-throws'],
  ],
  ['a command that did not ship', npmPackage({ bin: 'gone.js' }), ['command-not-linked']],
];

proveRows(t, 'host/bins', rows);
checkHostCoverage(t, /^bin-/, rows);

t.test('a stale version is traced to its line', async (t) => {
  const { findings } = await prove(t, 'host/bins', commands({ 'cli.js': '\nconsole.log("0.9.0")' }));
  t.match(findings, [{ path: exact('cli.js'), line: 3, message: 'prints 0.9.0, but this release is 1.0.0' }]);
});
