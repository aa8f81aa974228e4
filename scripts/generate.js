// Turns schemas/ into the committed types and the precompiled validators.
// With --check it writes nothing, and fails when the committed types are out of date.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { format, resolveConfig } from 'prettier';
import { root } from './toolchain.js';

const SUFFIX = '.schema.json';
const folder = join(root, 'schemas');
const typesFile = join(root, 'src/core/generated/types.ts');
const validatorsFolder = join(root, 'dist/src/core/generated');

const schemas = readdirSync(folder)
  .filter((file) => file.endsWith(SUFFIX))
  .sort()
  .map((file) => ({
    name: file.slice(0, -SUFFIX.length),
    file,
    schema: JSON.parse(readFileSync(join(folder, file), 'utf8')),
  }));
// A schema with no title only holds definitions for the others.
const documents = schemas.filter(({ schema }) => schema.title);

async function types() {
  const index = {
    title: 'Schemas',
    type: 'object',
    properties: Object.fromEntries(documents.map(({ name, file }) => [name, { $ref: file }])),
    required: documents.map(({ name }) => name),
  };
  const source = await compile(index, 'Schemas', {
    cwd: folder,
    additionalProperties: false,
    ignoreMinAndMaxItems: true,
    format: false,
    bannerComment: '// Generated from schemas/ by `npm run build`. Do not edit.',
  });
  return format(source, { ...(await resolveConfig(typesFile)), filepath: typesFile });
}

function writeValidators() {
  const ajv = new Ajv2020({
    schemas: schemas.map(({ schema }) => schema),
    code: { source: true },
    allErrors: true,
    allowUnionTypes: true,
    inlineRefs: false,
    verbose: true,
    keywords: ['tsType'],
  });
  mkdirSync(validatorsFolder, { recursive: true });
  for (const { name, file } of documents) {
    writeFileSync(join(validatorsFolder, `${name}.cjs`), linear(standaloneCode(ajv, ajv.getSchema(file))));
  }
}

// ajv copies its list of errors for each one that it adds, which takes minutes on a long list of faults.
function linear(code) {
  const append = 'function appended(list, more) { for (const item of more) list.push(item); return list; }';
  return `${code.replaceAll('vErrors.concat(', 'appended(vErrors, ')}\n${append}\n`;
}

if (!process.argv.includes('--check')) {
  writeFileSync(typesFile, await types());
  writeValidators();
} else if (readFileSync(typesFile, 'utf8') !== (await types())) {
  console.error('src/core/generated/types.ts is out of date. Run `npm run build` and commit it.');
  process.exitCode = 1;
}
