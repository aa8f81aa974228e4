const MIB = 1024 * 1024;
const GIB = 1024 * MIB;

/** Bounds on untrusted input, each well above real use. docs/limits.md states them. */
export const LIMITS = {
  unpackedBytes: 4 * GIB,
  archiveEntries: 200_000,
  downloadBytes: GIB,
  /** A config, case, mission, goal, rules, key or checkpoint file. */
  inputFileBytes: 4 * MIB,
  /** An export's signed statement, which lists every claim. */
  bundleBytes: 128 * MIB,
  nesting: 64,
  yamlAliases: 10_000,
  /** A YAML file with its aliases written out. */
  yamlExpandedBytes: 32 * MIB,
  yamlValues: 100_000,
  /** Words, marks and spaces. Parsing takes memory for each. */
  yamlTokens: 600_000,
  /** Line ends and signs that may start a node, in a Markdown file whose links are checked. */
  markdownMarks: 150_000,
  fixtureBytes: 16 * MIB,
  mcpMessageBytes: 8 * MIB,
  /** One request of an agent host to its model. */
  modelRequestBytes: 64 * MIB,
  /** How much of one stream, or one workspace file, an expectation can see. */
  outputBytes: 8 * MIB,
  patternMs: 2000,
} as const;

/** A limit as a message states it, such as "4 MiB". */
export function formatLimit(bytes: number): string {
  return bytes >= GIB ? `${bytes / GIB} GiB` : `${bytes / MIB} MiB`;
}
