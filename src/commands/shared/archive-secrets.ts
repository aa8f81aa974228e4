import { ProofError } from '../../core/errors.js';
import type { Finding, PackageSettings } from '../../core/generated/types.js';
import { isPublicSource, releaseLabel, type Subject } from '../../core/subject.js';
import { PrivatePatterns } from '../../ecosystems/files/inspect/privacy/private-patterns.js';
import { passagesOf } from '../../ecosystems/files/inspect/scan/passages.js';
import { publishedFiles } from '../../ecosystems/files/inspect/scan/published-files.js';
import { secretsIn } from '../../ecosystems/files/inspect/secrets.js';
import { credentialsIn } from '../../ecosystems/files/inspect/secrets/in-work.js';
import { describeSecret, howToWaive, isSecretWaived, listed } from './case-secrets.js';
import type { PlannedRelease } from './plan-release.js';

/**
 * Throws if an archive that an export would hold has a secret in it and is not public yet. The archives are searched
 * here, because `package/secrets` may not have run on these bytes, and never runs on what `with` installs.
 */
export async function refuseSecretsInArchives(planned: PlannedRelease): Promise<void> {
  for (const archive of [planned.subject, ...planned.companions]) {
    const secrets = await unpublishedSecretsIn(archive, planned);
    if (!secrets[0]) continue;
    const label = releaseLabel(archive.release);
    throw new ProofError(
      'secret-in-subject',
      `nothing was exported, because an export holds the whole of ${label}, and so would publish a secret in it:${listed(secrets.map(describeSecret))}`,
      `Take it out of the release and run again. If these bytes are public already, name them as npm:NAME@VERSION. ${howToWaive(secrets[0])}`,
    );
  }
}

export async function unpublishedSecretsIn(
  archive: Subject,
  { project, policy }: PlannedRelease,
): Promise<Finding[]> {
  if (isPublicSource(archive.release.source)) return [];
  const found = await privateFindingsIn(archive, project.config.package);
  return found.filter((finding) => !isSecretWaived(finding, policy.waive));
}

async function privateFindingsIn(
  archive: Subject,
  { strict, private_patterns = [] }: PackageSettings = {},
): Promise<Finding[]> {
  const patterns = new PrivatePatterns(private_patterns);
  const findings: Finding[] = [];
  for await (const passage of passagesOf(publishedFiles({ ...archive, leftOut: [] }))) {
    patterns.add(passage);
    findings.push(...(await credentialsIn(passage)), ...(strict ? await secretsIn(passage) : []));
  }
  return [...findings, ...patterns.finish(archive.files)];
}
