import { findingMaker, type Wording } from '../../../core/wording.js';

/** docs/findings/mcp.md has an entry for each. */
export const MANIFEST_WORDING = {
  'server-json-invalid': ({ reason }: { reason: string }) => ({
    message: `The MCP Registry refuses this file: ${reason}.`,
    fix: 'Correct it to meet the schema that its `$schema` names.',
  }),
  'server-json-outdated': ({ date }: { date: string }) => ({
    message: `This file follows the schema of ${date}, whose field names have since changed, so it was not checked against it.`,
    fix: 'Move it to the current schema, which writes `registryType` for `registry_type`.',
  }),
  'server-json-mismatch': ({ what }: { what: string }) => ({
    message: `This file does not describe the package: ${what}.`,
    fix: 'Make the two agree. The registry compares them, and clients start what this file names.',
  }),
  'mcpb-invalid': ({ reason }: { reason: string }) => ({
    message: `Clients refuse this MCP bundle: ${reason}.`,
    fix: 'Correct its manifest.json, and make the bundle again.',
  }),
  'mcpb-file-missing': ({ file }: { file: string }) => ({
    message: `The bundle's manifest names ${file}, which is not among its files.`,
    fix: 'Correct the path, or ship the file: check the build, the `files` list and the ignore files.',
  }),
} satisfies Wording;

export const finding = findingMaker(MANIFEST_WORDING);
