// Turns schemas/ into the committed types and the precompiled validators, and fills in the manual's lists of flags and keys.
// With --check it writes nothing, and fails when a committed file is out of date. With --code-only it leaves the manual alone.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { format, resolveConfig } from 'prettier';
import { referencePages } from './reference.js';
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

// A reference with a description of its own would become a second copy of its type.
const bareReference = (_, value) => (value?.$ref ? { $ref: value.$ref } : value);

async function types() {
  const index = {
    title: 'Schemas',
    type: 'object',
    properties: Object.fromEntries(documents.map(({ name, file }) => [name, { $ref: file }])),
    required: documents.map(({ name }) => name),
  };
  const source = await compile(index, 'Schemas', {
    cwd: folder,
    $refOptions: { parse: { json: { parse: ({ data }) => JSON.parse(data, bareReference) } } },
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

const isCheck = process.argv.includes('--check');
const pages = process.argv.includes('--code-only') ? [] : await referencePages();
for (const [file, text] of [[typesFile, await types()], ...pages]) {
  if (!isCheck) writeFileSync(file, text);
  else if (readFileSync(file, 'utf8') !== text) {
    console.error(`${relative(root, file)} is out of date. Run \`node scripts/generate.js\` and commit it.`);
    process.exitCode = 1;
  }
}
if (!isCheck) writeValidators();
