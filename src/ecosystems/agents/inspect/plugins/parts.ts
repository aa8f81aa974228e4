import { parse as parseToml, TomlError } from 'smol-toml';
import { parseDocument } from 'yaml';
import type { Finding } from '../../../../core/generated/types.js';
import { textOf } from '../../../../core/json.js';
import { decodeText } from '../../../../core/read-text.js';
import type { Subject } from '../../../../core/subject.js';
import { withLfEndings } from '../../../../core/text.js';
import { readShipped } from '../../../../subject/locate.js';
import { cutFrontmatter } from '../../read/frontmatter.js';
import { type Part, readParts } from '../../read/parts.js';
import { hostsOf, type Plugin, type PluginHost } from '../../read/plugins.js';
import { parseSkillFile } from '../../read/skill-file.js';
import { finding } from './wording.js';

interface Fault {
  why: string;
  line?: number;
}

/** A value with no quotes around it that holds one of YAML's signs, such as `argument-hint: [a] [b]`. */
const BARE_VALUE = /^([\w-]+:[ \t]+)(?!".*"$|'.*'$)(.*(?:[[\]{}*&#!|>%@`]|: ).*)$/gm;

/** Each command and agent, as each host that the plugin ships for would read it. */
export function checkParts(subject: Subject, plugin: Plugin): Finding[] {
  return hostsOf(plugin).flatMap((host) =>
    readParts(subject, plugin, host).flatMap((part) => {
      const bytes = readShipped(subject, part.path);
      const fault = bytes && faultIn(part, bytes, host);
      if (fault === undefined) return [];
      return finding(
        `${part.kind}-invalid`,
        'error',
        { why: fault.why, host },
        { path: part.path, line: fault.line },
      );
    }),
  );
}

function faultIn({ kind, path }: Part, bytes: Buffer, host: PluginHost): Fault | undefined {
  const text = withLfEndings(decodeText(bytes));
  if (path.endsWith('.toml')) return tomlFault(text);
  const { fields, faults } = parseSkillFile(bytes);
  const [yaml] = faults.filter(({ detail }) => detail !== undefined);
  // Claude Code tries again with such values in quotes.
  const isRead = (): boolean => {
    const quoted = cutFrontmatter(text).yaml?.replaceAll(
      BARE_VALUE,
      (_, key: string, value: string) => key + JSON.stringify(value),
    );
    return parseDocument(quoted ?? '', { uniqueKeys: false }).errors.length === 0;
  };
  if (yaml && (host === 'gemini' || !isRead())) {
    return { why: `its frontmatter is not valid YAML (${yaml.detail})`, line: yaml.line };
  }
  if (faults.some((fault) => fault.kind === 'unclosed') && /^---\s*\n[\w-]+:/.test(text)) {
    return { why: 'its frontmatter has no closing --- line', line: 1 };
  }
  const isLocalAgent = host === 'gemini' && kind === 'agent' && fields?.kind !== 'remote';
  const missing = isLocalAgent ? ['name', 'description'].find((key) => !textOf(fields?.[key])) : undefined;
  return missing === undefined ? undefined : { why: `its frontmatter has no \`${missing}\``, line: 1 };
}

function tomlFault(text: string): Fault | undefined {
  try {
    const { prompt, description = '' } = parseToml(text);
    if (typeof prompt !== 'string') return { why: 'it has no text in `prompt`' };
    return typeof description === 'string' ? undefined : { why: 'its `description` is not a text' };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The lines after the first quote the file.
    const [reason = ''] = error.message.replace('Invalid TOML document: ', '').split('\n');
    return { why: `it is not valid TOML (${reason})`, line: error.line };
  }
}
