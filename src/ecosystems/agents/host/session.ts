import { stripVTControlCharacters } from 'node:util';
import { describeExit } from '../../../checks/exit.js';
import { HarnessError } from '../../../core/errors.js';
import { textAt } from '../../../core/json-fields.js';
import { parseJson } from '../../../core/json.js';
import { type Exited, type Observation, outputOf } from '../../../core/observation.js';
import type { Subject } from '../../../core/subject.js';
import { cutMiddle } from '../../../core/text.js';
import { commandLine } from '../../../core/process/shell.js';
import type { Running } from '../../../core/process/spawn.js';
import { type Conversation, converse } from './model/conversation.js';
import type { ModelHandler } from './model/model-server.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Agent, Channel, HostedPart, HostedServer, HostedSkill, Talk, Turn } from './agent.js';
import { failureMessage } from './failure-message.js';

/** The host turned the release down. */
export class Refusal extends Error {}

/** Output that cannot be read says nothing about the release. */
export function unreadable(command: string, exited: Exited): HarnessError {
  return new HarnessError(
    `the output of \`${command}\` could not be read: ${failureMessage(exited)}`,
    'This says nothing about the release. Run again, or use the version of the host that proofledger pins.',
  );
}

/** A host that exits without waiting for a pipe to drain loses all but the first 64 KiB, so it writes to files. */
const THROUGH_FILES = '"$@" >"$0/out" 2>"$0/err"; code=$?; cat "$0/out"; cat "$0/err" >&2; exit $code';

/** One agent host with a home of its own, and the commands that it has run there. */
export class Session {
  /** The host's name, as `--host` takes it. */
  readonly name: string;
  readonly trialFolder: TrialFolder;
  readonly agent: Agent;
  /** In a catalog of several, the one plugin that the case is about. Empty for all that is in none of them. */
  readonly plugin: string | undefined;
  readonly channels: Channel[];
  /** The argv that starts the host. */
  readonly #program: string[];
  #log: { command: string; exited: Exited }[] = [];

  constructor(name: string, trialFolder: TrialFolder, agent: Agent, program: string[], plugin?: string) {
    this.name = name;
    this.plugin = plugin;
    this.trialFolder = trialFolder;
    this.agent = agent;
    this.#program = program;
    this.channels = agent.channels(this);
  }

  get subject(): Subject {
    return this.trialFolder.context.subject;
  }

  get skills(): HostedSkill[] {
    return this.channels.flatMap(({ skills }) => skills);
  }

  get servers(): HostedServer[] {
    return this.channels.flatMap(({ servers }) => servers ?? []);
  }

  get parts(): HostedPart[] {
    return this.channels.flatMap(({ parts }) => parts ?? []);
  }

  /** Runs one of the host's own commands, which must succeed. */
  ask(...args: string[]): Promise<Exited> {
    return this.run([this.agent.program.command, ...args], [...this.#program, ...args]);
  }

  /** As `ask`, for a command whose whole output is needed. */
  read(args: string[], { mayFail = false } = {}): Promise<Exited> {
    const argv = ['sh', '-c', THROUGH_FILES, this.trialFolder.folder('output'), ...this.#program, ...args];
    return this.run([this.agent.program.command, ...args], argv, mayFail);
  }

  /** Runs a command that must succeed, and that the evidence names as `shown`. */
  async run(shown: string[], argv = shown, mayFail = false): Promise<Exited> {
    const command = commandLine(shown);
    const exited = await this.trialFolder.run(argv);
    this.#log.push({ command, exited });
    if (exited.exit === 0 || mayFail) return exited;
    const ending = exited.timedOut ? 'timed out' : `exited ${describeExit(exited)}`;
    throw new Refusal(`\`${cutMiddle(command, 200)}\` ${ending}: ${failureMessage(exited)}`);
  }

  /** Gives the host a prompt, with `answer` as its model. `env` overrides the case's own variables. */
  converse(
    talk: Talk,
    prompt: string,
    answer: ModelHandler,
    turn: Omit<Turn, 'key' | 'network'>,
    env: Record<string, string> = {},
  ): Promise<Conversation> {
    return converse(this.trialFolder, talk.wire, answer, (key) => {
      const launch = talk.launch({ ...turn, key, network: this.trialFolder.environment.network }, this);
      return {
        argv: [...this.#program, ...launch.args],
        env: { ...env, ...launch.env },
        stdin: prompt,
        timeoutMs: turn.timeoutMs,
        frozen: !turn.probing && !turn.permissions.includes('write'),
      };
    });
  }

  /** A host's own validator has the host's version. */
  recordValidator(name: string): void {
    const { environment } = this.trialFolder;
    if (environment.version) environment.tools[name] = environment.version;
  }

  /** Runs one of the host's commands to talk to. */
  start(...args: string[]): Running {
    return this.trialFolder.start([...this.#program, ...args]);
  }

  /** A command that lists things as a JSON array, each with a `name`. */
  async namesListedBy(...args: string[]): Promise<string[]> {
    const exited = await this.read(args);
    const list = parseJson(exited.stdout.text);
    if (!Array.isArray(list)) throw unreadable(commandLine([this.agent.program.command, ...args]), exited);
    return list.map((item) => textAt(item, 'name'));
  }

  /** The commands since the last call, and what they printed. */
  takeLog(): Pick<Observation, 'command' | 'stdout'> {
    const log = this.#log;
    this.#log = [];
    if (log.length === 0) return {};
    const printed = log.map(
      ({ command, exited }) => `$ ${command}\n${exited.stdout.text}${exited.stderr.text}`,
    );
    return {
      command: log.map(({ command }) => command).join('; '),
      stdout: outputOf(stripVTControlCharacters(printed.join('\n'))),
    };
  }
}
