import type { Project } from '../../plan/config/project.js';
import { hostTypesOf } from '../../core/ecosystem.js';
import type { CaseSource, McpServers } from '../../core/generated/types.js';
import type { RunEvent } from '../../core/run-events.js';
import type { Subject } from '../../core/subject.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import { defaultHosts } from '../../plan/hosts.js';
import { type DetectedServer, detectedServer } from '../../ecosystems/mcp/read/detect.js';
import { namesServer } from '../../ecosystems/mcp/read/servers.js';
import { binsOf, type Manifest, readManifest } from '../../ecosystems/npm/read/manifest.js';
import { readSkills, type Skill } from '../../ecosystems/agents/read/skills.js';
import type { SubjectOptions } from '../shared/load-subject.js';
import { commandStarter } from './command.js';
import { type Evals, readEvals } from './evals.js';
import { libraryStarters } from './library.js';
import { serverStarter } from './mcp.js';
import { openProber } from './probe.js';
import { skillStarter } from './skill.js';
import { findPairs, type Starter } from './starter.js';
import { suiteStarters } from './suite.js';

/** What trying the release showed. */
export interface Survey {
  /** Each starter that fits, with the pair of its cases that held, or with none. */
  families: (Starter & { pair: CaseSource[] })[];
  /** The servers that answered the handshake, and that neither a manifest nor the config names. */
  servers: McpServers;
  /** What `run` will fail a server for. */
  serverFault?: string;
  /** A command that looks like a server, and did not answer as one. */
  silent?: { command: string; untested?: string };
  skill?: Skill;
  evals: Evals;
  hasHost: boolean;
  /** What `hosts: [all]` would add. */
  otherHosts: string[];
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
  { subject, companions }: { subject: Subject; companions: Subject[] },
  { wantsCases, ...options }: SurveyOptions,
): Promise<Survey> {
  const manifest = (subject.isNpmPackage && readManifest(subject)) || {};
  const isNamed = namesServer(subject, project.config);
  const guessed = isNamed ? undefined : detectedServer(subject);
  const prober = await openProber({
    ...options,
    subject,
    companions,
    project,
    servers: guessed ? 'guessed' : isNamed && wantsCases ? 'named' : 'none',
  });

  const { tools, fault, untested } = await prober.listTools();
  const skills = readSkills(subject).filter(({ incidental }) => !incidental);
  const served = guessed && tools.has(guessed.name) ? guessed : undefined;
  const libraries = libraryStarters(subject, manifest);
  const commands = commandsOf(subject, manifest, served?.name).map(commandStarter);
  const starters = [
    libraries,
    commands,
    wantsCases ? suiteStarters(project.dir, libraries[0] ?? commands[0]) : [],
    [...tools].map(([name, listed]) => serverStarter(name, listed, served?.url ? undefined : served?.argv)),
    skills.map(skillStarter),
  ].flatMap((kind) => kind.slice(0, wantsCases ? MOST_OF_A_KIND : 0));
  const pairs = await findPairs(starters, prober.probe);
  return {
    families: starters.map((starter, index) => ({ ...starter, pair: pairs[index] ?? [] })),
    servers: served ? configFor(served) : {},
    serverFault: fault,
    silent: guessed && !served ? { command: guessed.name, untested } : undefined,
    skill: skills[0],
    evals: await readEvals(project.dir, wantsCases ? skills : []),
    otherHosts: hostTypesOf(ECOSYSTEMS).flatMap((type) => type.promised?.(subject) ?? []),
    hasHost: (await defaultHosts(ECOSYSTEMS, subject, project.config)).length > 0,
  };
}

/** A server that gets variables from server.json is left to be found there again. */
function configFor({ name, argv, url, env }: DetectedServer): McpServers {
  return Object.keys(env).length > 0 ? {} : { [name]: url ? { run: argv, url } : argv };
}

/** The package's commands, one name for each script, leaving out those that start MCP servers. */
function commandsOf(subject: Subject, manifest: Manifest, server?: string): string[] {
  const bins = binsOf(manifest, subject);
  const taken = new Set(server === undefined ? [] : [bins.get(server)]);
  const commands: string[] = [];
  for (const [name, script] of bins) {
    if (!taken.has(script)) commands.push(name);
    taken.add(script);
  }
  return commands;
}
