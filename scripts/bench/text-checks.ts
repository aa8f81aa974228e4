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

/** The median call. Each is timed alone, so that a busy machine spoils few of them. */
function microseconds(work: () => unknown, calls: number): number {
  const times = Array.from({ length: calls }, () => {
    const start = performance.now();
    work();
    return (performance.now() - start) * 1000;
  });
  return times.sort((a, b) => a - b)[Math.floor(calls / 2)] ?? NaN;
}

/** Of both checks, at best. A long call is sure to be interrupted on a busy machine, so this is not the clock's time. */
function processorTime(text: string): number {
  const times = Array.from({ length: 7 }, () => {
    const before = process.cpuUsage();
    checkStructure(text, RULES);
    checkThreeSegmentContract(text);
    const { user, system } = process.cpuUsage(before);
    return user + system;
  });
  return Math.min(...times);
}

const markdown = new MarkdownIt({ html: true });
const structure = microseconds(() => checkStructure(ANSWER, RULES), 10_000);
const threeSegment = microseconds(() => checkThreeSegmentContract(ANSWER), 10_000);
console.log(`An answer of ${Buffer.byteLength(ANSWER)} bytes; the target is ${TARGET_MICROSECONDS} µs`);
console.log(`  checkStructure             ${structure.toFixed(0)} µs`);
console.log(`  checkThreeSegmentContract  ${threeSegment.toFixed(0)} µs`);
console.log(
  `  markdown-it, parse only    ${microseconds(() => markdown.parse(ANSWER, {}), 2000).toFixed(0)} µs`,
);

console.log('Hostile texts: processor time on 400,000 characters, and how many times that on a tenth');
for (const [name, make] of Object.entries(HOSTILE)) {
  const large = processorTime(make(400_000));
  console.log(
    `  ${name.padEnd(32)} ${(large / 1000).toFixed(1)} ms  x${(large / processorTime(make(40_000))).toFixed(1)}`,
  );
}
if (Math.max(structure, threeSegment) > TARGET_MICROSECONDS) process.exitCode = 1;
