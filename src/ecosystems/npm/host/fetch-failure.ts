import type { RunContext } from '../../../core/host.js';
import type { Observation } from '../../../core/observation.js';
import { releaseLabel } from '../../../core/subject.js';
import { type Answer, causeOf, registryFailure, registryWorks } from '../read/ask-registry.js';
import { finding } from './wording.js';

/** npm refuses these by itself, with no help from a registry. */
const FAULTY_MANIFEST =
  /^E(UNSUPPORTEDPROTOCOL|INVALIDTAGNAME|INVALIDPACKAGENAME|JSONPARSE|NOENT|NOLOCAL|NOPACKAGEJSON)$/;
/** ENOENT is also npm's code for a missing git, and for a cache that went away. */
const MACHINE_LACKS = /^npm (error|ERR!) (syscall spawn|path .*_cacache)/m;
/** The registry has no such package or version, asks for a login, or sends an empty reply. */
const NOT_SERVED = /^(E40[134]|E410|ETARGET|ENOVERSIONS|ENODATA)$/;
const EMPTY_REPLY = /invalid json response body|null \(reading '_contentLength'\)/;
const REFUSED_SOURCE = /^EALLOW(GIT|REMOTE)$/;
const PLACE = { path: 'package.json' };

export function isNotServed({ code = '', stderr }: Answer): boolean {
  return NOT_SERVED.test(code) || EMPTY_REPLY.test(stderr);
}

/** What a case observes of an `npm install` that failed. It rejects when the fault is this machine's. */
export async function explainFailure(context: RunContext, answer: Answer): Promise<Observation> {
  const { code = '', stderr } = answer;
  const label = releaseLabel(context.subject.release);
  const cause = causeOf(answer);
  const attachments = { 'npm install': stderr };
  if (code === 'EBADPLATFORM') {
    const detail = `npm does not install ${label} on this platform: ${cause}`;
    const next = 'Run on a platform that it supports.';
    return { attachments, partialReason: { reason: 'not-shown', detail, next } };
  }
  if (REFUSED_SOURCE.test(code)) {
    const refused = finding('install-refused', 'error', { label, cause }, PLACE);
    return { attachments, present: false, findings: [refused] };
  }
  const isManifestsFault = FAULTY_MANIFEST.test(code) && !MACHINE_LACKS.test(stderr);
  // On some specifiers that it cannot read, npm exits 1 and names no code.
  const namesNoCode = code === '' && /^npm (error|ERR!)/m.test(stderr);
  const dependsOnRegistry = isNotServed(answer) || code === 'ERESOLVE' || namesNoCode;
  if (!isManifestsFault && !(dependsOnRegistry && (await registryWorks(context)))) {
    throw registryFailure(`the dependencies of ${label}`, cause);
  }
  const failed = finding('install-failed', 'error', { label, cause, notServed: isNotServed(answer) }, PLACE);
  return {
    attachments,
    present: false,
    findings: [isNotServed(answer) ? { ...failed, transient: true } : failed],
  };
}
