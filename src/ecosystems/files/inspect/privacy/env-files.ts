import { posix } from 'node:path';
import type { Finding } from '../../../../core/generated/types.js';
import type { Passage } from '../scan/passages.js';
import { isPlaceholder } from '../scan/placeholders.js';
import { finding } from '../wording.js';

const ENV_FILE = /^\.env(?:\.[\w.-]+)?$|^\.dev\.vars$/i;
const MEANT_TO_SHIP =
  /\.(?:example|sample|template|tpl|tmpl|dist|defaults?|schema|[cm]?[jt]s|md|hbs|ejs|j2)(?:\.|$)/i;
const STARTER_FOLDER = /(?:^|\/)_*(?:templates?|starters?|scaffolds?|fixtures?|examples?)(?:[_-][^/]*)?\//i;
const SETTING = /^(?:export\s+)?([\w.-]+)\s*[=:]\s*(.*)$/;
const SENSITIVE_NAME = /secret|token|pass|pwd|key|credential|auth/i;
const HARMLESS =
  /(?:HOST|URL)=(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[\d:/]*$|PORT=\d+$|^NODE_ENV=\w+$/;

export function checkEnvFile({ file: { path }, text }: Passage): Finding | undefined {
  const name = posix.basename(path);
  if (!ENV_FILE.test(name) || MEANT_TO_SHIP.test(name)) return undefined;
  const isStarter = STARTER_FOLDER.test(path);
  const isPrivate = text.split('\n').some((line) => isPrivateSetting(line.trim(), isStarter));
  return isPrivate
    ? finding('env-file', 'error', {}, { path })
    : finding('env-file-harmless', 'warning', {}, { path });
}

/** A project template or a fixture has its file on purpose, so there only a filled-in secret counts. */
function isPrivateSetting(line: string, isStarter: boolean): boolean {
  if (line === '' || line.startsWith('#')) return false;
  const [, name, written = ''] = SETTING.exec(line) ?? [];
  if (name === undefined) return !isStarter;
  const value = written.replaceAll(/^["']|["']$/g, '');
  if (isStarter) return SENSITIVE_NAME.test(name) && value.length >= 8 && !isPlaceholder(value);
  return value !== '' && !HARMLESS.test(`${name}=${value}`);
}
