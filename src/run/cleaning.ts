import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { cacheFolder, foldersFrom, homeFolder } from '../core/folders.js';
import { PRODUCT_ROOT } from '../core/product.js';
import { type Cleaner, createCleaner } from '../core/redact/cleaner.js';
import { createMasker } from '../core/redact/secrets.js';

export interface Cleaning {
  /** Makes what was observed fit to publish. */
  clean: Cleaner;
  /** Masks passed secrets and nothing else, for what has to stay verbatim. */
  mask: Cleaner;
}

export interface Private {
  projectDir: string;
  scratch?: string;
  /** The variables whose values are secret. */
  variables: readonly string[];
}

/** The random endings of our temporary folders. They are dropped, so that the output of two runs can be compared. */
const OWN_FOLDER = /(?<=<tmp>[\\/](?:subject-\w{6}[\\/](?=unpacked))?)([a-z]+)-[A-Za-z\d]{6}(?![A-Za-z\d])/g;
const NAMED_REGISTRY = /\bhttps?:\/\/registry\.[\w.-]+\w(:\d+)?/g;

/** What to keep out of one run's evidence: this machine's folders, its registries and the passed secrets. */
export function cleaningFor({ projectDir, scratch, variables }: Private): Cleaning {
  const secrets = Object.fromEntries(
    [...variables, 'PROOFLEDGER_KEY'].map((name) => [name, process.env[name] ?? '']),
  );
  const registries = registriesOf(projectDir).map((address, index): [string, string] => [
    index === 0 ? '<registry>' : `<registry ${index + 1}>`,
    address,
  ]);
  const paths = {
    ...(scratch && { '<tmp>': scratch }),
    '<project>': projectDir,
    '<proofledger>': PRODUCT_ROOT,
    '<keys>': homeFolder(),
    '<cache>': cacheFolder(),
    '<home>': homedir(),
    ...Object.fromEntries(registries),
  };
  const clean = createCleaner({ paths, secrets });
  return {
    clean: (text) => clean(text).replace(OWN_FOLDER, '$1').replace(NAMED_REGISTRY, '<registry>'),
    mask: createMasker(secrets),
  };
}

/** Every registry that npm could be told of. Asking npm itself would cost a start of it. */
function registriesOf(projectDir: string): string[] {
  const settings = Object.entries(process.env).filter(([name]) => /^npm_config_/i.test(name));
  const valuesOf = (name: RegExp): string[] =>
    settings.flatMap(([key, value = '']) => (name.test(key) ? value : []));
  const files = [
    // A member of a workspace takes its registries from a folder above.
    ...foldersFrom(projectDir).map((folder) => join(folder, '.npmrc')),
    join(homedir(), '.npmrc'),
    join(dirname(process.execPath), '../etc/npmrc'),
    ...valuesOf(/(user|global)config$/i),
  ];
  const written = files.flatMap((file) =>
    [...textOf(file).matchAll(/^\s*(?:@\S+:)?registry\s*=\s*["']?([^\s"']+)/gm)].map(([, address = '']) =>
      address.replaceAll(/\$\{(\w+)\??\}/g, (_, name: string) => process.env[name] ?? ''),
    ),
  );
  return [...new Set([...valuesOf(/registry$/i), ...written])].filter((address) => URL.canParse(address));
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
