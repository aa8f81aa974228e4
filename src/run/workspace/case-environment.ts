import { existsSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import type { Case } from '../../core/generated/types.js';
import { mapTexts } from '../../core/json.js';

/** Windows cannot start a program without these. */
const WINDOWS_NEEDS = ['SystemRoot', 'ComSpec', 'PATHEXT'];

const PROXIES = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
const CERTIFICATES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'PIP_CERT',
];

interface Folders {
  home: string;
  tmp: string;
  path: readonly string[];
}

/** An environment built from nothing: no NODE_PATH, NODE_OPTIONS, npm_config_* or XDG_* of the user's gets in. */
export function baseEnvironment({ home, tmp, path }: Folders, network: boolean): Record<string, string> {
  return {
    PATH: path.join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    TZ: 'UTC',
    GIT_CONFIG_NOSYSTEM: '1',
    // The machine's own npmrc is as much a leak as the user's.
    npm_config_globalconfig: `${home}/.npmrc-global`,
    npm_config_update_notifier: 'false',
    // Or `npx greet` would fetch a published greet when the release lacks its own.
    ...(!network && { npm_config_offline: 'true' }),
    ...(process.platform === 'win32' && {
      ...variables(WINDOWS_NEEDS),
      USERPROFILE: home,
      TEMP: tmp,
      TMP: tmp,
    }),
  };
}

export type Places = Record<'PROOF_WORKSPACE' | 'PROOF_SUBJECT', string>;

const PLACE = /\$\{(PROOF_WORKSPACE|PROOF_SUBJECT)\}|\$(PROOF_WORKSPACE|PROOF_SUBJECT)\b/g;

/** Expands `${PROOF_WORKSPACE}` and `${PROOF_SUBJECT}` in every text of a value, where no shell would. */
export function withPlaces<Value>(value: Value, places: Places): Value {
  return mapTexts(value, (text) =>
    text.replace(PLACE, (_match, braced?: string, bare?: string) => places[(braced ?? bare) as keyof Places]),
  );
}

/** The variables that a case sets or hands through. */
export function caseVariables({ env = {}, pass_env = [] }: Case, places: Places): Record<string, string> {
  return {
    ...withPlaces(env, places),
    ...variables(pass_env.filter((name) => name.toUpperCase() !== 'PROOFLEDGER_KEY')),
  };
}

/** The user's variables that a download may need, and the files that they name. */
export function wayToNetwork(): { variables: Record<string, string>; files: string[] } {
  const files = Object.values(variables(CERTIFICATES)).filter((path) => isAbsolute(path) && existsSync(path));
  return { variables: variables([...PROXIES, ...CERTIFICATES]), files: [...new Set(files)] };
}

export function unsetVariables({ pass_env = [] }: Case): string[] {
  return pass_env.filter((name) => process.env[name] === undefined);
}

function variables(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  );
}
