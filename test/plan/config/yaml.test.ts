import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { stringify } from 'yaml';
import { parseYaml, readYaml, validateYaml } from '../../../src/plan/config/yaml.js';
import { ProofError } from '../../../src/core/errors.js';
import { exact } from '../../support/exact.js';
import { tempFolder } from '../../support/world.js';

const read = (schema, text) => validateYaml(parseYaml(text, 'f.yaml'), schema);
const aCase = (more) =>
  `cases:\n  - id: a\n    kind: positive\n    untested: x\n${more.replace(/^/gm, '    ')}\n`;

t.test('a file means the same however it was saved', async (t) => {
  const text = 'ledger: café\nhosts:\n  - npm\n';
  const forms = {
    bom: `\ufeff${text}`,
    crlf: text.replaceAll('\n', '\r\n'),
    utf16le: Buffer.from(`\ufeff${text}`, 'utf16le'),
    utf16be: Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    markers: `---\n${text}...\n`,
    anchors: 'x-base: &base {ledger: other, hosts: [npm]}\n.name: &name café\nledger: *name\n<<: *base\n',
    'empty keys': `${text}waive:\npack:\n`,
  };
  const dir = tempFolder(t, forms);
  for (const name of Object.keys(forms)) {
    t.strictSame((await readYaml(join(dir, name), 'config')).value, { ledger: 'café', hosts: ['npm'] }, name);
  }
  for (const empty of ['', '# nothing yet\n', '---\n']) t.strictSame(read('config', empty).value, {});
  const latin1 = join(tempFolder(t, { f: Buffer.from(`\n${text}`, 'latin1') }), 'f');
  await t.rejects(readYaml(latin1, 'config', 'f'), { message: /^f:2: .*not UTF-8/ });
});

t.test('a number or boolean is taken as the text that was written', async (t) => {
  const more = 'run: [sleep, &n 1]\ntrials: *n\nenv: {N: 1, B: false}\nfiles: {1.10: x}\ntools:';
  const [source] = read('cases', aCase(`${more}\nexpect: {stdout: {equals: 42, contains: [true]}}`)).value
    .cases;
  t.strictSame(source, {
    id: 'a',
    kind: 'positive',
    untested: 'x',
    run: ['sleep', '1'],
    trials: 1,
    env: { N: '1', B: 'false' },
    files: { '1.10': 'x' },
    expect: { stdout: { equals: '42', contains: ['true'] } },
  });
  t.strictSame(
    read('config', 'require:\n  layers:\n').value,
    { require: {} },
    'an empty key keeps the default',
  );
});

t.test('lines are found through aliases and merge keys', async (t) => {
  const file = parseYaml('x-a: &a\n  one: 1\nb:\n  <<: *a\n  two:\n    - 2\n', 'f.yaml');
  const paths = [['b'], ['b', 'one'], ['b', 'two', 0], ['b', 'absent']];
  t.strictSame(
    paths.map((path) => file.lineOf(path)),
    [3, 2, 6, 3],
  );
});

const laughs = Array.from(
  { length: 9 },
  (_, n) => `x-${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join()}]`,
);
const refusals = [
  ['config', 'ledger: a\nledgr: b', /^f.yaml:2: unknown key "ledgr"; did you mean "ledger"/],
  ['config', 'pack:\n  run: make\n  ouput: x', /^f.yaml:3: unknown key "ouput"; did you mean "output"/],
  ['config', 'hosts:\n  - npm\n  - nme: make', /^f.yaml:3: unknown key "nme"; did you mean "name"/],
  ['config', '__proto__: {ledger: x}', /^f.yaml:1: unknown key "__proto__"/],
  ['config', 'pack: tre', /^f.yaml:1: pack must be npm, tree or a mapping, not "tre"; did you mean "tree"/],
  ['config', 'pack: {run: make}', /^f.yaml:1: pack needs the key "output"/],
  ['config', `x-a: &a [${'1,'.repeat(999)}]\nx-b: [${'*a,'.repeat(999)}]`, /limit of 100000 values/],
  ['config', 'hosts: npm', /^f.yaml:1: hosts must be a list/],
  [
    'config',
    'hosts:\n  - name: npm\n    version: 1.10',
    /^f.yaml:3: .*reads 1.10 as the number 1.1/,
    /"1.10"/,
  ],
  ['config', 'require: {node: ["20"]}', /must be a whole number/, /without quotes/],
  ['config', 'require: {max_age: 30}', /max_age cannot be "30"/, /30d/],
  ['config', 'package:\n\tstrict: true', /^f.yaml:2: a tab/],
  ['config', 'ledger: a\n\nledger: b', /^f.yaml:3: duplicate key "ledger"; it is also on line 1/],
  ['config', '```yaml\nledger: a\n```', /^f.yaml:1: .*code fence/],
  ['config', 'ledger: a\n---\nledger: b', /^f.yaml:2: a second YAML document/],
  ['config', 'cases:\n  - *.yaml', /^f.yaml:2: \*.yaml names no anchor/, /quote/],
  ['config', 'x-a: &a [*a]', /names no anchor/],
  ['config', '- npm', /^f.yaml:1: the file must be a mapping, not a list/],
  ['config', `x-0: &a0 x\n${laughs.join('\n')}`, /aliases expand more often than the limit/],
  [
    'config',
    `x-a: &a ${'x'.repeat(100_000)}\nx-b: [${Array(999).fill('*a').join()}]`,
    /past the limit of .* 32 MiB/,
  ],
  ['config', `x-a: ${'['.repeat(65)}${']'.repeat(65)}`, /deeper than the limit of 64/],
  ['config', `x-a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /deeper than the limit of 64/],
  ['config', `x-a: [${'1,'.repeat(500_000)}]`, /limit of 600000 YAML tokens/],
  ['cases', 'cases:\n  - id: a\n    kind: positive\n    untestd: x', /^f.yaml:4: unknown key "untestd"/],
  ['cases', aCase('expect:\n  stdout:\n    contain: x'), /^f.yaml:7: .*did you mean "contains"/],
  ['cases', aCase('expect:\n  files:\n    a/b: exist'), /^f.yaml:7: .*did you mean "exists"/],
  ['cases', aCase('expect:\n  stdout:'), /^f.yaml:6: cases\[0\].expect.stdout is empty/],
  ['cases', aCase('expect:\n  stdout:\n    equals:'), /^f.yaml:7: .*equals is empty/],
  ['cases', aCase('expect: {stdout: hello}'), /stdout must be a mapping/, /equals, contains/],
  ['cases', aCase('expect: {exit: 300}'), /exit must be <= 255/],
  ['cases', aCase('expect: {stdout: {equals: 007}}'), /reads 007 as the number 7/],
  ['cases', aCase('env:\n  A-B: x'), /^f.yaml:6: "A-B" is not a valid name/],
  ['cases', aCase('run: ! greet'), /^f.yaml:5: .*! as a tag/],
  ['cases', aCase('run: !greet x'), /^f.yaml:5: .*! as a tag/],
  ['cases', aCase('run: echo a: b'), /^f.yaml:5: a value holds ": "/],
  ['cases', aCase('expect: {stdout: {matches: "\\d"}}'), /^f.yaml:5: /, /single quotes/],
];
for (const [schema, text, message, next = /./] of refusals) {
  t.throws(() => read(schema, text), { code: exact('file-invalid'), message, next }, String(message));
}

t.test('properties', async (t) => {
  const settings = { seed: 1, numRuns: 500 };
  const roundTrip = fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
    return JSON.stringify(parseYaml(stringify({ value }), 'f').value) === JSON.stringify({ value });
  });
  t.doesNotThrow(() => fc.assert(roundTrip, settings), 'what is written is read back');

  const pieces = [
    'hosts',
    'pack',
    'name',
    ': ',
    '- ',
    '\n',
    '  ',
    '\t',
    '[',
    ']',
    '{',
    '}',
    '&a ',
    '*a',
    '<<',
    '1',
    '"',
    '? ',
    '!',
    ',',
  ];
  const explained = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), (parts) => {
    try {
      return typeof read('config', parts.join('')).value === 'object';
    } catch (error) {
      return error instanceof ProofError && /^f.yaml:\d+: /.test(error.message);
    }
  });
  t.doesNotThrow(
    () => fc.assert(explained, { ...settings, numRuns: 3000 }),
    'any text is read or refused at a line',
  );
});
