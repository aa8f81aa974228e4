// An MCP bundle (.mcpb) is a zip of a server with a manifest.json, which a desktop client installs with one click.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { schemaFaults } from '../../../checks/json-schema.js';
import { messageOf } from '../../../core/errors.js';
import type { Finding } from '../../../core/generated/types.js';
import { isObject, parseJsonFile, textsIn, textsOf } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import { decodeText } from '../../../core/read-text.js';
import type { Subject } from '../../../core/subject.js';
import { errorIf, type Place } from '../../../core/wording.js';
import { type JsonFile, lineOf } from '../../../subject/json-file.js';
import { below, locate } from '../../../subject/locate.js';
import { BUNDLE_SCHEMA } from './schemas.js';
import { finding } from './wording.js';

const MANIFEST = 'manifest.json';
const OWN_PATH = /^\$\{__dirname\}[\\/]([^$]+)$/;
const USER_SETTING = /\$\{user_config\.([^}]+)\}/g;

/** The manifest at the root of a release from which a bundle is made. */
export function checkBundleSource(subject: Subject, file: JsonFile): Finding[] {
  const at = (quoted: string): Place => ({ path: file.path, line: lineOf(file, quoted) });
  return checkManifest(file, (path) => 'path' in locate(subject, path), at);
}

/** A bundle that ships inside the release. Only its manifest is unpacked. */
export function checkBundle(subject: Subject, path: string): Finding[] {
  const invalid = (reason: string): Finding[] => [finding('mcpb-invalid', 'error', { reason }, { path })];
  const names: string[] = [];
  let manifest: Uint8Array | undefined;
  try {
    manifest = unzipSync(readFileSync(join(subject.dir, path)), {
      filter({ name, originalSize }) {
        names.push(below(name.replaceAll('\\', '/')));
        return name === MANIFEST && originalSize <= LIMITS.inputFileBytes;
      },
    })[MANIFEST];
  } catch (error) {
    return invalid(`it is not a zip archive (${messageOf(error)})`);
  }
  if (manifest === undefined) return invalid(`it has no ${MANIFEST} at its root`);
  const has = (wanted: string): boolean => names.some((name) => `${name}/`.startsWith(`${wanted}/`));
  return checkManifest(parseJsonFile(decodeText(Buffer.from(manifest))), has, () => ({ path }));
}

function checkManifest(
  { data, fault }: Pick<JsonFile, 'data' | 'fault'>,
  has: (path: string) => boolean,
  at: (quoted: string) => Place,
): Finding[] {
  const invalid = (reason: string, key: string): Finding =>
    finding('mcpb-invalid', 'error', { reason }, at(key));
  if (fault) return [invalid(fault.reason, '')];
  const server = isObject(data.server) ? data.server : {};
  const config = isObject(server.mcp_config) ? server.mcp_config : {};
  const words = [...textsIn(config.command), ...textsIn(config.args)];
  const settings = [...words, ...textsOf(config.env).values()].flatMap((word) => [
    ...word.matchAll(USER_SETTING),
  ]);
  const undeclared = settings.filter(
    ([, key = '']) => !isObject(data.user_config) || !(key in data.user_config),
  );

  const code = [
    ...textsIn(server.entry_point),
    ...words.flatMap((word) => OWN_PATH.exec(word.replaceAll('${/}', '/'))?.[1] ?? []),
  ];
  const icons = [data.icons].flat().flatMap((icon) => textsOf(icon).get('src') ?? []);
  const pictures = [...textsIn(data.icon), ...icons, ...textsIn(data.screenshots)].filter(
    (path) => !/^https?:/.test(path),
  );
  // A client adds .exe to a program's name on Windows, and an install makes node_modules.
  const isMissing = (path: string): boolean =>
    !has(path) && !has(`${path}.exe`) && !path.startsWith('node_modules/');
  const missing = new Map([...pictures, ...code].map((written) => [below(written), written]));
  return [
    ...schemaFaults(BUNDLE_SCHEMA, data).map(({ reason, key }) => invalid(reason, key)),
    ...undeclared.map(({ 1: key, input }) =>
      invalid(`it uses \${user_config.${key}}, which \`user_config\` lacks`, input),
    ),
    ...[...missing]
      .filter(([path]) => isMissing(path))
      .map(([path, written]) =>
        finding('mcpb-file-missing', errorIf(code.includes(written)), { file: path }, at(written)),
      ),
  ];
}
