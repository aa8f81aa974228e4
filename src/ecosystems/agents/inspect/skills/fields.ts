import { posix } from 'node:path';
import type { Finding } from '../../../../core/generated/types.js';
import { isObject } from '../../../../core/json.js';
import type { Place } from '../../../../core/wording.js';
import type { Skill } from '../../read/skills.js';
import { finding } from './wording.js';

type Fields = NonNullable<Skill['fields']>;

const LONGEST = { name: 64, description: 1024, compatibility: 500 };
const TEXT_FIELDS = ['license', 'compatibility', 'allowed-tools'];
const SPEC_KEYS = new Set(['name', 'description', 'metadata', ...TEXT_FIELDS]);
/** Keys that some host reads, and descriptive ones that registries of skills ask for. */
const CUSTOMARY_KEY =
  /^(?:agent|arguments|argument-hint|background|context|disable-model-invocation|disallowed-tools|effort|hidden|hooks|model|paths|shell|tools|user-invo[ck]able|when[_-]to[_-]use|aliases|author|category|homepage|keywords|source|tags|title|triggers|version)$/;
const NAME = /^[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*$/u;

/** The rules of the Agent Skills spec for a frontmatter's fields. */
export function checkFields(skill: Skill): Finding[] {
  const { fields } = skill;
  if (fields === undefined) return [];
  const at = (key: string): Place => ({ path: skill.path, line: skill.lines.get(key) ?? 1 });
  return [
    ...checkName(skill, fields.name, at('name')),
    ...(skill.description ? [] : [finding('skill-description-missing', 'error', {}, at('description'))]),
    ...checkLengths(fields, at),
    // What was recovered from broken YAML has lost its types, and may take a line of text for a key.
    ...(skill.faults.some(({ detail }) => detail)
      ? []
      : [...checkTypes(fields, at), ...checkKeys(fields, at)]),
  ];
}

function checkName(skill: Skill, declared: unknown, place: Place): Finding[] {
  const folder = posix.basename(skill.folder).normalize('NFKC');
  if (typeof declared !== 'string' || declared.trim() === '')
    return [finding('skill-name-missing', 'error', { suggestion: skill.name }, place)];
  const name = skill.name.normalize('NFKC');
  // A skill at the root of a plugin or of the subject is installed into a folder of the host's choosing.
  const hasOwnFolder = skill.folder !== (skill.plugin ?? '');
  return [
    ...(NAME.test(name) && name === name.toLowerCase()
      ? []
      : [finding('skill-name-invalid', 'error', { name }, place)]),
    ...(hasOwnFolder && name !== folder
      ? [finding('skill-name-mismatch', 'warning', { name, folder }, place)]
      : []),
  ];
}

function checkLengths(fields: Fields, at: (key: string) => Place): Finding[] {
  return Object.entries(LONGEST).flatMap(([key, most]) => {
    const value = fields[key];
    const length = typeof value === 'string' ? Array.from(value.trim()).length : 0;
    return length > most
      ? finding('skill-field-too-long', 'error', { field: key, length, most }, at(key))
      : [];
  });
}

function checkTypes(fields: Fields, at: (key: string) => Place): Finding[] {
  const { metadata = {} } = fields;
  const isFlat = isObject(metadata) && Object.values(metadata).every((value) => typeof value === 'string');
  const mistyped = (field: string, wanted: string): Finding =>
    finding('skill-field-type', 'warning', { field, wanted }, at(field));
  const notTexts = TEXT_FIELDS.filter((key) => key in fields && typeof fields[key] !== 'string');
  return [
    ...notTexts.map((key) => mistyped(key, 'one text')),
    ...(isFlat ? [] : [mistyped('metadata', 'a map of texts')]),
  ];
}

function checkKeys(fields: Fields, at: (key: string) => Place): Finding[] {
  const extra = Object.keys(fields).filter((key) => !SPEC_KEYS.has(key));
  const customary = extra.filter((key) => CUSTOMARY_KEY.test(key));
  const listed = customary.map((key) => `\`${key}\``).join(', ');
  return [
    ...extra
      .filter((key) => !CUSTOMARY_KEY.test(key))
      .map((key) => finding('skill-key-unknown', 'warning', { key }, at(key))),
    ...customary
      .slice(0, 1)
      .map((key) => finding('skill-key-unportable', 'warning', { keys: listed }, at(key))),
  ];
}
