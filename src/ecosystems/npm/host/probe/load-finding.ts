import type { Finding } from '../../../../core/generated/types.js';
import { errorIf } from '../../../../core/wording.js';
import { nodeRange } from '../../read/audience.js';
import type { Diagnosis } from './diagnose.js';
import type { Installed } from './inside.js';
import { finding } from '../wording.js';

/** The outcome of loading one entry or starting one command. A healthy one has neither field. */
export interface Assessment {
  finding?: Finding;
  /** Why the attempt shows nothing either way. */
  skipReason?: string;
}

export const SKIP_REASONS = {
  sandbox: "it needs the network, a project's files, or to write to its own folder",
  program: 'loading it runs a program',
  package: (name: string): string => `it needs ${name}, which \`with\` can install`,
  undeclared: (name: string): string =>
    `it needs ${name}, which \`with\` can install once it is an optional peer`,
};

/** How code says that it wants a setting, or another place to run in, rather than that it is broken. */
const ASKS_FOR_SETTING =
  /\b(browser|window|document|electron|react.native|workers?|environment|api.?key|token|credentials?|cannot be (imported|required))\b/i;
const NAMES_VARIABLE = /\b[A-Z]{2,}(_[A-Z\d]+)+\b/;

export function asksForSetting({ deliberate, error }: Diagnosis): boolean {
  return deliberate && (ASKS_FOR_SETTING.test(error) || NAMES_VARIABLE.test(error));
}

export function loadFinding(
  { subject }: Installed,
  what: string,
  diagnosis: Diagnosis,
  isError: boolean,
): Finding {
  const { cause, error, absent, owner, place } = diagnosis;
  const dependency = owner === subject.release.name ? undefined : owner;
  const facts = {
    what,
    error: dependency === undefined ? error : `${error} (in ${dependency})`,
    absent,
    dependency,
  };
  return finding(`load-${cause === 'sandbox' ? 'throws' : cause}`, errorIf(isError), facts, {
    path: 'package.json',
    ...place,
  });
}

/**
 * For what loads on this Node only because it mixes module formats. `forNode` says that the file is surely meant
 * for Node. With no `engines`, ES syntax in any other file may be a build for bundlers.
 */
export function newerNodeFinding(
  installed: Installed,
  what: string,
  diagnosis: Diagnosis,
  forNode: boolean,
): Finding {
  const { error, owner, place } = diagnosis;
  const range = nodeRange(installed.manifest);
  const isOwn = owner === undefined || owner === installed.subject.release.name;
  return finding('load-needs-newer-node', errorIf(isOwn && forNode), { what, error, range }, place);
}
