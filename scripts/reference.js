// The manual's lists of commands, flags, keys and MCP tools, written from what `--help` and the schemas say.
// A page holds one between `<!-- generated:NAME -->` and `<!-- end -->`.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { format, resolveConfig } from 'prettier';
import { root } from './toolchain.js';

const MARKED = /(<!-- generated:([\w-]+) -->)[^]*?(<!-- end -->)/g;

const LISTS = {
  'shared-flags': ({ shared }) => shared.map(flagItem),
  commands: ({ program, shared }) => leaves(program).map((command) => commandSection(command, shared)),
  'config-keys': () => keyItems('config.schema.json', ['package', 'require', 'goals']),
  'case-keys': () => keyItems('cases.schema.json#/$defs/case'),
  'expect-keys': () => keyItems('expect.schema.json'),
  'goal-tools': () => Object.entries(schemaAt('tools.schema.json').properties).map(toolItem),
  'matcher-keys': () => keyItems('matcher.schema.json'),
};

/** Each page that has a list, as its path and the text that it should have. */
export async function referencePages() {
  const cli = await commandLine();
  const fill = (_, start, name, end) => `${start}\n\n${LISTS[name](cli).join('\n')}\n\n${end}`;
  const pages = readdirSync(join(root, 'docs'), { recursive: true })
    .filter((path) => path.endsWith('.md'))
    .map((path) => [join(root, 'docs', path), readFileSync(join(root, 'docs', path), 'utf8')])
    .filter(([, text]) => text.match(MARKED));
  return Promise.all(
    pages.map(async ([filepath, text]) => [
      filepath,
      await format(text.replaceAll(MARKED, fill), { ...(await resolveConfig(filepath)), filepath }),
    ]),
  );
}

/** The declared commands, from the sources, so that no build is needed and none can be stale. */
async function commandLine() {
  // As deep as dist/src/core/, from where the product finds its own package.json.
  const folder = join(root, 'dist/reference');
  const outfile = join(folder, 'cli/program.js');
  const declarationsOnly = {
    name: 'declarations-only',
    setup: (bundler) =>
      bundler.onResolve({ filter: /./ }, ({ kind }) =>
        kind === 'dynamic-import' ? { external: true } : null,
      ),
  };
  await build({
    stdin: {
      contents: "export * from './program.js'; export * from './flags.js';",
      resolveDir: join(root, 'src/cli'),
    },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [declarationsOnly],
  });
  try {
    const { declareProgram, flags } = await import(pathToFileURL(outfile).href);
    return { program: declareProgram(), shared: Object.values(flags).map((flag) => flag()) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const leaves = (command) => (command.commands.length === 0 ? [command] : command.commands.flatMap(leaves));

const pathOf = (command) => (command.parent ? [...pathOf(command.parent), command.name()] : []);

function commandSection(command, shared) {
  const isShared = (option) =>
    shared.some(({ flags, description }) => flags === option.flags && description === option.description);
  const usage = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? name : `[${name}]`;
  });
  return [
    `### \`${[...pathOf(command), ...usage].join(' ')}\`\n`,
    `${sentence(command.description())}\n`,
    ...command.options.filter((option) => !isShared(option)).map(flagItem),
    '',
  ].join('\n');
}

function flagItem({ flags, description, argChoices, mandatory }) {
  const usage = flags.replace(/<(.*)>/, (_, value) => argChoices?.join('|') ?? value);
  return `- \`${usage}\`${mandatory ? ' (required)' : ''}: ${sentence(description)}`;
}

function sentence(text) {
  const plain = text.replaceAll(/(?<![`\w-])--[a-z-]+/g, '`$&`');
  return plain[0].toUpperCase() + plain.slice(1) + (/[.?]$/.test(plain) ? '' : '.');
}

/** The keys of an object's schema. Those named in `opened` are listed by their own keys. */
function keyItems(reference, opened = []) {
  const { properties, required = [] } = schemaAt(reference);
  const file = reference.split('#')[0];
  const resolved = (schema) =>
    schema.$ref ? { ...schemaAt(schema.$ref.replace(/^#/, `${file}#`)), ...schema } : schema;
  const item = (key, schema) => {
    const { description } = resolved(schema);
    if (!description) throw new Error(`Give \`${key}\` a description in schemas/${reference}.`);
    return `- \`${key}\`${required.includes(key) ? ' (required)' : ''}: ${description}`;
  };
  return Object.entries(properties).flatMap(([key, schema]) =>
    opened.includes(key)
      ? Object.entries(resolved(schema).properties).map(([inner, value]) => item(`${key}.${inner}`, value))
      : item(key, schema),
  );
}

/** A tool with its arguments, and the first sentence of what an agent is told of it. */
function toolItem([name, { properties, required = [], description }]) {
  const names = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  return `- \`${name}(${names.join(', ')})\`: ${/^(Reviewer only\. )?.*?\.(?= |$)/.exec(description)[0]}`;
}

function schemaAt(reference) {
  const [file, pointer = ''] = reference.split('#');
  const schema = JSON.parse(readFileSync(join(root, 'schemas', file), 'utf8'));
  return pointer
    .split('/')
    .slice(1)
    .reduce((parent, key) => parent[key], schema);
}
