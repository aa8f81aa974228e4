import type { Project } from '../../plan/config/project.js';
import type { Survey } from './survey.js';

/** What is left for the user to do. */
export function notesOn(found: Survey, project: Project, hasBehavior: boolean): string[] {
  const { families, silent, hasHost } = found;
  return [
    ...families
      .filter(({ pair }) => pair.length === 0)
      .map(({ about, otherwise }) => `There is no starter pair for ${about}. ${otherwise}`),
    silent &&
      `${silent.command} looks like an MCP server, and is not checked as one: ${silent.fault}. ` +
        'If it needs arguments, give them under `mcp_servers` in the config.',
    !hasHost &&
      project.config.hosts === undefined &&
      'No built-in host fits this project. The gate stays closed until the config defines one under `hosts`.',
    ...(project.configFile === undefined ? [] : lacksOfKeptConfig(found, project, hasBehavior)),
  ].filter((note) => typeof note === 'string');
}

function lacksOfKeptConfig({ servers }: Survey, { config }: Project, hasBehavior: boolean): string[] {
  return [
    ...Object.keys(servers).map(
      (name) => `Add \`mcp_servers: { ${name}: [${name}] }\` to the config, so that the server is checked.`,
    ),
    ...(hasBehavior && !config.require?.layers?.includes('behavior')
      ? ['Add behavior to `require.layers` in the config, so that the gate notices if the cases go missing.']
      : []),
  ];
}
