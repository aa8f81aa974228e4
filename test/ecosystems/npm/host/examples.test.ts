import { existsSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { compareExamples } from '../../../../src/ecosystems/npm/host/examples/compare.js';
import { examplesOf } from '../../../../src/ecosystems/npm/host/examples/example.js';
import { probeExamples } from '../../../../src/ecosystems/npm/host/examples/probe.js';
import { EXAMPLE_WORDING } from '../../../../src/ecosystems/npm/host/examples/wording.js';
import { readmeWithExamples } from '../../../../src/ecosystems/npm/read/readme.js';
import { installedPackage } from '../../../support/installed.js';
import { npmPackage } from '../../../support/packages.js';
import { SAVED_AS } from '../../../support/saved-as.js';
import { checkCoverage, treeOf } from '../../../support/trees.js';
import { tempFolder } from '../../../support/world.js';

const LIBRARY = `
  const fs = require('fs');
  exports.greet = (name) => 'Hello, ' + name;
  exports.Greeter = class { greet() {} };
  exports.make = () => ({ size: 1 });
  exports.repeat = (values, options) => {
    if (typeof options !== 'object') throw new TypeError('Expected an object');
  };
  exports.parse = () => { throw new Error('no such format'); };
  exports.config = () => (fs.existsSync('.demorc') ? { db: {} } : {});
  exports.flags = () => (process.argv[2] ? { db: {} } : {});
  exports.freeze = () => { exports.make = 1; };
  Object.assign(exports, { hidden() {} });
`;
const FILES = { 'index.js': LIBRARY, 'index.d.ts': 'export interface Options {}', 'style.css': '' };
const DEMO = "const demo = require('demo');\n";
const fenced = (code, label = 'js') => `\`\`\`${label}\n${code}\n\`\`\`\n`;
const seen = [];

/** Puts each row's code in a section of one README, and checks the line that the evidence has for it. */
async function checkReadme(t, rows, { manifest = {}, files = FILES } = {}) {
  const sections = rows.map(
    ([title, , code, lead = '']) => `## Row\n\n${lead}\n\n${fenced(code)}<!-- ${title} -->\n`,
  );
  const readme = `# demo\n\n${sections.join('\n')}`;
  const installed = await installedPackage(
    t,
    npmPackage({ version: '2.0.0', ...manifest }, { ...files, 'README.md': readme }),
  );
  const observation = await probeExamples(installed.trialFolder, installed.modules);
  const lines = observation.attachments.examples.split('\n').slice(1, -1);
  t.equal(lines.length, rows.length);
  for (const [index, [title, want]] of rows.entries()) t.equal(lines[index].split(': ')[1], want, title);
  seen.push(...observation.findings.map(({ code }) => code));
  return observation;
}

t.test('examples that run, and those that cannot be tried here', async (t) => {
  const outside = join(tempFolder(t), 'made');
  const { findings, untested } = await checkReadme(t, [
    ['require', 'ran', `${DEMO}demo.greet('Ada');`],
    [
      'import, await and export',
      'ran',
      "import {\n  greet,\n} from 'demo'\nexport default await greet(import.meta.url)",
    ],
    ["an earlier block's import", 'ran', "greet('Bo');"],
    ['both ways in one block', 'ran', "import demo from 'demo';\n// or\nconst demo = require('demo');"],
    ['a name that only a bundler would import', 'ran', "import { hidden } from 'demo';\nhidden();"],
    ['a server', 'ran', `${DEMO}require('http').createServer().listen(80);\nsetInterval(demo.greet, 50);`],
    ['a wait with no end', 'ran', `${DEMO}await new Promise(() => {});`],
    [
      'an error that it catches',
      'ran',
      `${DEMO}try { demo.parse(); } catch (error) { console.error(error); }`,
    ],
    ['a free variable', 'a fragment', `${DEMO}demo.absent(yourName);`],
    ['no use of the package', 'a fragment that does not import the package', 'client.send();'],
    ['an ellipsis', 'not plain JavaScript', "const { absent } = require('demo');\n\nabsent(...);"],
    ['a placeholder', 'pseudo-code', "import { yourPlugin } from 'demo';"],
    ['a type', 'not plain JavaScript', "import { Options } from 'demo';"],
    ['a slip', 'has a syntax error', `${DEMO}\ndemo.greet({ a: 1\n b: 2 });`],
    ['another package', 'needs the package express', `${DEMO}require('express')().use(demo.absent());`],
    ['a browser', 'needs a browser', `${DEMO}document.title = demo.greet();`],
    ['a file', 'needs files', `${DEMO}demo.greet(require('fs').readFileSync('name.txt'));`],
    ['a module of the reader', 'needs files', `import name from './name.js';\n${DEMO}`],
    ['a style sheet', 'Node cannot load demo/style.css', "import 'demo/style.css';"],
    ['an alias', 'needs a bundler', "import 'demo/list';", "Set `alias: { 'demo/list': 'demo' }`."],
    ['the network', 'needs the network', `${DEMO}demo.greet(await fetch('http://127.0.0.1:49151'));`],
    ['an exit', 'ends the process', `${DEMO}process.exit(1);`],
    [
      'a write outside',
      'needs more than the sandbox allows',
      `${DEMO}require('fs').mkdirSync('${outside}');`,
    ],
    ["the package's own error", 'throws, for a cause that is not plain', `${DEMO}demo.parse('<key>');`],
    ['a slip in other code', 'throws, for a cause that is not plain', `${DEMO}[demo].absent();`],
    ['a config that is absent', 'throws, for a cause that is not plain', `${DEMO}demo.config().db.host;`],
    ['an argument that is absent', 'throws, for a cause that is not plain', `${DEMO}demo.flags().db.host;`],
    [
      'a variable that is unset',
      'throws, for a cause that is not plain',
      `${DEMO}demo.repeat([], process.env.OPTIONS);`,
    ],
    ['an announced error', 'throws, as it says', `${DEMO}demo.repeat([], 1); // TypeError`],
    [
      'an old version',
      'shown as wrong, or as belonging to another version',
      `${DEMO}demo.hello();`,
      'In v1:',
    ],
    ['a bad example', 'shown as wrong, or as belonging to another version', `${DEMO}// Bad\ndemo.Greeter();`],
    ['an optional subpath', 'ran', "try { require('demo/native'); } catch {}"],
    ['a plugin', 'needs the package demo-loud', `${DEMO}demo.use(require('demo-loud'));`],
    ['what the plugin adds', 'may need a plugin from an earlier block', 'demo.shout();'],
    ['one that spoils the next', 'ran', `${DEMO}demo.freeze();`],
    ['the next', 'ran', `${DEMO}demo.make();`],
  ]);
  t.strictSame(findings, []);
  t.match(untested, [/^11 of 36 examples in README.md ran\. The others, by line: \d+ \(a fragment\); /]);
  t.notOk(existsSync(outside));
});

t.test('a plain misuse fails', async (t) => {
  const { findings } = await checkReadme(t, [
    ['an imported name', 'failed', "import React from 'react';\nimport { gret } from 'demo';"],
    ['a required name', 'failed', "const { greet, wave } = require('demo');"],
    ['a subpath', 'failed', "require('demo/extra');"],
    ['a call', 'failed', `${DEMO}demo('Ada');`],
    ['a construction, later, and leaning', 'failed', "setTimeout(() => new demo.greet('Ada'), 100);"],
    [
      'a class with no new, caught',
      'failed',
      'try { demo.Greeter(); } catch (error) { console.error(error); }',
    ],
    [
      'a member of a result',
      'failed',
      'for (const each of [1]) {\n  const { stat: { size } } = demo.make();\n}',
    ],
    [
      'an argument, beside promises of another package',
      'failed',
      "const got = require('got');\ndemo.repeat([got('a').then(String)], 2);",
    ],
  ]);
  t.strictSame(
    findings.map(({ code, line }) => `${code} ${line}`),
    [
      ...[9, 18, 27].map((line) => `example-import-missing ${line}`),
      ...[37, 46, 55, 65, 76].map((line) => `example-throws ${line}`),
    ],
  );
  t.hasStrict(findings[3], {
    severity: 'error',
    path: 'README.md',
    message: "An example throws TypeError: demo is not a function, at `demo('Ada');`.",
  });
});

t.test('an ES module', async (t) => {
  const manifest = { type: 'module', exports: { '.': { browser: './web.js', import: './index.js' } } };
  const files = { 'index.js': 'export class Client {}', 'web.js': 'export function mount() {}' };
  const rows = [
    ['a default that it lacks', 'failed', "import Client from 'demo';"],
    ['require', 'failed', "const { Client } = require('demo');"],
    [
      'a method',
      'failed',
      "import { Client } from 'demo';\nconst client = new Client();\nclient.sned();\n\nf({ a: 1\n b: 2 })",
    ],
    ['an export of the browser build', 'needs a bundler', "import { mount } from 'demo';"],
    ['a loop with no end', 'ran', "import * as demo from 'demo';\nwhile (demo);"],
    ['the one after it', 'ran', 'new demo.Client();'],
  ];
  await checkReadme(t, rows, { manifest, files });
});

t.test("an export that an earlier block's import does not lead to is a warning", async (t) => {
  const { findings } = await checkReadme(t, [
    ['the import', 'ran', "const greet = require('demo');"],
    ['a later call', 'failed', "greet('Ada');"],
    ['both in one block', 'failed', "const make = require('demo');\nmake();"],
  ]);
  t.strictSame(
    findings.map(({ code, severity }) => `${severity} ${code}`),
    ['warning example-import-mismatch', 'error example-throws'],
  );
});

t.test('which READMEs have examples', async (t) => {
  const found = (files) => readmeWithExamples(treeOf(t, files), 'demo')?.text;
  t.equal(found({}), undefined);
  t.equal(found({ 'README.md': fenced('npm install demo', 'sh') + fenced('{}', 'json') }), undefined);
  t.equal(found({ readme: `    ${DEMO}` }), `    ${DEMO}`);
  for (const [how, save] of Object.entries(SAVED_AS)) {
    const { runnable } = examplesOf(treeOf(t, npmPackage({}, { 'Readme.md': save(fenced(DEMO)) })));
    if (!how.startsWith('indented')) t.hasStrict(runnable, [{ imports: [{ local: 'demo' }] }], how);
  }
});

t.test("the previous release's examples", async (t) => {
  const examples = [
    `${DEMO}demo.greet('Ada');`,
    'demo.make().size.toFixed();',
    'demo.parse();',
    'demo.config();',
    'demo.flags(name);',
  ];
  const readme = `# demo\n## Usage\n${examples.map((code) => fenced(code)).join('')}`;
  const previous = await installedPackage(t, npmPackage({}, { ...FILES, 'README.md': readme }));
  const changed = `${LIBRARY}; exports.make = () => ({}); exports.greet = async () => { throw new RangeError('who?'); };`;
  const current = await installedPackage(t, npmPackage({}, { 'index.js': changed }));
  const { breaks, untested } = await compareExamples(previous, current);
  t.strictSame(
    breaks.map(({ what, usage, detail }) => [what, usage, detail]),
    [
      ["demo.greet('Ada');", 'RangeError: who? (line 5)'],
      [
        'demo.make().size.toFixed();',
        "TypeError: Cannot read properties of undefined (reading 'toFixed') (line 8)",
      ],
    ].map((row) => ['An example of the previous README, under "Usage", no longer runs', ...row]),
  );
  t.strictSame(untested, ['3 of 5 examples in the previous README.md ran on this release.']);
  t.strictSame((await compareExamples(previous, previous)).breaks, []);
});

t.test('codes', async (t) => checkCoverage(t, EXAMPLE_WORDING, 'examples.md', seen));
