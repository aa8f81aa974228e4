import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Case, Command, ExecStep, Expect, Tools } from '../../core/generated/types.js';
import type { Exited, Observation } from '../../core/observation.js';
import { removeInBackground } from '../../core/remove.js';
import { invocationOf } from '../../core/process/shell.js';
import type { Running } from '../../core/process/spawn.js';
import { copyFolder } from '../sandbox/copies.js';
import type { SharedFolder } from '../../core/sandbox.js';
import { linkTools, toolVersion } from '../sandbox/tools.js';
import {
  baseEnvironment,
  caseVariables,
  type Places,
  withPlaces,
  unsetVariables,
  wayToNetwork,
} from './case-environment.js';
import type { Arm, Environment, RunContext, Workspace } from './host.js';
import { nameAfterCase } from './kept-link.js';
import { placeFiles } from './place-files.js';
import { ServiceGroup } from './services.js';
import { watchFiles } from './watch-files.js';

const TOOL_TIMEOUT_MS = 60_000;

export interface RunOptions {
  /** Default: the workspace. */
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
  /** Default: the case's. */
  timeoutMs?: number;
  /** Paths to show to this command alone. */
  readable?: readonly string[];
  /** Makes the workspace read-only, where the level allows. */
  frozen?: boolean;
  /** Gives this command the network, with the user's proxies and certificates. It is for downloads. */
  network?: boolean;
}

/** One trial's folders, and the means to run commands in them, sandboxed. Every host builds on it. */
export class TrialFolder {
  /** The trial's own, writable folder. It holds `dir` and `home`, and a host may add to it. */
  readonly root: string;
  /** The workspace, where commands start. */
  readonly dir: string;
  readonly home: string;
  /** $PROOF_SUBJECT: the unpacked tree, read-only; on the absent arm, an empty folder. */
  readonly subjectDir: string;
  /** Holds a link to each tool. */
  readonly toolsDir: string;
  readonly environment: Environment;
  readonly context: RunContext;
  readonly #case: Case;
  readonly #env: Record<string, string> = {};
  readonly #path: string[] = [];
  readonly #readable: string[] = [];
  readonly #shared: SharedFolder[] = [];
  readonly #running = new Set<Running>();
  #services?: ServiceGroup;

  private constructor(context: RunContext, testCase: Case, arm: Arm) {
    this.context = context;
    this.#case = testCase;
    this.root = mkdtempSync(join(context.scratch, 'case-'));
    this.dir = this.folder('work');
    this.home = this.folder('home');
    this.toolsDir = join(this.root, 'tools');
    this.folder('tmp');
    if (context.keep) nameAfterCase(this.dir, testCase, arm);
    this.subjectDir = arm === 'subject' ? this.borrow(context.subject.dir) : this.folder('empty');
    this.setEnv({ PROOF_SUBJECT: this.subjectDir, PROOF_WORKSPACE: this.dir });
    this.environment = {
      version: null,
      isolation: context.sandbox.level,
      network: testCase.network ?? false,
      env: Object.keys(this.#variables()).sort(),
      tools: {},
      untested: [
        ...context.sandbox.unconfined,
        ...unsetVariables(testCase).map((name) => `${name} was not set, so it was not passed.`),
      ],
    };
  }

  /** `hostTools` are those that the host needs, besides the case's own. */
  static async open(
    context: RunContext,
    testCase: Case,
    arm: Arm,
    hostTools: Tools = {},
  ): Promise<TrialFolder> {
    const trialFolder = new TrialFolder(context, testCase, arm);
    try {
      await trialFolder.#addTools({ ...hostTools, ...testCase.tools });
      if (testCase.start === 'unpacked') copyFolder(trialFolder.subjectDir, trialFolder.dir);
      placeFiles(trialFolder.dir, context.fixtures[testCase.fixture ?? ''] ?? [], testCase.files ?? {});
      return trialFolder;
    } catch (error) {
      await trialFolder.close();
      throw error;
    }
  }

  /** The folders that a case can name by a variable. A host may have moved the subject. */
  get places(): Places {
    return { PROOF_WORKSPACE: this.dir, PROOF_SUBJECT: this.#env['PROOF_SUBJECT'] ?? this.subjectDir };
  }

  /** Makes a folder below `root`. */
  folder(name: string): string {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Shows a folder that other cases use too, and returns the path to use for it. No change reaches them. */
  borrow(folder: string): string {
    const shared = this.context.sandbox.shareReadOnly(folder);
    this.#shared.push(shared);
    this.show(shared.path);
    return shared.path;
  }

  /** Shows a path that is not the release's, such as a host's program, read-only where the level allows. */
  show(path: string): void {
    this.#readable.push(path);
  }

  /** Lets `require` and `import` in the workspace resolve from this node_modules, and puts its commands on PATH. */
  useModules(modules: string): void {
    if (modules !== join(this.root, 'node_modules'))
      symlinkSync(modules, join(this.root, 'node_modules'), 'junction');
    this.addToPath(join(modules, '.bin'));
  }

  addToPath(folder: string): void {
    this.#path.unshift(folder);
  }

  setEnv(variables: Record<string, string>): void {
    Object.assign(this.#env, variables);
  }

  run(command: Command, options: RunOptions = {}): Promise<Exited> {
    return this.#start(command, options, false).finished;
  }

  /** Starts a command to talk to. The caller must await `finished`, or catch its rejection. */
  start(command: Command, options: Omit<RunOptions, 'stdin'> = {}): Running {
    return this.#start(command, options, true);
  }

  /** Runs `act`, and adds what `expect` asks about the workspace's files. */
  watch(expect: Expect, act: () => Promise<Observation>): Promise<Observation> {
    return watchFiles({ dir: this.dir, bounds: this.root }, expect, act);
  }

  exec({ command, stdin, cwd = '.', expect }: ExecStep): Promise<Observation> {
    return this.watch(expect, () => this.run(command, { stdin, cwd: resolve(this.dir, cwd) }));
  }

  /** This trial folder as a host's workspace. It runs commands itself, and hands every other step to `perform`. */
  asWorkspace(version: string | null, perform: Workspace['perform']): Workspace {
    this.environment.version = version;
    return {
      environment: this.environment,
      perform: (step) => {
        if (step.type === 'exec') return this.exec(step);
        return perform(step.type === 'call' ? { ...step, call: withPlaces(step.call, this.places) } : step);
      },
      startServices: async (services) => {
        const group = (this.#services = new ServiceGroup(this));
        return { answered: await group.start(services, this.#case.timeout_ms), stop: () => group.stop() };
      },
      close: () => this.close(),
    };
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#services?.stop()]);
    for (const running of this.#running) running.stop();
    await Promise.allSettled([...this.#running].map(({ finished }) => finished));
    this.context.sandbox.sweep(this.root);
    if (this.context.keep) return;
    for (const shared of this.#shared) shared.release();
    removeInBackground(this.root);
  }

  #start(command: Command, options: RunOptions, stdin: boolean): Running {
    const way = options.network ? wayToNetwork() : undefined;
    const launch = {
      ...invocationOf(this.#services?.reaching(command) ?? command, this.#inputFile(options.stdin)),
      cwd: options.cwd ?? this.dir,
      env: { ...this.#variables(options.network), ...way?.variables, ...options.env },
      stdin,
      timeoutMs: options.timeoutMs ?? this.#case.timeout_ms,
      signal: this.context.signal,
    };
    const running = this.context.sandbox.start(launch, {
      writable: [this.root],
      readable: [...this.#readable, ...(options.readable ?? []), ...(way?.files ?? [])],
      frozen: options.frozen ? this.dir : undefined,
      tmp: hasSeveralCommands(this.#case) ? this.folder('system-tmp') : undefined,
      network: options.network ?? this.#case.network ?? false,
    });
    const forget = (): boolean => this.#running.delete(running);
    this.#running.add(running);
    running.finished.then(forget, forget);
    return running;
  }

  /** A command that reads its input from a file is quicker to start than one that we write to. */
  #inputFile(text: string | undefined): string | undefined {
    if (text === undefined) return undefined;
    const file = join(this.root, `input-${randomUUID()}`);
    writeFileSync(file, text, { flag: 'wx' });
    return file;
  }

  #variables(network = this.#case.network ?? false): Record<string, string> {
    const folders = {
      home: this.home,
      tmp: join(this.root, 'tmp'),
      path: [...this.#path, ...this.context.sandbox.path],
    };
    return {
      ...baseEnvironment(folders, network),
      ...this.#env,
      ...caseVariables(this.#case, this.places),
    };
  }

  async #addTools(tools: Tools): Promise<void> {
    if (Object.keys(tools).length === 0) return;
    this.#readable.push(...linkTools(Object.keys(tools), this.toolsDir, this.context));
    this.addToPath(this.toolsDir);
    for (const [name, command] of Object.entries(tools)) {
      const exited = await this.run(command, { cwd: this.home, timeoutMs: TOOL_TIMEOUT_MS });
      this.environment.tools[name] = toolVersion(name, command, exited);
    }
  }
}

function hasSeveralCommands({ steps, setup, services }: Case): boolean {
  const hasSeveralPrompts = steps.some((step) => step.type === 'prompt' && Array.isArray(step.prompt));
  return steps.length > 1 || hasSeveralPrompts || setup !== undefined || services !== undefined;
}
