import { stringify } from 'yaml';
import type { Survey } from './survey.js';

export interface ConfigFacts extends Pick<Survey, 'servers' | 'silent' | 'skill' | 'hasHost' | 'otherHosts'> {
  /** The user's fingerprint. */
  key: string;
  /** It is for the members of a workspace. */
  isShared?: boolean;
  hasBehavior: boolean;
  /** The globs of the case files, where they are not the default. */
  cases?: readonly string[];
}

const OWN_HOST = `# No built-in host fits this project, so the gate stays closed until you say how it is installed and used.
# $PROOF_SUBJECT is the unpacked release, and $PROOF_PREFIX/bin is on PATH.
# hosts:
#   - name: make
#     tools: { make: make --version }
#     install: make -C "$PROOF_SUBJECT" install PREFIX="$PROOF_PREFIX"
#     invoke: greet --help
#     remove: rm "$PROOF_PREFIX/bin/greet"
`;

const AGENTS = `# The programs that install and invoke the release. The default is those that fit it.
# hosts: [skills, claude-code, codex, gemini, opencode]

# The model that prompt cases run on. Without one they are listed as unverified.
# model: { name: MODEL, key_env: ANTHROPIC_API_KEY }
`;

const COMPANIONS = `# Installed beside the release, such as optional peers. The siblings in a workspace need no entry.
# with: ['npm:react@18']
`;

const LIMITS = `# Files that must ship, and text that must not.
# package:
#   required_files: [LICENSE]
#   private_patterns: ['corp\\.internal']

# Known faults that you accept. Every report prints each reason.
# waive:
#   - { case: package/secrets, path: 'test/keys/**', reason: Throwaway test keys. }
`;

/** Every setting that is commented out is valid once its `# ` is removed. */
export function configText(facts: ConfigFacts): string {
  const { key, hasBehavior, cases, skill, hasHost, otherHosts } = facts;
  const blocks = [
    `# How proofledger proves ${facts.isShared ? 'each member of this workspace that has no proof.yaml of its own' : 'this release'}. Every key is optional.
schema_version: 1
`,
    `# What the gate demands, beyond every claim holding.
require:
  layers: [package, host${hasBehavior ? ', behavior' : ''}]
  # The systems and Node versions that claims are needed on: from a CI matrix, or from hosts such as node@22.
  # os: [linux, darwin]
  # node: [20, 22]
  # How long a pass counts.
  # max_age: 30d
`,
    `# Whose results count. This is your key; \`proofledger key show\` prints a teammate's or your CI's.
trust:
  - '${key}'
`,
    cases && `# The folder cases/ holds other things.\ncases: ${inline(cases)}\n`,
    serversText(facts),
    otherHosts.length > 0 && !skill && allHostsText(otherHosts),
    hasHost ? (skill ? AGENTS : COMPANIONS) : OWN_HOST,
    LIMITS,
  ];
  return blocks.filter(Boolean).join('\n');
}

function allHostsText(others: readonly string[]): string {
  return `# Prove it on all that it promises to serve. That adds ${others.join(', ')}, each downloaded once.\n# hosts: [all]\n`;
}

function serversText({ servers, silent }: ConfigFacts): string {
  const heading = '# The MCP servers to check, each as the command that starts it and its arguments.';
  if (silent) return `${heading}\n# mcp_servers: ${inline({ [silent.command]: [silent.command] })}\n`;
  return Object.keys(servers).length > 0 ? `${heading}\nmcp_servers: ${inline(servers)}\n` : '';
}

function inline(value: unknown): string {
  return stringify(value, { collectionStyle: 'flow', lineWidth: 0, singleQuote: true })
    .trim()
    .replaceAll(/\[ | \]/g, (bracket) => bracket.trim());
}
