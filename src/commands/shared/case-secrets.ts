// Keeps secrets that are written in cases, fixtures and the config out of the ledger and out of exports.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { shortDigest } from '../../core/digest.js';
import { ProofError } from '../../core/errors.js';
import { shownPath, slashedPath } from '../../core/folders.js';
import type { Digest, Finding, Waiver, Work } from '../../core/generated/types.js';
import { decodeText } from '../../core/read-text.js';
import { remembered } from '../../core/remember.js';
import { firstLines, lineAt } from '../../core/text.js';
import { validatorFor } from '../../core/validators.js';
import { pathMatcher } from '../../checks/path-matcher.js';
import { type SecretInWork, secretsInWork } from '../../ecosystems/files/inspect/secrets/in-work.js';
import { type Reading, readLedger } from '../../ledger/read.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { readJsonEvidence } from '../../ledger/records/read.js';
import { storedWork } from '../../run/plan.js';
import type { PlannedRelease } from './plan-release.js';

const MOST_LISTED = 10;

interface Place {
  /** Absolute. */
  file: string;
  line?: number;
}

/** Throws if the work that a run is about to store holds a secret. `mask` hides the values of `pass_env`. */
export async function refuseSecretsInCases(
  release: PlannedRelease,
  mask: (text: string) => string,
): Promise<void> {
  const { project, policy, work } = release;
  const secrets = await secretsInWork(JSON.parse(storedWork(work, mask)) as Work);
  const placed = secrets
    .map((secret) => ({ secret, place: placeOf(secret, release) }))
    .filter(({ secret, place }) => !isTestValue(secret, place, policy.waive, release));
  const [first] = placed;
  if (!first) return;
  const lines = placed.map(({ secret: { finding, caseId }, place }) =>
    describeSecret({
      ...finding,
      path: place ? shownPath(project.cwd, place.file) : caseId,
      line: place?.line,
    }),
  );
  const path = first.place && slashedPath(project.dir, first.place.file);
  throw new ProofError(
    'secret-in-cases',
    `nothing ran, because the ledger stores the cases and their files, and an export would publish this:${listed(lines)}`,
    `Remove it, or hand it to the case with \`pass_env\`. ${howToWaive({ ...first.secret.finding, path })}`,
  );
}

/** Throws if any plan in the ledger holds a secret, as one from an earlier version of proofledger may. */
export async function refuseSecretsInLedger(release: PlannedRelease, reading: Reading): Promise<void> {
  const { ledger } = release.project;
  const waivers = new Map<Digest, Waiver[]>();
  await readLedger(ledger, {
    trust: 'anyone',
    keep: (type) => type === 'plan',
    visit(entry) {
      const plan = predicateOf(entry, 'plan');
      const digest = plan?.evidence['work'];
      if (plan && digest) remembered(waivers, digest, () => []).push(...plan.policy.waive);
    },
  });
  const scanned: Parameters<typeof secretsInWork>[1] = new Map();
  for (const [digest, thenWaived] of waivers) {
    const work = await readJsonEvidence<unknown>(ledger, digest, reading);
    if (!validatorFor('work')(work)) continue;
    const all = [...thenWaived, ...release.policy.waive];
    const secret = (await secretsInWork(work, scanned)).find(
      (each) => !isTestValue(each, placeOf(each, release), all, release),
    );
    if (!secret) continue;
    const { caseId = 'a host', within, finding } = secret;
    const file = within === 'definition' ? '' : `, in ${finding.path}:${finding.line}`;
    throw new ProofError(
      'secret-in-ledger',
      `nothing was exported, because an earlier run stored a secret with ${caseId}${file}. ${finding.message}`,
      `Remove it from the case, drop the stored copy with \`proofledger withhold ${shortDigest(digest)} --reason "It held a secret."\`, and run again.`,
    );
  }
}

export function describeSecret({ path, line, message }: Finding): string {
  return `${path}${line ? `:${line}` : ''}: ${message}`;
}

export function listed(lines: readonly string[]): string {
  return firstLines([...new Set(lines)], MOST_LISTED)
    .map((line) => `\n  ${line}`)
    .join('');
}

/** The built-in case that reports a finding with this code. */
function checkOf(code: string): string {
  return code.startsWith('secret-') ? 'package/secrets' : 'package/privacy';
}

export function howToWaive({ code, path }: Pick<Finding, 'code' | 'path'>): string {
  const waiver = `{ case: ${checkOf(code)}, code: ${code}, ${path ? `path: ${JSON.stringify(path)}, ` : ''}reason: A test value. }`;
  return `If it is only a test value, say so under \`waive\` in proof.yaml:\n  - ${waiver}`;
}

/** A waiver for one of the user's cases counts only if it names the finding. Otherwise it accepts a failure. */
export function isSecretWaived(
  { code, path }: Pick<Finding, 'code' | 'path'>,
  waivers: readonly Waiver[],
  caseId?: string,
): boolean {
  return waivers.some((waiver) => {
    const names = pathMatcher([waiver.case]);
    const isForOwnCase = caseId !== undefined && (waiver.code ?? waiver.path) !== undefined && names(caseId);
    const isForPath = waiver.path === undefined || path === undefined || pathMatcher([waiver.path])(path);
    return (names(checkOf(code)) || isForOwnCase) && (waiver.code ?? code) === code && isForPath;
  });
}

function isTestValue(
  { finding: { code }, caseId }: SecretInWork,
  place: Place | undefined,
  waivers: readonly Waiver[],
  { project }: PlannedRelease,
): boolean {
  return isSecretWaived({ code, path: place && slashedPath(project.dir, place.file) }, waivers, caseId);
}

/** Where the secret is written today. Undefined when its case has since been removed or renamed. */
function placeOf(
  { caseId, within, finding: { path = '', line }, word }: SecretInWork,
  { project, cases }: PlannedRelease,
): Place | undefined {
  if (caseId === undefined) return project.configFile ? placeIn(project.configFile, word) : undefined;
  const family = cases.families.find((each) => each.cases.some(({ id }) => id === caseId));
  const loaded = family?.cases.find(({ id }) => id === caseId);
  if (!family || !loaded) return undefined;
  const caseFile = resolve(project.cwd, family.file);
  if (within === 'definition') return placeIn(caseFile, word, loaded.line);
  const folder = within === 'snapshot' ? '.' : loaded.source.fixture;
  const beside = folder === undefined ? undefined : resolve(dirname(caseFile), folder, path);
  const inProject = resolve(project.dir, path);
  return { file: beside && (existsSync(beside) || !existsSync(inProject)) ? beside : inProject, line };
}

/** The first line with this word from `fromLine` on. A value that an anchor supplies stands before that. */
function placeIn(file: string, word: string, fromLine = 1): Place {
  const text = decodeText(readFileSync(file));
  const after = text.split('\n').findIndex((each, index) => index + 1 >= fromLine && each.includes(word));
  const anywhere = text.includes(word) ? lineAt(text, text.indexOf(word)) : fromLine;
  return { file, line: after === -1 ? anywhere : after + 1 };
}
