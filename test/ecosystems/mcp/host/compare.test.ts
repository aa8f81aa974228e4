import t from 'tap';
import { argumentChanges, outputChanges } from '../../../../src/ecosystems/mcp/host/compare-schemas.js';
import { compareListings } from '../../../../src/ecosystems/mcp/host/compare.js';

const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const text = { type: 'string' };
const said = (changes) =>
  changes.map(({ field, change, example }) => [field, change, JSON.stringify(example)].join(' ').trim());

t.test('an argument takes fewer values only if one value shows it', async (t) => {
  for (const [before, after, refused] of [
    [{ type: ['string', 'number'] }, text, '1'],
    [{ type: 'number' }, { type: 'integer' }, '1.5'],
    [text, { type: 'string', enum: ['a'] }, '"example"'],
    [{ enum: ['a', 'b'] }, { enum: ['a'] }, '"b"'],
    [{ type: 'integer', maximum: 100 }, { type: 'integer', maximum: 50 }, '100'],
    [text, { type: 'string', minLength: 1 }, '""'],
    [{ anyOf: [text, { type: 'null' }] }, text, 'null'],
    [{}, text, '1'],
    [{ type: 'integer' }, { type: 'number' }],
    [{ enum: ['a'] }, text],
    [{ type: ['string', 'null'] }, { anyOf: [{ type: 'null' }, text] }],
    [{ enum: ['a', 'b'] }, { oneOf: [{ const: 'a' }, { const: 'b' }] }],
    [{ type: 'integer' }, { type: 'integer', minimum: -(2 ** 53 - 1), maximum: 2 ** 53 - 1 }],
    [text, { $ref: '#/$defs/name', description: 'new words' }],
  ]) {
    const changes = argumentChanges(object({ a: before }), object({ a: after }, { $defs: { name: text } }));
    t.strictSame(
      changes.map(({ example }) => JSON.stringify(example)),
      refused ? [refused] : [],
      JSON.stringify([before, after]),
    );
  }
});

t.test('arguments and output fields, at any depth', async (t) => {
  const list = (item) => object({ rows: { type: 'array', items: item } });
  t.strictSame(
    said(
      argumentChanges(
        list(object({ a: text })),
        list(object({ a: text, b: text, c: text }, { required: ['b'] })),
      ),
    ),
    ['rows[].b required', 'rows[].c added'],
  );
  t.strictSame(said(argumentChanges(object({ a: text }), object({}))), ['a ignored']);
  t.strictSame(said(argumentChanges(object({ a: text }), object({}, { additionalProperties: false }))), [
    'a refused',
  ]);
  t.strictSame(said(outputChanges(list(object({ a: text })), list(object({ b: text })))), [
    'rows[].a gone',
    'rows[].b added',
  ]);
  t.strictSame(said(outputChanges(object({ a: text }), undefined)), ['a gone']);
  const tree = object({ child: { $ref: '#' } });
  t.strictSame(argumentChanges(tree, tree), []);
});

t.test('what a server lists', async (t) => {
  const listing = (more) => ({ tools: [], resources: [], resourceTemplates: [], prompts: [], ...more });
  const before = listing({
    tools: [{ name: 'add', inputSchema: object({}) }],
    resources: [{ uri: 'notes://index' }, { uri: 'pages://home' }],
    resourceTemplates: [{ uriTemplate: 'notes://note/{id}' }],
    prompts: [{ name: 'review' }, { name: 'plan', arguments: [{ name: 'goal' }] }],
  });
  const after = listing({
    tools: [{ name: 'sum', inputSchema: object({}) }],
    resourceTemplates: [{ uriTemplate: 'notes://note/{noteId}' }, { uriTemplate: 'pages://{page}' }],
    prompts: [{ name: 'plan', arguments: [{ name: 'goal', required: true }] }],
  });
  const { breaks, added } = compareListings('demo', before, after);
  t.strictSame(
    breaks.map(({ what }) => what),
    [
      'The tool `add` of the server demo is gone',
      'The prompt `review` of the server demo is gone',
      'The resource `notes://index` of the server demo is gone',
      'The argument `goal` of the prompt `plan` of the server demo is required now',
    ],
  );
  t.strictSame(added, [
    'the tool `sum` of the server demo',
    'the resource template `pages://{…}` of the server demo',
  ]);
});
