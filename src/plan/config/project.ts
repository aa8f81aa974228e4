import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import type { HostType } from '../../core/ecosystem.js';
import { ProofError } from '../../core/errors.js';
import { CONFIG_NAMES, isWithin, shownPath, STATE_FOLDER } from '../../core/folders.js';
import type { Config } from '../../core/generated/types.js';
import type { PlaceOptions } from '../../core/options.js';
import type { Batch, MemberOptions, Workspace } from '../../core/workspace.js';
import { inheritedConfig } from './inherit.js';
import { stateFolderOf } from './state-folder.js';
import type { YamlFile } from './yaml-file.js';

/** Where a command finds its config, cases and ledgers. Every path is absolute. */
export interface Project {
  /** Where the command was started. */
  cwd: string;
  /** The subject's folder, or `cwd` when the subject is not a folder. */
  dir: string;
  configFile?: string;
  /** What the config's paths are relative to. */
  configDir: string;
  config: Config;
  /** The config is the one that a workspace's members share. */
  inheritsConfig: boolean;
  /** The config with its lines, for errors that are found later. */
  configSource?: YamlFile<Config>;
  /** The hosts that the config and the cases may name without defining them. */
  builtInHosts: readonly HostType[];
  /** The config's `trust`, with its PEM paths resolved. */
  trust: string[];
  /** `.proofledger/`, which may not exist yet. */
  stateFolder: string;
  ledger: string;
  goalsLedger: string;
  /** The workspace of which `dir` is a member. */
  workspace?: Workspace;
  /** Set when the command takes several members. */
  batch?: Batch;
}

export type ProjectOptions = PlaceOptions & MemberOptions & { subject?: string };

export async function findProject(
  options: ProjectOptions,
  builtInHosts: readonly HostType[],
  workspaceOf: (dir: string) => Promise<Workspace | undefined>,
): Promise<Project> {
  const cwd = resolve(options.cwd ?? '.');
  const named = resolve(cwd, options.subject ?? '.');
  const { member } = options;
  const dir = member?.dir ?? ((await stat(named).catch(() => undefined))?.isDirectory() ? named : cwd);
  const workspace = member?.batch.workspace ?? (await workspaceOf(dir));
  const configFile =
    options.config === undefined
      ? (findConfig(dir, cwd) ?? (workspace && findConfig(workspace.root, cwd)))
      : resolve(cwd, options.config);
  const configDir = configFile ? dirname(configFile) : dir;
  const inheritsConfig = configDir !== dir && (options.config === undefined || member !== undefined);
  let configSource = configFile
    ? await (await import('./config.js')).readConfig(configFile, shownPath(cwd, configFile), builtInHosts)
    : undefined;
  if (configSource && workspace && inheritsConfig)
    configSource = {
      ...configSource,
      value: inheritedConfig(configSource.value, configDir, { ...workspace, dir }),
    };
  const config = configSource?.value ?? {};
  const stateFolder = await stateFolderOf(dir);

  // A config that spells out the default must share it between worktrees too.
  const ownState = join(dir, STATE_FOLDER);
  const configured = config.ledger ? resolve(configDir, config.ledger) : join(ownState, 'ledger');
  const shared = isWithin(ownState, configured)
    ? join(stateFolder, relative(ownState, configured))
    : configured;
  return {
    cwd,
    dir,
    configFile,
    configDir,
    config,
    inheritsConfig,
    configSource,
    workspace,
    batch: member?.batch,
    builtInHosts,
    trust: (config.trust ?? []).map((key) => (key.startsWith('SHA256:') ? key : resolve(configDir, key))),
    stateFolder,
    ledger: resolve(cwd, options.ledger || process.env['PROOFLEDGER_LEDGER'] || shared),
    goalsLedger: resolve(cwd, options.ledger || join(stateFolder, 'goals')),
  };
}

function findConfig(dir: string, cwd: string): string | undefined {
  const found = CONFIG_NAMES.map((name) => join(dir, name)).filter((path) => existsSync(path));
  if (found.length < 2) return found[0];
  const message = `there are two configs: ${found.map((path) => shownPath(cwd, path)).join(' and ')}`;
  throw new ProofError('config-doubled', message, 'Remove one, or choose one with --config.');
}
