// A mission, its verdict, a goal and a rules file mean the same however they were saved.
import t from 'tap';
import { evaluateMission, goalBless, goalJudge, lint } from '../../src/index.js';
import { world } from '../support/world.js';

t.setTimeout(300_000);

const PLAIN = {
  mission: `mission:
  title: Café
  goal: g
  done_when: [a, b, review]
  done_when_refs:
    - index: 0
      kind: command
      value: |
        test -f answer.md
        grep -q Café answer.md
    - { index: 1, kind: command, value: exit 3 }
  evals: [{ name: review, type: manual, description: d }]
`,
  '.mission/evals/review.result': 'passed: true\n',
  goal: `goal: Café
criteria:
  - { name: size, measure: wc -c < answer.md, direction: lower, target: 5 }
  - { name: lines, measure: wc -l < answer.md, direction: lower, target: 5 }
`,
  rules: 'structure: { required_sections: [Café], forbidden_phrases: [Café] }\n',
};

const ANCHORED = {
  mission: `x-ref: &ref { kind: command, index: 9 }
mission:
  title: Café
  goal: g
  done_when: [a, b, &name review]
  done_when_refs:
    - { <<: *ref, index: 0, value: "test -f answer.md\\ngrep -q Café answer.md\\n" }
    - { <<: *ref, index: 1, value: exit 3 }
  evals: [{ name: *name, type: manual, description: d }]
`,
  '.mission/evals/review.result': '<<: { passed: true }\n',
  goal: `goal: Café
criteria:
  - &size { name: size, measure: wc -c < answer.md, direction: lower, target: 5 }
  - { <<: *size, name: lines, measure: wc -l < answer.md }
`,
  rules: 'structure: { required_sections: &words [Café], forbidden_phrases: *words }\n',
};

const saved = (files, save, extension = 'yaml') =>
  Object.fromEntries(Object.entries(files).map(([stem, text]) => [`${stem}.${extension}`, save(text)]));
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

const FORMS = {
  plain: saved(PLAIN, String),
  BOM: saved(PLAIN, (text) => `\ufeff${text}`),
  CRLF: saved(PLAIN, (text) => text.replaceAll('\n', '\r\n')),
  'UTF-16, little-endian': saved(PLAIN, utf16),
  'UTF-16, big-endian': saved(PLAIN, (text) => utf16(text).swap16()),
  '.yml': saved(PLAIN, String, 'yml'),
  'anchors and merge keys': saved(ANCHORED, String),
};

for (const [name, files] of Object.entries(FORMS)) {
  t.test(name, async (t) => {
    const { dir: cwd, home } = world(t, { ...files, 'answer.md': '# Café\n' });
    process.env.PROOFLEDGER_HOME = home;
    const { title, criteria } = await evaluateMission(cwd);
    t.strictSame([title, ...criteria.map(({ status }) => status)], ['Café', 'pass', 'fail', 'pass']);

    await goalBless({ cwd });
    const judged = await goalJudge({ cwd });
    t.strictSame(
      [judged.goal, judged.score, ...judged.criteria.map(({ value }) => value)],
      ['Café', 0.35, 8, 1],
    );

    const rules = Object.keys(files).find((path) => path.startsWith('rules'));
    const [{ violations }] = (await lint({ cwd, files: ['answer.md'], rules })).files;
    t.strictSame(
      violations.map(({ kind }) => kind),
      ['forbidden_phrase'],
    );
  });
}
