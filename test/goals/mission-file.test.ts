import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { parseExistence } from '../../src/goals/mission/existence.js';
import { missionValidate } from '../../src/goals/commands/mission-validate.js';
import { exact } from '../support/exact.js';
import { tempFolder } from '../support/world.js';

const HEAD = 'mission:\n  title: t\n  goal: g\n  done_when: [a, b]\n';
const refs = (...items) => `${HEAD}  done_when_refs:\n${items.map((item) => `    - {${item}}\n`).join('')}`;
const evals = (...items) => `${HEAD}  evals:\n${items.map((item) => `    - {${item}}\n`).join('')}`;

const REFUSED = [
  ['mission:\n  title: t\n', /:1: mission needs the key "goal", and also "done_when"/],
  ['mission:\n  title: t\n  goal: g\n  done_when: []\n', /:4: .*done_when is empty/],
  ['waypoints: [1, 2]\n', /:1: .*not in the mission-spec format.*waypoints/],
  ['mission: survey\n', /not in the mission-spec format/],
  ['', /not in the mission-spec format/],
  [`${HEAD}other: 1\n`, /:5: unknown key "other"/],
  [`${HEAD}  version: 1.10\n`, /:5: .*1\.10/],
  [`${HEAD}  approvals: [{gate: g, approver: boss}]\n`, /:5: .*human/],
  [refs('index: 2, kind: command, value: x'), /:6: index 2 is out of range/],
  [refs('index: 0, kind: command, value: x', 'index: 0, kind: command, value: y'), /:7: duplicate index 0/],
  [refs('index: 0, kind: command, value: " "'), /:6: .*empty/],
  [refs('index: 0, kind: eval-ref, value: x'), /:6: no eval is named "x"/],
  [refs('index: 0, kind: file-contains, value: "a.md::"'), /:6: .*empty text/],
  [refs('index: 0, kind: file-contains, value: a.md'), /:6: .*empty text/],
  [
    evals('name: a, type: manual, description: d', 'name: a, type: manual, description: e'),
    /:7: duplicate eval name/,
  ],
  [evals('name: a, type: automated, pass_criteria: p'), /:6: .*"command"/],
  [evals('name: a, type: automated, command: c'), /:6: .*"pass_criteria"/],
  [evals('name: ../../../a, type: manual, description: d'), /:6: .*outside/],
  [evals('name: a, type: manual'), /:6: .*"description"/],
  [evals('name: a, type: llm-judge'), /:6: .*"pass_criteria"/],
];

t.test('a faulty mission is refused with the cause and the line', async (t) => {
  for (const [text, message] of REFUSED) {
    await t.rejects(
      missionValidate({ cwd: tempFolder(t, { 'mission.yaml': text }) }),
      message,
      message.source,
    );
  }
  await t.rejects(missionValidate({ cwd: tempFolder(t) }), { code: exact('mission-missing') });
  await t.rejects(
    missionValidate({ cwd: tempFolder(t, { 'mission.yaml': HEAD, 'mission.yml': HEAD }) }),
    /both/,
  );
});

t.test('validating runs nothing and writes nothing', async (t) => {
  const text = `\ufeff${refs('index: 0, kind: command, value: touch ran')}  created: 2026-01-31\n`.replaceAll(
    '\n',
    '\r\n',
  );
  const cwd = tempFolder(t, { 'mission.yml': Buffer.from(text, 'utf16le') });
  t.match(await missionValidate({ cwd }), { ok: true, total: 2, unbound: 1 });
  await t.rejects(missionValidate({ cwd, dir: 'mission.yml' }), { message: /is a file/, next: /: \.$/ });
  t.strictSame(
    ['ran', '.proofledger'].filter((name) => existsSync(join(cwd, name))),
    [],
  );
});

t.test('an existence phrase gives back its path and its sense', async (t) => {
  const plain = fc
    .stringMatching(/^[\w가-힣-]{1,8}(\/[\w-]{1,8}){0,2}\.[a-z]{1,4}$/)
    .map((path) => [path, path]);
  const quoted = fc.stringMatching(/^[\w가-힣][\w 가-힣.,'/-]{0,20}\w$/).map((path) => [path, `\`${path}\``]);
  const forms = fc.constantFrom(
    ...['X exists', 'X file exists', 'The X file exists', 'X 존재', 'X 파일 존재'].map((form) => [
      form,
      false,
    ]),
    ...['X does not exist', "X file doesn't exist", 'X no longer exists', 'No X exists'].map((form) => [
      form,
      true,
    ]),
    ...['X 존재하지 않음', 'X 파일이 존재하지 않는다', 'X 파일 미존재'].map((form) => [form, true]),
  );
  const roundTrip = fc.property(
    fc.oneof(plain, quoted),
    forms,
    fc.constantFrom('', '.', '\n'),
    ([path, written], [form, negated], end) => {
      const found = parseExistence(form.replace('X', written) + end);
      return found?.path === path && found.negated === negated;
    },
  );
  t.doesNotThrow(() => fc.assert(roundTrip, { seed: 1, numRuns: 3000 }));
  const anyText = fc.property(fc.string({ unit: 'binary' }), forms, (text, [form]) => {
    fc.pre(text.trim() !== '');
    const found = parseExistence(form.replace('X', () => text));
    return found === undefined || (found.path !== '' && text.includes(found.path));
  });
  t.doesNotThrow(() => fc.assert(anyText, { seed: 1, numRuns: 3000 }));
});

t.test('prose is not an existence phrase', async (t) => {
  const PROSE = [
    'No bug exists',
    'No temp file exists',
    'A rollback plan exists',
    'The race in a.js no longer exists',
    'a.md exists and is complete',
    '`a.md` exists and `b.md` exists',
    'a.md,b.md does not exist',
    '*.log does not exist',
    '`~/.netrc` does not exist',
    'No `eval()` exists',
    '`debug = true` does not exist',
    'No "memory leak" exists',
    'a.txt가 존재하지 않음',
    '버그 존재하지 않음',
  ];
  t.equal(parseExistence('docs/my notes.md exists').path, 'docs/my notes.md');
  t.strictSame(PROSE.filter(parseExistence), []);
});
