// A plan stores its cases, fixtures and hosts whole, so that a stranger can replay them. An export publishes them.
import { posix } from 'node:path';
import { isBuiltIn } from '../../../../core/assessment.js';
import type { Finding, Work } from '../../../../core/generated/types.js';
import { isObject } from '../../../../core/json.js';
import { checkCredentialFile } from '../privacy/credential-files.js';
import { type Passage, passageOf } from '../scan/passages.js';
import { isPlaceholder } from '../scan/placeholders.js';
import { looksGenerated, secretsIn } from '../secrets.js';
import { finding } from '../wording.js';

export interface SecretInWork {
  /** Missing for a secret in a host's settings. */
  caseId?: string;
  /** What holds it. For a fixture or a snapshot, the finding's path and line are those of that file. */
  within: 'definition' | 'fixture' | 'snapshot';
  finding: Finding;
  /** The longest word of its line, by which to find it again in a YAML file. It must never be shown. */
  word: string;
}

type Found = Pick<SecretInWork, 'finding' | 'word'>;

const ENV_FILE = /^\.env(?:rc|\.[\w.-]+)?$|\.env$|^\.dev\.vars$/i;
const SETTING = /^[ \t]*(?:export +)?([\w.-]{1,200})[ \t]*=[ \t]*["']?([^\s"']{16,})/gm;
const SECRET_NAME = /secret|token|passw|credential|(?:api|access|auth|private)_?key/i;
const SAYS_IT_IS_MADE_UP = /test|fake|mock|sample/i;

/** `scanned` remembers each fixture by its digest, since many cases and plans share one. */
export async function secretsInWork(
  { cases, setups, fixtures }: Work,
  scanned = new Map<string, Found[]>(),
): Promise<SecretInWork[]> {
  const secrets: SecretInWork[] = [];
  const add = (found: readonly Found[], within: SecretInWork['within'], caseId?: string): void => {
    for (const each of found) secrets.push({ ...each, within, caseId });
  };
  for (const { id, snapshots = {}, fixture = '', ...definition } of Object.values(cases)) {
    if (isBuiltIn(id)) continue;
    const files = (fixtures[fixture] ?? []).map(({ path, base64 = '' }) => [path, base64] as const);
    if (!scanned.has(fixture)) scanned.set(fixture, await search(files, 'base64'));
    add(scanned.get(fixture) ?? [], 'fixture', id);
    add(await search(Object.entries(snapshots)), 'snapshot', id);
    add(await search(textsIn(definition)), 'definition', id);
  }
  add(await search(textsIn(setups)), 'definition');
  return secrets;
}

/** Every text in a value, under its key. The variables of an `env` are read as the lines of a .env file. */
function textsIn(value: unknown, key = ''): [string, string][] {
  if (typeof value === 'string') return [[key, value]];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item));
  return Object.entries(isObject(value) ? value : {}).flatMap(([name, item]): [string, string][] =>
    key === 'env' && typeof item === 'string' ? [['.env', `${name}=${item}`]] : textsIn(item, name),
  );
}

async function search(
  files: readonly (readonly [path: string, content: string])[],
  encoding?: BufferEncoding,
): Promise<Found[]> {
  const found: Found[] = [];
  for (const [path, content] of files) {
    const passage = passageOf(path, Buffer.from(content, encoding));
    const errors = await credentialsIn(passage);
    const lines = errors.length > 0 ? passage.text.split('\n') : [];
    for (const error of errors) {
      const words = lines[(error.line ?? 1) - 1]?.match(/[\w+/-]+/g) ?? [];
      found.push({ finding: error, word: words.sort((a, b) => b.length - a.length)[0] ?? '' });
    }
  }
  return found;
}

/** What would let a reader in somewhere: a secret, a login, or a generated value in a variable named like one. */
export async function credentialsIn(passage: Passage): Promise<Finding[]> {
  const all = [...(await secretsIn(passage)), checkCredentialFile(passage) ?? [], secretSettings(passage)];
  const errors = all.flat().filter(({ severity }) => severity === 'error');
  return [...new Map(errors.reverse().map((error) => [error.line, error])).values()].reverse();
}

function secretSettings(passage: Passage): Finding[] {
  const { path } = passage.file;
  if (!ENV_FILE.test(posix.basename(path))) return [];
  return [...passage.text.matchAll(SETTING)].flatMap(({ 1: name = '', 2: value = '', index }) => {
    const isMadeUp = isPlaceholder(value) || SAYS_IT_IS_MADE_UP.test(value) || !looksGenerated(value);
    if (!SECRET_NAME.test(name) || isMadeUp) return [];
    return finding(
      'secret-token',
      'error',
      { kind: `value of ${name}` },
      { path, line: passage.lineAt(index) },
    );
  });
}
