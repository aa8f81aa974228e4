import type { Project } from '../../plan/config/project.js';
import type { CaseSource, McpServers } from '../../core/generated/types.js';
import type { RunEvent } from '../../core/run-events.js';
import type { Subject } from '../../core/subject.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { defaultHosts } from '../../plan/hosts.js';
import { readMcpServers } from '../../ecosystems/mcp/read/servers.js';
import { binsOf, type Manifest, readManifest } from '../../ecosystems/npm/read/manifest.js';
import { readSkills, type Skill } from '../../ecosystems/agents/read/skills.js';
import { loadCompanions, type SubjectOptions } from '../shared/load-subject.js';
import { commandStarter } from './command.js';
import { libraryStarters } from './library.js';
import { likelyServers, serverStarter } from './mcp.js';
import { openProber } from './probe.js';
import { skillStarter } from './skill.js';
import { findPairs, type Starter } from './starter.js';

/** What trying the release showed. */
export interface Survey {
  /** Each starter that fits, with the pair of its cases that held, or with none. */
  families: (Starter & { pair: CaseSource[] })[];
  /** The servers that answered, and that neither a manifest nor the config names. */
  servers: McpServers;
  /** A command that looks like a server, and did not answer as one. */
  silent?: { command: string; fault: string };
  skill?: Skill;
  hasHost: boolean;
}

interface SurveyOptions extends SubjectOptions {
  /** False for a project that has cases already. */
  wantsCases: boolean;
  onEvent?: (event: RunEvent) => void;
}

/** Starter cases are there to be read and built on, so there are few. */
const MOST_OF_A_KIND = 3;

export async function survey(
  project: Project,
  subject: Subject,
  { wantsCases, ...options }: SurveyOptions,
): Promise<Survey> {
  const manifest = (subject.isNpmPackage && readManifest(subject)) || {};
  const configured = project.config.mcp_servers ?? {};
  const named =
    Object.keys(configured).length > 0 || readMcpServers(subject).some(({ origin }) => origin === 'release');
  const guessed = named ? {} : likelyServers(subject, manifest);
  const config = { ...project.config, mcp_servers: { ...configured, ...guessed } };
  const prober = await openProber({
    ...options,
    subject,
    companions: await loadCompanions(project, options),
    projectDir: project.dir,
    config,
    hasServers: (named && wantsCases) || Object.keys(guessed).length > 0,
  });

  const { tools, fault = 'it did not answer' } = await prober.listTools();
  const skills = readSkills(subject).filter(({ incidental }) => !incidental);
  const servers = Object.fromEntries(Object.entries(guessed).filter(([name]) => tools.has(name)));
  const starters = [
    libraryStarters(subject, manifest),
    commandsOf(subject, manifest, servers).map(commandStarter),
    [...tools].map(([name, listed]) => serverStarter(name, listed, servers[name])),
    skills.map(skillStarter),
  ].flatMap((kind) => kind.slice(0, wantsCases ? MOST_OF_A_KIND : 0));
  const pairs = await findPairs(starters, prober.probe);
  const command = Object.keys(guessed).find((name) => !tools.has(name));
  return {
    families: starters.map((starter, index) => ({ ...starter, pair: pairs[index] ?? [] })),
    servers,
    silent: command === undefined ? undefined : { command, fault },
    skill: skills[0],
    hasHost: (await defaultHosts(ECOSYSTEMS, subject, project.config)).length > 0,
  };
}

/** The package's commands, one name for each script, leaving out those that start MCP servers. */
function commandsOf(subject: Subject, manifest: Manifest, servers: McpServers): string[] {
  const bins = binsOf(manifest, subject);
  const taken = new Set(Object.keys(servers).map((name) => bins.get(name)));
  const commands: string[] = [];
  for (const [name, script] of bins) {
    if (!taken.has(script)) commands.push(name);
    taken.add(script);
  }
  return commands;
}
