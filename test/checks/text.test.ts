import t from 'tap';
import { checkStructure, checkThreeSegmentContract } from 'proofledger/checks';
import { world } from '../support/world.js';

const kinds = ({ ok, violations }) => {
  if (ok !== (violations.length === 0)) throw new Error('ok disagrees with the violations');
  return violations.map(({ kind }) => kind);
};
const summary = { requiredSections: ['Summary'] };

const STRUCTURE = [
  ['a heading that contains the text', '## Summary (short)', summary, []],
  ['any level', '###### Summary', summary, []],
  ['a wanted text that is written as a heading', '# Summary', { requiredSections: ['## Summary'] }, []],
  ['no options', 'text', undefined, []],
  ['setext', 'Summary\n---', summary, []],
  ['prose is no heading', 'Summary', summary, ['missing_section']],
  ['in a fence', '```\n## Summary\n```', summary, ['missing_section']],
  ['in a fence that never closes', '~~~\n```\n## Summary', summary, ['missing_section']],
  ['in a comment', '<!--\n\n## Summary\n-->', summary, ['missing_section']],
  ['in a comment inside a heading', '## Notes <!-- Summary -->', summary, ['missing_section']],
  ['in indented code', '    ## Summary', summary, ['missing_section']],
  ['in frontmatter', '---\ntitle: Summary\n---\ntext', summary, ['missing_section']],
  ['between two rules', '---\n## Summary\ntext\n\n---', summary, []],
  ['a table row above a rule', 'a | b\n--|--\nSummary | c\n---', summary, ['missing_section']],
  [
    'BOM and CRLF',
    '\ufeffSummary\r\n===\r\na\r\nb',
    { ...summary, requiredPhrases: ['a\nb'], maxBytes: 15 },
    [],
  ],
  ['a decomposed text', '# Re\u0301sume\u0301', { requiredSections: ['R\u00e9sum\u00e9'], maxBytes: 10 }, []],
  ['a decomposed option', 'caf\u00e9', { forbiddenPhrases: ['cafe\u0301'] }, ['forbidden_phrase']],
  ['a long decomposed text', `${'x'.repeat(20_000)}e\u0301`, { requiredPhrases: ['\u00e9'] }, []],
  [
    'one heading, two requirements',
    '# Risks and Plan',
    { requiredSections: ['Risks', 'Plan'] },
    ['missing_section'],
  ],
  ['enough headings in any order', '# Test Plan\n# Plan', { requiredSections: ['Plan', 'Test Plan'] }, []],
  ['bytes are UTF-8 bytes', '你好', { maxBytes: 5 }, ['too_long']],
  ['at the limit', '你好', { maxBytes: 6 }, []],
  [
    'every violation',
    'bad',
    { ...summary, requiredPhrases: ['good'], forbiddenPhrases: ['bad'], maxBytes: 0 },
    ['missing_section', 'missing_phrase', 'forbidden_phrase', 'too_long'],
  ],
];
for (const [name, text, options, wanted] of STRUCTURE)
  t.strictSame(kinds(checkStructure(text, options)), wanted, name);

const prose = 'Some words. '.repeat(100);
const OPEN = '## Summary\nIt works.\n';
const BODY = `## Details\n${prose}\n`;
const CLOSE = '## Confidence\nHigh.\n';

const THREE_SEGMENT = [
  ['the three segments', OPEN + BODY + CLOSE, {}, []],
  ['nothing', '', {}, ['opening_missing', 'closing_missing']],
  [
    'headings of your own',
    `# TL;DR\na\n# B\n${prose}\n# Limits\nc`,
    { openingHeading: 'TL;DR', closingHeading: 'Limits' },
    [],
  ],
  ['a fenced opening', `~~~\n${OPEN}~~~\n${BODY}${CLOSE}`, {}, ['opening_missing']],
  ['a fenced example is no duplicate', `${OPEN}${BODY}~~~\n${OPEN}~~~\n${CLOSE}`, {}, []],
  ['two openings', OPEN + BODY + OPEN + CLOSE, {}, ['opening_duplicated']],
  ['two closings', OPEN + BODY + CLOSE + CLOSE, {}, ['closing_duplicated']],
  ['a late opening', `${prose}\n${OPEN}${BODY}${CLOSE}`, {}, ['opening_too_late']],
  ['a wider ratio', `${prose}\n${OPEN}${BODY}${CLOSE}`, { openingMustAppearWithin: 0.6 }, []],
  ['an early closing', OPEN + BODY + CLOSE + BODY, {}, ['closing_too_early']],
  [
    'a long text that is mostly its closing',
    `${OPEN}## Details\nx\n${CLOSE}${prose}`,
    {},
    ['closing_too_early'],
  ],
  ['the wrong order', CLOSE + OPEN + BODY, { closingMustAppearAfter: 0 }, ['closing_too_early']],
  [
    'a short text in order',
    `# A title that takes up a good share of it\n${OPEN}## B\nb\n${CLOSE}Only on Linux, and only once.`,
    {},
    [],
  ],
  [
    'a short text that goes on after its closing',
    `${OPEN}## B\nb\n${CLOSE}## More\ntext`,
    {},
    ['closing_too_early'],
  ],
  [
    'a short text with a preamble',
    `${'Well. '.repeat(20)}\n${OPEN}## B\nb\n${CLOSE}`,
    {},
    ['opening_too_late'],
  ],
  ['no body', OPEN + CLOSE, {}, ['body_missing']],
  [
    'a body of a heading, a comment and a rule',
    `${OPEN}## Details\n<!-- later -->\n\n---\n${CLOSE}`,
    {},
    ['body_missing'],
  ],
  ['an empty opening', `## Summary\n${BODY}${CLOSE}`, {}, ['body_missing']],
  ['an opening that is the title', `# Summary\nIt works.\n${BODY}${CLOSE}`, {}, []],
  ['one heading for both', '## Summary and Confidence\ntext', {}, ['closing_missing']],
  [
    'a closing that repeats the word of the opening',
    `${OPEN}${BODY}## Confidence in this Summary\nHigh.`,
    {},
    [],
  ],
  [
    'a subsection counts towards its section',
    `${OPEN}### More\nx\n${BODY}${CLOSE}`,
    { maxOpeningBytes: 9 },
    ['opening_too_long'],
  ],
  ['a section ends at its own level', OPEN + BODY + CLOSE, { maxOpeningBytes: 9, maxClosingBytes: 5 }, []],
  [
    'bytes are UTF-8 bytes',
    `${OPEN}${BODY}## Confidence\n很高`,
    { maxClosingBytes: 5 },
    ['closing_too_long'],
  ],
  ['BOM and CRLF', `\ufeff${OPEN}a\n${BODY}${CLOSE}`.replaceAll('\n', '\r\n'), { maxOpeningBytes: 11 }, []],
];
for (const [name, text, options, wanted] of THREE_SEGMENT) {
  t.strictSame(kinds(checkThreeSegmentContract(text, options)), wanted, name);
}

t.throws(() => checkStructure('', { required_sections: ['A'] }), /unknown option required_sections/);

t.test('lint', async (t) => {
  const user = world(t, {
    'rules.yaml': 'structure: { required_sections: [Summary], forbidden_phrases: [TODO] }\nmax_lines: 2\n',
    'typo.yaml': 'structure:\n  requiredSections: [Summary]\n',
    'pattern.yaml': 'matches: "("\n',
    'good.md': Buffer.from('\ufeff# Summary\r\nFine.\r\n', 'utf16le'),
    'latin.md': Buffer.from('# Summary\ncafé', 'latin1'),
    'bad.md': 'one\nTODO\nthree\n',
  });
  t.match(await user.cli(['lint', 'good.md', '--rules', 'rules.yaml']), {
    code: 0,
    stdout: /1 file checked/,
  });
  const both = ['lint', 'good.md', 'bad.md', '--rules', 'rules.yaml'];
  t.match(await user.cli(both), {
    code: 1,
    stdout: /bad\.md:2: forbidden_phrase.*\n\n3 violations in 1 of 2 files/,
  });
  const { json } = await user.cli([...both, '--json']);
  t.strictSame(json.files.map(kinds), [[], ['max_lines', 'missing_section', 'forbidden_phrase']]);
  const REFUSED = [
    ['good.md', 'typo.yaml', /typo\.yaml:2: .*required_sections/],
    ['good.md', 'pattern.yaml', /pattern\.yaml:1: .*does not compile/],
    ['latin.md', 'rules.yaml', /latin\.md:2: this line is not UTF-8 text/],
    ['absent.md', 'rules.yaml', /absent\.md/],
  ];
  for (const [file, rules, stderr] of REFUSED)
    t.match(await user.cli(['lint', file, '--rules', rules]), { code: 2, stderr });
});
