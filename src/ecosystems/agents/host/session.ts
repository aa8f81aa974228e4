import { stripVTControlCharacters } from 'node:util';
import { describeExit } from '../../../checks/exit.js';
import { type Exited, type Observation, outputOf } from '../../../core/observation.js';
import type { Subject } from '../../../core/subject.js';
import { cutMiddle } from '../../../core/text.js';
import { commandLine } from '../../../core/process/shell.js';
import { type Conversation, converse } from './model/conversation.js';
import type { ModelHandler } from './model/model-server.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Agent, Channel, HostedServer, HostedSkill, Talk, Turn } from './agent.js';
import { failureMessage } from './failure-message.js';

/** The host turned the release down. */
export class Refusal extends Error {}

/** One agent host with a home of its own, and the commands that it has run there. */
export class Session {
  /** The host's name, as `--host` takes it. */
  readonly name: string;
  readonly trialFolder: TrialFolder;
  readonly agent: Agent;
  readonly channels: Channel[];
  /** The argv that starts the host. */
  readonly #program: string[];
  #log: { command: string; exited: Exited }[] = [];

  constructor(name: string, trialFolder: TrialFolder, agent: Agent, program: string[]) {
    this.name = name;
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

  /** Runs one of the host's own commands, which must succeed. */
  ask(...args: string[]): Promise<Exited> {
    return this.run([this.agent.program.command, ...args], [...this.#program, ...args]);
  }

  /** Runs a command that must succeed, and that the evidence names as `shown`. */
  async run(shown: string[], argv = shown): Promise<Exited> {
    const command = commandLine(shown);
    const exited = await this.trialFolder.run(argv);
    this.#log.push({ command, exited });
    if (exited.exit === 0) return exited;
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
        frozen: !turn.probing && !turn.permissions.includes('write'),
      };
    });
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
