import type { Finding } from '../../../../core/generated/types.js';
import type { Passage } from '../scan/passages.js';
import { isPlaceholder } from '../scan/placeholders.js';
import { finding } from '../wording.js';

interface CredentialFile {
  /** Matches the end of a path, from the start of a name. */
  name: string;
  holds: string;
  /** Group 1 is the credential. A file of the name that has none, or only a variable, is just settings. */
  credential: RegExp;
}

const ANYTHING = /(\S+)/g;
const IN_URL = /:\/\/(?:[^\s:/@]{0,256}:)([^\s/@]{1,512})@/g;
const IN_JSON =
  /"(?:auth|password|client_?secret|private_key|(?:access|refresh|identity)_?token|token|\w{0,32}api_?key)"\s*:\s*"([^"]*)"/gi;

const CREDENTIAL_FILES: readonly CredentialFile[] = [
  {
    name: String.raw`\.npmrc|\.yarnrc(?:\.yml)?`,
    holds: 'a registry login',
    credential: /(?:_auth(?:Token)?|_password|npmAuth(?:Token|Ident))["']?[ \t]*[=: ][ \t]*["']?([^\s"'=]*)/g,
  },
  { name: String.raw`[._]netrc`, holds: 'a login', credential: /\bpassword\s+(\S+)/g },
  { name: String.raw`\.pypirc|\.my\.cnf`, holds: 'a login', credential: /\bpassword[ \t]*[=:][ \t]*(\S*)/g },
  { name: String.raw`\.git-credentials|\.git/config`, holds: 'a git login', credential: IN_URL },
  { name: String.raw`\.pgpass|\.htpasswd`, holds: 'passwords', credential: /:([^\s:]+)[ \t\r]*$/gm },
  {
    name: String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?`,
    holds: 'an SSH private key',
    credential: ANYTHING,
  },
  {
    name: String.raw`\.aws/credentials|\.s3cfg|\.boto`,
    holds: 'cloud credentials',
    credential: /key[ \t]*=[ \t]*(\S*)/g,
  },
  {
    name: String.raw`\.kube/config|kubeconfig`,
    holds: 'a cluster login',
    credential: /(?:token|key-data|password): *(\S*)/g,
  },
  {
    name: String.raw`\.(?:cargo|gem)/credentials(?:\.toml)?|\.vault-token|\.mcpregistry_\w+_token`,
    holds: 'an access token',
    credential: ANYTHING,
  },
  {
    name: String.raw`\.docker/config\.json|\.dockercfg|\.codex/auth\.json|(?:\.?credentials|\w+_credentials|oauth_creds|client_secret[\w.-]*|service[_-]?account[\w.-]*)\.json`,
    holds: 'a login',
    credential: IN_JSON,
  },
  { name: String.raw`[^/]+\.tfstate(?:\.backup)?`, holds: 'Terraform state', credential: /"(resources)"/g },
];
const NAMES = new RegExp(`(?:^|/)(?:${CREDENTIAL_FILES.map(({ name }) => `(${name})`).join('|')})$`);

export function checkCredentialFile(passage: Passage): Finding | undefined {
  const { path } = passage.file;
  const known = CREDENTIAL_FILES[NAMES.exec(path)?.slice(1).findIndex(Boolean) ?? -1];
  if (known === undefined) return undefined;
  const match = [...passage.text.matchAll(known.credential)].find(
    // A password hash starts with a dollar sign, as a variable does.
    ([, value = '']) => !isPlaceholder(value) || /^\$\w+\$./.test(value),
  );
  return (
    match &&
    finding('credential-file', 'error', { holds: known.holds }, { path, line: passage.lineAt(match.index) })
  );
}
