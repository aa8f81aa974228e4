// The rules of two outside formats. server.json follows the MCP Registry's schema of 2025-12-11.

/** The first dated schema with these field names. Earlier ones wrote them in snake_case. */
export const FIRST_CURRENT_SCHEMA = '2025-09-16';

const text = (maxLength?: number): object => ({ type: 'string', minLength: 1, maxLength });
const listOf = (items: object): object => ({ type: 'array', items });
const object = (properties: object, ...required: string[]): object => ({
  type: 'object',
  properties,
  required,
});
/** Rules that hold only for the objects whose `type` is one of these. */
const whereTypeIs = (types: string[], rules: object): object => ({
  if: object({ type: { enum: types } }, 'type'),
  // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
  then: rules,
});

const [STRING, FLAG, URI] = [{ type: 'string' }, { type: 'boolean' }, { type: 'string', format: 'uri' }];
const HTTP_TYPES = ['streamable-http', 'sse'];

const inputFields = {
  description: STRING,
  default: STRING,
  value: STRING,
  placeholder: STRING,
  choices: listOf(STRING),
  format: { enum: ['string', 'number', 'boolean', 'filepath'] },
  isRequired: FLAG,
  isSecret: FLAG,
};
const variables = { type: 'object', additionalProperties: object(inputFields) };
const namedInput = object({ ...inputFields, variables, name: STRING }, 'name');

const argument = {
  ...object(
    {
      ...inputFields,
      variables,
      type: { enum: ['named', 'positional'] },
      name: STRING,
      valueHint: STRING,
      isRepeated: FLAG,
    },
    'type',
  ),
  allOf: [
    whereTypeIs(['named'], { required: ['name'] }),
    whereTypeIs(['positional'], { if: { required: ['value'] }, else: { required: ['valueHint'] } }),
  ],
};

const transport = (types: string[]): object => ({
  ...object({ type: { enum: types }, variables }, 'type'),
  ...whereTypeIs(
    HTTP_TYPES,
    object({ url: { ...STRING, pattern: String.raw`^https?://\S+$` }, headers: listOf(namedInput) }, 'url'),
  ),
});

const packageEntry = object(
  {
    registryType: STRING,
    registryBaseUrl: URI,
    identifier: STRING,
    version: text(255),
    fileSha256: { ...STRING, pattern: '^[a-f0-9]{64}$' },
    runtimeHint: STRING,
    transport: transport(['stdio', ...HTTP_TYPES]),
    runtimeArguments: listOf(argument),
    packageArguments: listOf(argument),
    environmentVariables: listOf(namedInput),
  },
  'registryType',
  'identifier',
  'transport',
);

const icon = object(
  {
    src: { ...URI, maxLength: 255 },
    mimeType: { enum: ['png', 'jpeg', 'jpg', 'svg+xml', 'webp'].map((type) => `image/${type}`) },
    sizes: listOf({ ...STRING, pattern: String.raw`^(\d+x\d+|any)$` }),
    theme: { enum: ['light', 'dark'] },
  },
  'src',
);

export const SERVER_JSON_SCHEMA = object(
  {
    $schema: URI,
    name: { ...text(200), pattern: '^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$' },
    title: text(100),
    description: text(100),
    version: text(255),
    websiteUrl: URI,
    repository: object({ url: URI, source: STRING, id: STRING, subfolder: STRING }, 'url', 'source'),
    icons: listOf(icon),
    packages: listOf(packageEntry),
    remotes: listOf(transport(HTTP_TYPES)),
    _meta: { type: 'object' },
  },
  'name',
  'description',
  'version',
);

/** What every version of an MCP bundle's manifest.json requires. */
export const BUNDLE_SCHEMA = object(
  {
    name: text(),
    version: text(),
    description: text(),
    author: object({ name: text() }, 'name'),
    server: object(
      {
        type: { enum: ['node', 'python', 'binary', 'uv'] },
        entry_point: text(),
        mcp_config: object({ command: text(), args: listOf(STRING) }, 'command'),
      },
      'type',
      'entry_point',
    ),
    user_config: { type: 'object', additionalProperties: object({}, 'type', 'title', 'description') },
  },
  'name',
  'version',
  'description',
  'author',
  'server',
);
