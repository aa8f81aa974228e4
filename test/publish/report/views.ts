// Views of made-up releases, for the renderers' tests.
import { sha256 } from '../../../src/core/digest.js';
import { WORST_FIRST } from '../../../src/core/assessment.js';

const DATE = '2030-01-02T03:04:05.000Z';
const SIGNER = `SHA256:${Buffer.from(sha256('key'), 'hex').toString('base64').slice(0, 43)}`;
const RELEASE = {
  name: 'greet',
  version: '1.4.0',
  commit: sha256('commit').slice(0, 40),
  dirty: false,
  source: 'folder',
  digest: sha256('tree'),
};
const REASONS = {
  verified: 'verified: 1 of 1 trials passed',
  failed: 'failed: 0 of 1 trials passed',
  partial: 'vacuous: it also passes without the release',
  waived: 'waived: a known fault',
  unverified: 'missing: no record for these bytes',
};

/** Everything that could end a cell, a tag, a comment or a test point. */
export const HOSTILE =
  '<script>alert(1)</script><img src=//example.invalid/x> ]]> --> a|b \\| `c` **d** [e](f) &amp; "g" \'h\' # SKIP' +
  '\u001b[31m\u0000\u0008\ufffe\ud800\u202e\r\nok 99\nBail out!\n  ...\n# i\n```\n{';

export function claim(id, status = 'verified', more = {}) {
  const layer = /^(package|host)\//.exec(id)?.[1] ?? 'behavior';
  const ran = status !== 'unverified';
  return {
    id,
    layer,
    host: layer === 'package' ? 'tree' : 'npm',
    status,
    reason: REASONS[status],
    blocks: !['verified', 'waived'].includes(status),
    kind: 'positive',
    trials: ran ? 1 : 0,
    passed: status === 'verified' ? 1 : 0,
    waivers: status === 'waived' ? [{ case: id, reason: 'Throwaway test keys.' }] : [],
    untested: ['Names outside ASCII.'],
    ...more,
  };
}

function resultOf(of, index, { text, arm } = {}) {
  const result = arm ? 'fail' : ({ verified: 'pass', partial: 'partial' }[of.status] ?? 'fail');
  const failed = result === 'fail';
  const stdout = text ?? (failed ? 'Hello, undefined\n' : 'Hello, Ada\n');
  const finding = {
    code: text ?? 'entry-missing',
    severity: 'error',
    message: text ?? 'main names dist/index.js, which does not ship',
    path: text ?? 'package.json',
    line: 4,
    fix: text ?? 'Add it to files.',
  };
  const findings = failed && (text || of.layer === 'package') ? [finding] : [];
  const predicate = {
    release_or_commit: RELEASE,
    date: DATE,
    host_and_version: { name: of.host, version: '11.19.1', node: '20.20.2', validators: {}, with: [] },
    model_if_relevant: null,
    environment_and_permissions: {
      os: 'linux',
      arch: 'x64',
      isolation: 'bubblewrap',
      network: false,
      env: [],
    },
    case_id_or_command: { id: of.id, command: text ?? 'greet --from names.txt' },
    expected_observation: ['exit 0', text ?? 'stdout to contain "Hello, Ada"'],
    observed_evidence: {
      checks: [
        { what: 'exit', expected: '0', observed: '0', ok: true },
        {
          what: text ?? 'stdout',
          expected: text ?? 'to contain "Hello, Ada"',
          observed: stdout,
          ok: !failed,
        },
      ],
      findings,
      findings_total: findings.length,
      errors_total: findings.length,
      output: [{ name: 'stdout', bytes: stdout.length, cut: false }],
      duration_ms: 48,
    },
    result,
    untested_boundary: of.untested,
    evidence: { stdout: sha256(stdout) },
    trial: 1,
    arm,
  };
  return { index, id: sha256(`record ${index}`), signer: SIGNER, predicate };
}

/** `text` replaces every string that a case or its output supplies. */
export function viewOf(claims, { unmet = [], text, ...more } = {}) {
  const results = [];
  const cite = (of, arm) => results[results.push(resultOf(of, results.length, { text, arm })) - 1].id;
  const cited = claims.map((of) => ({
    ...of,
    records: of.trials === 0 ? [] : [cite(of), ...(of.dimension ? [cite(of, 'baseline')] : [])],
  }));
  const layers = ['package', 'host', 'behavior'].map((layer) => {
    const own = claims.filter((of) => of.layer === layer);
    const status = WORST_FIRST.find((each) => own.some((of) => of.status === each)) ?? 'unverified';
    return { layer, status, required: layer !== 'behavior', claims: own.length };
  });
  const history = (more.history ?? []).map((id) => ({
    id,
    host: 'npm',
    why: 'case-edited',
    record: cite(claim(id, 'failed')),
    date: DATE,
  }));
  return {
    release: RELEASE,
    companions: [],
    omitted: { hosts: [], cases: [] },
    withheld: [],
    assessment: {
      ok: claims.length > 0 && unmet.length === 0 && !claims.some(({ blocks }) => blocks),
      claims: cited,
      layers,
      unmet,
      waivers: claims.flatMap(({ waivers }) => waivers).map((waiver) => ({ ...waiver, used: true })),
      history,
    },
    policy: { require: {}, waive: [] },
    results,
    outputs: new Map(
      [text ?? '', 'Hello, undefined\n', 'Hello, Ada\n'].map((each) => [sha256(each), { text: each }]),
    ),
    inputs: new Map(),
    verdicts: [],
    readBacks: [],
    interrupted: [],
    ledger: {
      signer: SIGNER,
      size: results.length + 2,
      root: Buffer.from(sha256('root'), 'hex').toString('base64'),
    },
    trust: { advisory: false, source: 'proof.yaml' },
    evaluatedAt: DATE,
    verifyCommand: `proofledger audit . --trust ${SIGNER}`,
    ...more,
  };
}

export const HEALTHY = [
  'package/manifest',
  'package/entries',
  'host/lifecycle',
  'host/bins',
  'greeting/by-name',
].map((id) => claim(id));

export function failingView() {
  return viewOf(
    [
      ...HEALTHY,
      claim('package/secrets', 'waived', { kind: 'negative' }),
      claim('greeting/no-name', 'partial', { kind: 'negative' }),
      claim('greeting/from-file', 'verified', { host: 'claude-code', dimension: 'continuity' }),
      claim('greeting/from-file', 'failed', { dimension: 'continuity' }),
      claim('host/types', 'unverified'),
    ],
    {
      history: ['greeting/by-name'],
      interrupted: [{ run: sha256('run'), date: DATE, planned: 10, recorded: 4 }],
    },
  );
}

export function hostileView() {
  const said = { reason: `failed: ${HOSTILE}`, untested: [HOSTILE], host: HOSTILE, dimension: HOSTILE };
  const claims = [
    claim(`a/${HOSTILE}`, 'failed', said),
    claim(`b/${HOSTILE}`, 'verified', { ...said, reason: 'verified' }),
    claim(`c/${HOSTILE}`, 'waived', { ...said, waivers: [{ case: HOSTILE, reason: HOSTILE }] }),
  ];
  return viewOf(claims, {
    text: HOSTILE,
    unmet: [HOSTILE],
    history: [HOSTILE],
    release: { ...RELEASE, name: HOSTILE, version: HOSTILE, source: HOSTILE },
    verdicts: [
      {
        signer: SIGNER,
        predicate: { date: DATE, case: { id: claims[0].id }, passed: true, reason: HOSTILE },
      },
    ],
    trust: { advisory: false, source: HOSTILE },
    verifyCommand: HOSTILE,
  });
}

/** 500 cases on three systems and two versions of Node. */
export function largeView(statusOf = (index) => (index % 701 === 40 ? 'failed' : 'verified')) {
  const cells = ['linux', 'darwin', 'win32'].flatMap((os) => [20, 22].map((node) => ({ os, node })));
  const claims = Array.from({ length: 500 }, (_, index) => `family-${index % 25}/case-${index}`)
    .flatMap((id) => cells.map((cell) => ({ id, cell })))
    .map(({ id, cell }, index) => claim(id, statusOf(index), cell));
  return viewOf([
    ...HEALTHY.slice(0, 4).flatMap((of) => cells.map((cell) => ({ ...of, ...cell }))),
    ...claims,
  ]);
}
