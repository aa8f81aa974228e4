import { posix } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { checkCredentialFile } from './privacy/credential-files.js';
import { PrivatePatterns } from './privacy/private-patterns.js';
import { type Passage, passagesOf } from './scan/passages.js';
import { publishedFiles, unsearchable } from './scan/published-files.js';
import { finding } from './wording.js';
import { isPlaceholder } from './scan/placeholders.js';

const HOME_PATH = /(?:\/(?:home|Users)\/|:\\{1,4}Users\\{1,4})([\p{L}\d][\p{L}\d._-]{0,40})[\\/]/gu;
/** A path starts here, rather than going on from a site's name or another folder. */
const PATH_START = /(?:^|[^\w./})\]-]|\/\/|\\n)$/;
const STOCK_USER =
  /^(?:.|me|you|foo|bar|john|jane|joe|bob|alice|(?:john|jane|j)[._-]?doe|node|app|runner(?:admin)?|ubuntu|ec2-user|vscode|linuxbrew|web_user|admin|public|shared|default|dev|test|example|x+|name|someone|(?:my|your|some|test)?[_-]?(?:user|name|username)\d?)$/i;

export const inspectPrivacy: Inspector = async (subject, { private_patterns = [] }) => {
  const files = publishedFiles(subject);
  const patterns = new PrivatePatterns(private_patterns);
  // One finding of a kind for each file is enough to act on.
  const findings = new Map<string, Finding>();
  for await (const passage of passagesOf(files)) {
    patterns.add(passage);
    for (const fault of [checkEnvFile(passage), checkCredentialFile(passage), checkHomePath(passage)]) {
      const key = `${fault?.code} ${passage.file.path}`;
      if (fault !== undefined && !findings.has(key)) findings.set(key, fault);
    }
  }
  return {
    findings: [...patterns.finish(subject.files), ...findings.values()],
    untested: unsearchable(files),
  };
};

function checkHomePath(passage: Passage): Finding | undefined {
  for (const { 0: match, 1: user = '', index } of passage.text.matchAll(HOME_PATH)) {
    const before = passage.text.slice(Math.max(0, index - 3), index);
    if (STOCK_USER.test(user) || !(match.startsWith(':') || PATH_START.test(before))) continue;
    return finding('home-path', 'warning', {}, { path: passage.file.path, line: passage.lineAt(index) });
  }
  return undefined;
}

const ENV_FILE = /^\.env(?:\.[\w.-]+)?$|^\.dev\.vars$/i;
const MEANT_TO_SHIP =
  /\.(?:example|sample|template|tpl|tmpl|dist|defaults?|schema|[cm]?[jt]s|md|hbs|ejs|j2)(?:\.|$)/i;
const STARTER_FOLDER = /(?:^|\/)_*(?:templates?|starters?|scaffolds?|fixtures?|examples?)(?:[_-][^/]*)?\//i;
const SETTING = /^(?:export\s+)?([\w.-]+)\s*[=:]\s*(.*)$/;
const SENSITIVE_NAME = /secret|token|pass|pwd|key|credential|auth/i;
const HARMLESS =
  /(?:HOST|URL)=(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)[\d:/]*$|PORT=\d+$|^NODE_ENV=\w+$/;

function checkEnvFile({ file: { path }, text }: Passage): Finding | undefined {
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
