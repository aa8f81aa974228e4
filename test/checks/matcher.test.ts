import t from 'tap';
import { describeMatcher, matcherFault, matchText } from '../../src/checks/matcher.js';
import { exact } from '../support/exact.js';

const passes = (matcher, text) => matchText(matcher, text).every(({ ok }) => ok);

const CASES = [
  [{ equals: 'a\nb' }, ['a\nb', 'a\nb\n', 'a\r\nb\r\n'], ['a\nb\n\n', 'a\nb ', 'A\nb', '']],
  [{ equals: 'a\n' }, ['a', 'a\n'], ['a\n\n']],
  [{ equals: '' }, ['', '\n'], [' ', 'x']],
  [{ contains: ['a\nb', 'c'] }, ['a\r\nb c'], ['a\nb', 'c']],
  [{ contains_any: ['x', 'y'] }, ['x', '_y_'], ['z', '']],
  [{ not_contains: ['x', 'y'] }, ['z', ''], ['x', '_y_']],
  [{ equals: 'Ab', contains: 'B', matches: '^a', ignore_case: true }, ['aB', 'AB\n'], ['ac']],
  [{ not_contains: 'error', ignore_case: true }, ['fine'], ['ERROR']],
  [{ matches: '^b$' }, ['a\nb\nc', 'a\r\nb\r\n'], ['ab']],
  [{ matches: '^\\d*$' }, ['12\n', '', 'a\n\nb'], ['abc\n']],
  [{ matches: 'a\\n' }, ['a\n'], ['a']],
  [{ matches: ['^\\p{L}+$', 'a\\-?'] }, ['añ'], ['p{L}']],
  [{ max_lines: 2 }, ['', 'a\nb', 'a\nb\n'], ['a\nb\nc', '\n\n\n']],
  [{ max_lines: 0 }, [''], ['\n']],
  [
    { json: { a: { b: 1 } } },
    ['{"a":{"b":1,"c":2},"d":3}', '\ufeff{"a":{"b":1.0}}'],
    ['{"a":{"b":"1"}}', '{"a":1}', 'x', ''],
  ],
  [{ json: { errors: [] } }, ['{"errors":[]}'], ['{"errors":[1]}', '{"errors":{}}', '{}']],
  [{ json: [{ a: 1 }, 2] }, ['[{"a":1,"b":0},2]'], ['[2,{"a":1}]', '[{"a":1},2,3]']],
  [{ json: { a: null } }, ['{"a":null}'], ['{}']],
  [{ json: null }, ['null'], ['0', '']],
  [{ json: {} }, ['{"a":1}'], ['[]', 'null']],
  [{ json: JSON.parse('{"__proto__":{}}') }, ['{"__proto__":{}}'], ['{}']],
  [{ schema: { required: ['toString'] } }, ['{"toString":1}'], ['{}', 'no']],
  [{ schema: { type: 'string', format: 'date' } }, ['"2024-02-29"'], ['"soon"']],
  [
    { schema: { $schema: 'http://json-schema.org/draft-07/schema#', items: [{ const: 1 }] } },
    ['[1]'],
    ['[2]'],
  ],
  [
    { schema: { properties: { a: { pattern: '^a' }, b: { pattern: '^b' } } } },
    ['{"a":"a","b":"b"}'],
    ['{"b":"a"}'],
  ],
  [
    { structure: { required_sections: ['Summary'], max_bytes: 30 } },
    ['# Summary'],
    ['```\n# Summary\n```', '# summary'],
  ],
  [{ structure: { forbidden_phrases: ['As an AI'] }, ignore_case: true }, ['fine'], ['as an ai']],
  [
    { three_segment: { opening_heading: 'A', closing_heading: 'C' } },
    ['# A\na\n# B\nb\n# C\nc'],
    ['# A\na\n# C\nc'],
  ],
];

for (const [matcher, good, bad] of CASES) {
  t.test(JSON.stringify(matcher), async (t) => {
    t.equal(matcherFault(matcher), undefined);
    t.strictSame(
      [...good, ...bad].filter((text) => passes(matcher, text)),
      good,
    );
    t.strictSame(
      describeMatcher(matcher),
      matchText(matcher, '').map(({ expected }) => expected),
    );
  });
}

t.test('a failure shows where it is', async (t) => {
  const long = Array.from({ length: 100 }, (_, index) => `row ${index + 1}`).join('\n');
  const observed = (matcher, text) => matchText(matcher, text)[0].observed;
  t.equal(
    observed({ equals: long }, long.replace('row 70', 'row 7O')),
    'line 70: "row 7O", in place of line 70: "row 70"',
  );
  t.equal(observed({ not_contains: 'row 55' }, long), 'line 55: "row 55"');
  t.equal(observed({ contains: 'x' }, ''), 'nothing');
  t.equal(observed({ json: { a: [{ b: 1 }] } }, '{"a":[{"b":2}]}'), '$.a[0].b is 2, not 1');
  t.match(observed({ not_contains: 'needle' }, `${'x'.repeat(9000)}needle`), /^\.\.\."x{40}needle"$/);
});

t.test('the raw text decides, and only the cleaned one is quoted', async (t) => {
  const secret = `hush"${'0123456789'.repeat(30)}`;
  const clean = (text) =>
    text.replaceAll(secret, '[secret]').replaceAll(JSON.stringify(secret).slice(1, -1), '[secret]');
  const rows = [
    ...matchText(
      { equals: 'x', contains: secret, not_contains: '0123', matches: 'hush' },
      `key=${secret}`,
      clean,
    ),
    ...matchText({ json: { a: 'x' } }, JSON.stringify({ a: secret }), clean),
  ];
  t.strictSame(
    rows.map(({ ok }) => ok),
    [false, true, false, true, false],
  );
  t.notMatch(JSON.stringify(rows), /3456789/);
});

t.test('a matcher that is of no use is named', async (t) => {
  const FAULTS = [
    [{ matches: ['a', '('] }, /\/\(\/ does not compile/],
    [{ matches: '\\p{Letters}' }, /does not compile/],
    [{ schema: { requird: ['a'] } }, /unknown keyword: "requird"/],
    [{ schema: { type: 'text' } }, /does not compile/],
    [{ schema: { format: 'e-mail' } }, /unknown format/],
    [{ schema: { pattern: '(' } }, /does not compile/],
    [{ schema: { $async: true, type: 'string' } }, /\$async/],
    [{ schema: { $ref: 'https://example.invalid/a.json' } }, /resolve reference/],
    [{ ignore_case: true }, /cannot fail/],
    [{ structure: { required_sections: [] } }, /cannot fail/],
  ];
  for (const [matcher, message] of FAULTS) t.match(matcherFault(matcher), message, JSON.stringify(matcher));
});

t.test('a pattern that never ends is stopped and named', async (t) => {
  const text = `${'a'.repeat(60)}b`;
  const error = { code: 'pattern-timeout', message: /\/\^\(a\+\)\+\$\// };
  t.throws(() => matchText({ matches: '^(a+)+$' }, text), exact(error));
  t.throws(() => matchText({ schema: { pattern: '^(a+)+$' } }, JSON.stringify(text)), exact(error));
  t.ok(passes({ matches: 'b' }, text), 'and the next one runs');
});
