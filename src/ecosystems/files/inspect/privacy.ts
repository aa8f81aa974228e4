import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { checkCredentialFile } from './privacy/credential-files.js';
import { checkEnvFile } from './privacy/env-files.js';
import { PrivatePatterns } from './privacy/private-patterns.js';
import { type Passage, passagesOf } from './scan/passages.js';
import { publishedFiles, unsearchable } from './scan/published-files.js';
import { finding } from './wording.js';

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
