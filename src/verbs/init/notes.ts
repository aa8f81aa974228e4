import type { Project } from '../../config/project.js';
import type { Survey } from './survey.js';

/** What is left for the user to do. */
export function notesOn(
  { families, servers, silent, hasHost }: Survey,
  { config, configFile }: Project,
  hasBehavior: boolean,
): string[] {
  const unpaired = families.filter(({ pair }) => pair.length === 0).map(({ about }) => about);
  const [server] = Object.keys(servers);
  const isKept = configFile !== undefined;
  return [
    unpaired.length > 0 &&
      `No starter pair held for ${unpaired.join(' or ')}. No build script was run, so build first if there is one; \`proofledger run\` shows what else is wrong.`,
    silent &&
      `${silent.command} looks like an MCP server, and is not checked as one: ${silent.fault}. Give its arguments under \`mcp_servers\` in the config.`,
    !hasHost &&
      config.hosts === undefined &&
      'No built-in host fits this project. The gate stays closed until the config defines one under `hosts`.',
    isKept &&
      server !== undefined &&
      `Add \`mcp_servers: { ${server}: [${server}] }\` to the config, so that the server is checked.`,
    isKept &&
      hasBehavior &&
      !config.require?.layers?.includes('behavior') &&
      'Add behavior to `require.layers` in the config, so that the gate notices if the cases go missing.',
  ].filter((note) => typeof note === 'string');
}
