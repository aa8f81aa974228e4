import semver from 'semver';
import { schemaFaults } from '../../../checks/json-schema.js';
import type { Finding } from '../../../core/generated/types.js';
import { textOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import type { Place } from '../../../core/wording.js';
import { type JsonFile, lineOf } from '../../../subject/json-file.js';
import { readManifest } from '../../npm/read/manifest.js';
import { npmEntriesOf } from '../read/manifests.js';
import { defaultCommand } from '../read/servers.js';
import { FIRST_CURRENT_SCHEMA, SERVER_JSON_SCHEMA } from './schemas.js';
import { finding } from './wording.js';

/** What the MCP Registry would refuse, and what would send its users to something else than this release. */
export function checkServerJson(subject: Subject, file: JsonFile): Finding[] {
  const { path, data, fault } = file;
  if (fault) return [finding('server-json-invalid', 'error', fault, { path, line: fault.line })];
  const at = (quoted: string): Place => ({ path, line: lineOf(file, quoted) });
  const [date] = /\d{4}-\d\d-\d\d/.exec(textOf(data.$schema) ?? '') ?? [];
  const isOutdated = date !== undefined && date < FIRST_CURRENT_SCHEMA;
  const faults = isOutdated ? [] : schemaFaults(SERVER_JSON_SCHEMA, data);
  const versions = [data, ...npmEntriesOf(file)].flatMap(({ version }) => textOf(version) ?? []);
  return [
    ...(isOutdated ? [finding('server-json-outdated', 'warning', { date }, at('$schema'))] : []),
    ...faults.map(({ reason, key }) => finding('server-json-invalid', 'error', { reason }, at(key))),
    ...[...new Set(versions.filter(isRange))].map((version) =>
      finding('server-json-invalid', 'error', { reason: `"${version}" is not one version` }, at(version)),
    ),
    ...(subject.isNpmPackage ? checkAgainstPackage(subject, file, at) : []),
  ];
}

function isRange(version: string): boolean {
  return (
    version === 'latest' ||
    (/^[~^<>=]|\.[xX*](?:\.|$)|^\*$|\|\|| - /.test(version) && !!semver.validRange(version))
  );
}

function checkAgainstPackage(subject: Subject, file: JsonFile, at: (quoted: string) => Place): Finding[] {
  const { name, version } = subject.release;
  const mcpName = textOf(readManifest(subject)?.mcpName);
  const entries = npmEntriesOf(file);
  const own = entries.filter(({ identifier }) => identifier === name);
  const mismatch = (what: string, place: string): Finding =>
    finding('server-json-mismatch', 'error', { what }, at(place));
  const [other] = entries.flatMap(({ identifier }) => textOf(identifier) ?? []);
  if (own.length === 0) {
    return other === undefined
      ? []
      : [mismatch(`it offers the npm package ${other}, and this one is ${name}`, other)];
  }

  const findings: Finding[] = [];
  const serverName = textOf(file.data.name);
  if (serverName !== undefined && serverName !== mcpName) {
    const found = mcpName === undefined ? 'no `mcpName`' : `the \`mcpName\` ${mcpName}`;
    findings.push(mismatch(`its name is ${serverName}, and package.json has ${found}`, serverName));
  }
  const hasOwnCommand = own.some(({ runtimeArguments }) => runtimeArguments !== undefined);
  if (defaultCommand(subject) === undefined && !hasOwnCommand) {
    findings.push(mismatch(`clients start it with \`npx ${name}\`, which finds no command to run`, name));
  }
  // package/versions compares the versions of a file that shipped. The publishing job may fill in one that did not.
  const stale = own
    .flatMap((entry) => semver.valid(textOf(entry.version)) ?? [])
    .find((one) => one !== version);
  if (stale !== undefined && !stale.startsWith('0.0.0') && !subject.files.has(file.path)) {
    const what = `it offers version ${stale}, and this is ${version}`;
    findings.push(finding('server-json-mismatch', 'error', { what }, at(stale)));
  }
  return findings;
}
