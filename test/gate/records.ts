// Small inputs for the gate, with only the fields that it reads.
import { CURRENT_RULES } from '../../src/gate/rules.js';

const NOW = new Date('2030-01-31T00:00:00Z');
const release = {
  name: 'greet',
  version: '1.0.0',
  commit: null,
  dirty: null,
  source: 'folder',
  digest: 'tree',
};
export const claim = (more = {}) => ({
  id: 'c/one',
  layer: 'package',
  kind: 'positive',
  host: 'tree',
  case: 'case',
  setup: 'setup',
  trials: 1,
  min_pass: 1,
  untested: ['All else.'],
  ...more,
});
export const error = (code, path) => ({ code, path, severity: 'error', message: code, fix: '' });

let serial = 0;
/** `word` is pass, fail, or the reason of a partial result. */
export function record(word, more = {}) {
  const { of = claim(), findings = [], errors = findings.length, trusted = true, retired = false } = more;
  const { os = 'linux', node = '20.1.0', isolation = 'bubblewrap', date = '2030-01-30T00:00:00Z' } = more;
  const isDecided = word === 'pass' || word === 'fail';
  const predicate = {
    release_or_commit: { ...release, ...more.release },
    host_and_version: { name: of.host, node, setup: of.setup, ...more.host },
    environment_and_permissions: { os, isolation },
    case_id_or_command: { id: of.id, digest: of.case },
    observed_evidence: { checks: more.checks ?? [], findings, errors_total: errors, detail: word },
    result: isDecided ? word : 'partial',
    reason: isDecided ? undefined : word,
    untested_boundary: [],
    run: `run ${++serial}`,
    arm: more.arm,
    date,
  };
  return { index: serial, id: `record ${serial}`, signer: 'SHA256:key', trusted, retired, predicate };
}

export function gate(results, { claims = [claim()], require = {}, waive = [], ...more } = {}) {
  const policy = { require: { layers: ['package'], ...require }, waive };
  return CURRENT_RULES.assess({
    release,
    policy,
    claims,
    results,
    verdicts: [],
    unfinished: [],
    now: NOW,
    ...more,
  });
}

export const [pass, fail] = [(more) => record('pass', more), (more) => record('fail', more)];
