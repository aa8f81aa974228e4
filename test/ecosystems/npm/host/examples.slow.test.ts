import t from 'tap';
import { LEVELS } from '../../../support/releases.js';
import { prove, troubles } from '../../../support/results.js';
import { world } from '../../../support/world.js';

const readme = (code) => `# demo\n\n\`\`\`js\nimport { greet } from 'demo';\n${code}\n\`\`\`\n`;
const manifest = (version) => ({ name: 'demo', version, type: 'module', exports: './index.js' });

for (const [level, options] of LEVELS) {
  t.test(`examples and declarations are proved through the command, under ${level}`, options, async (t) => {
    const user = world(t, {
      '../old/package.json': manifest('1.0.0'),
      '../old/index.js': 'export const greet = (name) => `Hello, ${name}`; export const wave = 1;',
      '../old/index.d.ts': 'export function greet(name: string): string; export const wave: 1;',
      '../old/README.md': readme("greet('Ada');"),
      'package.json': manifest('1.0.1'),
      'index.js': 'export const greet = (name, tone) => `${tone.trim()}, ${name}`;',
      'index.d.ts': 'export function greet(name: string, tone: string): string;',
      'README.md': readme("greet.loudly('Ada');"),
    });
    const run = await prove(user, ['--layer', 'host', '--previous', '../old', '--isolation', level]);
    t.equal(run.code, 1);
    t.strictSame(troubles(run), {
      'host/examples': 'fail example-throws',
      'host/previous': 'fail break-export break-types break-example',
    });
    t.ok(
      run.results['host/examples'].untested_boundary.includes(
        '1 of 1 example in README.md ran, and 1 of those failed.',
      ),
    );
  });
}
