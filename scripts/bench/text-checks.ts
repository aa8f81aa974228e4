// Times the text checks on a 4 KB answer, beside markdown-it's parse, and on hostile texts of two sizes.
import MarkdownIt from 'markdown-it';
import { checkStructure, checkThreeSegmentContract } from '../../src/checks/index.js';

const TARGET_MICROSECONDS = 100;
const SECTION = `The cache was filled **before** the lock was taken, so two writers could both see it empty.
That explains the doubled rows in the report, and why a retry hid them.

- The first writer reads \`index.json\` and finds nothing.
- The second does the same, then both append.

\`\`\`sh
# reproduces it within ten runs
npm test -- --repeat 10
\`\`\`

| Writers | Doubled |
|---|---|
| 2 | 14 |

> Seen on Linux only — not tried elsewhere.
`;
const BODY = Array.from({ length: 9 }, (_, index) => `## Finding ${index}\n\n${SECTION}`).join('\n');
const ANSWER = `## Summary\n\nA race doubles rows.\n\n${BODY}\n## Confidence and limits\n\nHigh.\n`;
const RULES = {
  requiredSections: ['Summary', 'Finding', 'Confidence'],
  requiredPhrases: ['race'],
  forbiddenPhrases: ['As an AI', 'TODO'],
  maxBytes: 8000,
};
const HOSTILE: Readonly<Record<string, (size: number) => string>> = {
  'nested quotes': (size) => '>'.repeat(size),
  'nested lists, then blank lines': (size) => `${'- '.repeat(size / 4)}x${'\n'.repeat(size / 2)}`,
  'the same heading': (size) => '# Summary Confidence\n'.repeat(size / 20),
  'open comments': (size) => `# Summary ${'<!--'.repeat(size / 8)}\n${'<!--'.repeat(size / 8)}`,
  'spaces in a heading': (size) => `# a #${' '.repeat(size)}x`,
  'an open tag': (size) => `<a${' b=c '.repeat(size / 10)}${' '.repeat(size / 2)}x`,
  'a wide table': (size) => `${'a|'.repeat(size / 4)}\n${'-|'.repeat(size / 4)}`,
  'one long paragraph': (size) => `${'a\n'.repeat(size / 2)}===`,
  'combining marks': (size) => `a${'\u0301\u0316'.repeat(size / 2)}`,
  'open frontmatter': (size) => `---\na: b${'\n--- x'.repeat(size / 6)}`,
};

/** The median of 21 batches, per call. */
function microseconds(work: () => unknown, calls: number): number {
  const batches = Array.from({ length: 21 }, () => {
    const start = performance.now();
    for (let call = 0; call < calls; call++) work();
    return ((performance.now() - start) * 1000) / calls;
  });
  return batches.sort((a, b) => a - b)[10] ?? NaN;
}

const markdown = new MarkdownIt({ html: true });
const structure = microseconds(() => checkStructure(ANSWER, RULES), 500);
const threeSegment = microseconds(() => checkThreeSegmentContract(ANSWER), 500);
console.log(`An answer of ${Buffer.byteLength(ANSWER)} bytes; the target is ${TARGET_MICROSECONDS} µs`);
console.log(`  checkStructure             ${structure.toFixed(0)} µs`);
console.log(`  checkThreeSegmentContract  ${threeSegment.toFixed(0)} µs`);
console.log(
  `  markdown-it, parse only    ${microseconds(() => markdown.parse(ANSWER, {}), 100).toFixed(0)} µs`,
);

console.log('Hostile texts: both checks on 400,000 characters, and how many times longer than on a tenth');
for (const [name, make] of Object.entries(HOSTILE)) {
  const time = (text: string): number =>
    microseconds(() => [checkStructure(text, RULES), checkThreeSegmentContract(text)], 1);
  const large = time(make(400_000));
  console.log(
    `  ${name.padEnd(32)} ${(large / 1000).toFixed(1)} ms  x${(large / time(make(40_000))).toFixed(1)}`,
  );
}
if (Math.max(structure, threeSegment) > TARGET_MICROSECONDS) process.exitCode = 1;
