import { existsSync } from 'node:fs';
import picomatch from 'picomatch';
import type { LogAnswer, LoggedRecord } from '../publish/answers/ledger.js';
import { locateProject } from '../ecosystems/project.js';
import type { Layer, Result } from '../core/generated/types.js';
import { requireCount } from '../core/option-checks.js';
import type { PlaceOptions, TrustOptions } from '../core/options.js';
import { releaseLabel } from '../core/subject.js';
import type { Entry } from '../ledger/entry.js';
import { missingError, readLedger } from '../ledger/read.js';
import { predicateOf, schemaFaultOf } from '../ledger/records/known-types.js';
import { RunTally } from '../ledger/records/run-tally.js';
import { summaryOf } from '../ledger/records/summary.js';
import { browseLedger, trustFor } from './shared/ledger-access.js';

/** A record is listed when it meets every filter. */
export interface LogOptions extends PlaceOptions, TrustOptions {
  type?: string;
  /** NAME, NAME@VERSION, or the start of a digest. */
  release?: string;
  /** The start of a plan's id. */
  run?: string;
  /** A case's id, or a glob. */
  case?: string;
  host?: string;
  layer?: Layer;
  result?: Result['result'];
  /** The start of a fingerprint. */
  signer?: string;
  /** Only the last so many. */
  limit?: number;
}

/** Lists a ledger's records, oldest first. */
export async function log(options: LogOptions = {}): Promise<LogAnswer> {
  requireCount('limit', options.limit);
  const project = await locateProject(options);
  const { limit = Infinity } = options;
  const matches = filterFor(options);
  const runs = new RunTally();
  const kept: Entry[] = [];
  const trust = await trustFor(project, options);
  function visit(entry: Entry): void {
    if (!schemaFaultOf(entry)) runs.add(entry);
    if (matches(entry)) kept.push(entry);
    if (kept.length > 2 * limit) kept.splice(0, limit);
  }
  const { intact, size, findings } = await browseLedger(project, ({ dir, memory }) =>
    readLedger(dir, { trust, memory, visit }),
  );
  if (intact && options.ledger && !existsSync(project.ledger)) throw missingError(project.ledger);

  const unfinished = new Map(
    runs.interrupted.map(({ index, recorded, planned }) => [index, { recorded, planned }]),
  );
  const records = kept.slice(Math.max(0, kept.length - limit)).map((entry): LoggedRecord => {
    const { subject: _, predicate, ...header } = entry;
    const interrupted = unfinished.get(entry.index);
    return { ...header, summary: summaryOf(entry), ...(interrupted && { interrupted }), predicate };
  });
  return { ok: intact, size, records, findings: findings.filter(({ code }) => code !== 'untrusted') };
}

function filterFor(options: LogOptions): (entry: Entry) => boolean {
  const { type, release, run, host, layer, signer } = options;
  const matchesCase = options.case ? picomatch(options.case, { dot: true }) : undefined;
  return (entry) => {
    const result = predicateOf(entry, 'result');
    const verdict = predicateOf(entry, 'verdict');
    const plan = predicateOf(entry, 'plan');
    const about = plan?.subject ?? (result ?? verdict)?.release_or_commit;
    const caseId = result?.case_id_or_command.id ?? verdict?.case.id;
    const isRelease = (wanted: string): boolean =>
      about !== undefined &&
      ([about.name, releaseLabel(about)].includes(wanted.replace(/^npm:/, '')) ||
        (wanted.length >= 4 && about.digest.startsWith(wanted)));
    return [
      !type || entry.type === type,
      !release || isRelease(release),
      !run || (plan ? entry.id : result?.run)?.startsWith(run),
      !matchesCase || (caseId !== undefined && matchesCase(caseId)),
      !host || result?.host_and_version.name === host,
      !layer || result?.layer === layer,
      !options.result || result?.result === options.result,
      !signer || entry.signer.startsWith(signer.startsWith('SHA256:') ? signer : `SHA256:${signer}`),
    ].every(Boolean);
  };
}
