// Whatever the package exports is promised for good, so a change to these lists is a decision.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../src/core/product.js';
import { readPage } from './docs/pages.js';
import { caseFile, notes } from './support/releases.js';
import { world } from './support/world.js';

const words = (text) => text.trim().split(/\s+/);

const PROMISED = {
  '.': {
    values: words(`
      ProofError addKey audit evaluateMission export exportRelease gate goalBless goalCheck goalContract
      goalJudge goalStatus init lint log merge missionValidate pack publish removeKey replay report review run show
      showKey withhold`),
    types: words(`
      AddKeyOptions AuditAnswer AuditOptions ClaimStatus EvaluateMissionOptions ExportAnswer ExportAuditAnswer
      ExportOptions Finding GateAnswer GateOptions GoalBlessAnswer GoalBlessOptions GoalCheckAnswer
      GoalCheckOptions GoalContractAnswer GoalContractOptions GoalJudgeAnswer GoalJudgeOptions GoalReport
      GoalStatusOptions InitAnswer InitOptions KeyChangeAnswer LedgerFinding LintAnswer LintOptions LogAnswer
      LogOptions MergeAnswer MergeOptions MissionEvalAnswer MissionValidateAnswer MissionValidateOptions
      PackAnswer PackOptions PublishAnswer PublishOptions Release RemoveKeyOptions ReplayAnswer ReplayOptions ReportAnswer ReportOptions
      Result ReviewAnswer ReviewOptions RunAnswer RunEvent RunOptions ShowAnswer ShowKeyAnswer ShowKeyOptions
      ShowOptions WithholdAnswer WithholdOptions`),
  },
  './checks': {
    values: words('checkStructure checkThreeSegmentContract'),
    types: words('CheckResult StructureOptions ThreeSegmentOptions Violation'),
  },
};

const read = (path) => readFileSync(join(PRODUCT_ROOT, path), 'utf8');
const { exports, dependencies, devDependencies } = JSON.parse(read('package.json'));
const specifierOf = (subpath) => `proofledger${subpath.slice(1)}`;

/** The names in a declaration file's export lists, as a consumer imports them. */
function declaredIn(path) {
  const lists = [...read(path).matchAll(/^export (?:type )?\{(.*)\}/gm)].map(([, list]) => list);
  return lists.join(',').match(/\w+(?=\s*(?:,|$))/g);
}

/** A user who has the package beside their project, and no other. */
function consumer(t, files) {
  const user = world(t, files);
  mkdirSync(join(user.root, 'scripts/node_modules'), { recursive: true });
  symlinkSync(PRODUCT_ROOT, join(user.root, 'scripts/node_modules/proofledger'), 'junction');
  return user;
}

t.test('the exported names', async (t) => {
  t.strictSame(Object.keys(exports), [...Object.keys(PROMISED), './schemas/*.json', './package.json']);
  const documented = new Set(readPage('docs/library.md').match(/\w+/g));
  for (const [subpath, { values, types }] of Object.entries(PROMISED)) {
    const specifier = specifierOf(subpath);
    const names = values.concat(types).sort();
    t.strictSame(Object.keys(await import(specifier)), values, specifier);
    t.strictSame(declaredIn(exports[subpath].types).sort(), names, `the declarations of ${specifier}`);
    t.strictSame(
      names.filter((name) => !documented.has(name)),
      [],
      'each is documented',
    );
  }
});

t.test("a consumer can name every option and answer, without Node's types", async (t) => {
  const { values, types } = PROMISED['.'];
  const verbs = values.filter((name) => name !== 'ProofError');
  const user = consumer(t, {
    '../scripts/types.mts': `
      import * as library from 'proofledger';
      export * from 'proofledger/checks';

      type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
      type Names = [string, ${types.map((name) => `library.${name}`).join(', ')}];
      type Matches<List extends unknown[], T> = { [K in keyof List]: Same<List[K], T> }[number];
      type Named<T> = true extends Matches<Names, T> ? true : T;
      type AllNamed<T> = true extends Named<T> ? true : T extends unknown ? Named<T> : never;
      type Signature<Verb extends (...args: never[]) => unknown> =
        AllNamed<NonNullable<Parameters<Verb>[number]>> | AllNamed<Awaited<ReturnType<Verb>>>;
      type Holds<Verdict extends true> = Verdict;

      ${verbs.map((verb) => `type Of_${verb} = Holds<Signature<typeof library.${verb}>>;`).join('\n')}
      // @ts-expect-error: the check can fail.
      type Unnamed = Holds<Signature<(options: { other: number }) => Promise<library.RunAnswer>>>;

      export const { claims, subject } = await library.gate();
      export const { records } = await library.run({ onEvent: (event: library.RunEvent) => event.type });
    `,
    '../scripts/tsconfig.json': {
      compilerOptions: { strict: true, module: 'nodenext', types: [], declaration: true, outDir: 'out' },
    },
  });
  const tsc = join(PRODUCT_ROOT, 'node_modules/typescript/bin/tsc');
  const { code, stdout } = await user.exec(process.execPath, [tsc], { cwd: '../scripts' });
  t.strictSame({ code, stdout }, { code: 0, stdout: '' });
});

t.test('the library prints nothing and sets no exit code, whatever the answer', async (t) => {
  const user = consumer(t, {
    ...notes({
      'cases/c.yaml': caseFile({ fails: { layer: 'package', run: 'echo no; echo no >&2; false' } }),
    }),
    '../scripts/use.mjs': `
      import { writeFileSync } from 'node:fs';
      import { audit, exportRelease, gate, log, ProofError, report, run, show } from 'proofledger';

      const seen = { run: (await run()).ok, gate: (await gate()).ok, report: (await report()).verdict };
      await exportRelease({ out: '../proof.tgz' });
      await log();
      seen.audit = (await audit({ source: '../proof.tgz' })).ok;
      seen.show = await show({ id: 999 }).catch((error) => error instanceof ProofError && error.code);
      seen.listeners = process.listenerCount('SIGINT');
      writeFileSync('../seen.json', JSON.stringify(seen));
    `,
  });
  const { code, stdout, stderr } = await user.exec(process.execPath, ['../scripts/use.mjs']);
  t.strictSame({ code, stdout, stderr }, { code: 0, stdout: '', stderr: '' });
  t.strictSame(JSON.parse(user.read('../seen.json')), {
    run: false,
    gate: false,
    report: 'Failed',
    audit: false,
    show: 'record-unknown',
    listeners: 0,
  });
});

t.test('two installs of one version have the same validators', async (t) => {
  for (const name of ['publint', '@secretlint/secretlint-rule-preset-recommend', 'typescript']) {
    t.match(dependencies[name] ?? devDependencies[name], /^\d+\.\d+\.\d+$/, name);
  }
});
