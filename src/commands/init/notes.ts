import type { Project } from '../../ecosystems/project.js';
import type { Survey } from './survey.js';

/** What is left for the user to do. */
export function notesOn(found: Survey, project: Project, hasBehavior: boolean): string[] {
  const { families, silent, serverFault, hasHost } = found;
  return [
    ...families
      .filter(({ pair }) => pair.length === 0)
      .map(({ about, otherwise }) => `There is no starter pair for ${about}. ${otherwise}`),
    ...found.evals.notes,
    serverFault
      ? `\`proofledger run\` will fail on the host mcp. ${serverFault}`
      : silent &&
        `${silent.command} looks like an MCP server, and is not checked as one. ${silent.untested ?? ''}`,
    !hasHost &&
      project.config.hosts === undefined &&
      'No built-in host fits this project. The gate stays closed until the config defines one under `hosts`.',
    ...(project.configFile === undefined
      ? []
      : missingFromKeptConfig(found, project, hasBehavior && !project.inheritsConfig)),
  ].filter((note) => typeof note === 'string');
}

function missingFromKeptConfig({ servers }: Survey, { config }: Project, hasBehavior: boolean): string[] {
  const hostNames = config.hosts?.map((host) => (typeof host === 'string' ? host : host.name));
  return [
    ...(Object.keys(servers).length > 0 && hostNames?.includes('mcp') === false
      ? ['Add mcp to `hosts` in the config, so that the server is checked.']
      : []),
    ...(hasBehavior && !config.require?.layers?.includes('behavior')
      ? ['Add behavior to `require.layers` in the config, so that the gate notices if the cases go missing.']
      : []),
  ];
}
