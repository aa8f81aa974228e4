import { existsSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { errnoOf, HarnessError } from '../../core/errors.js';
import type { Command, Services } from '../../core/generated/types.js';
import type { ServiceEnd } from '../../core/host.js';
import { invocationOf } from '../../core/process/shell.js';
import type { Running } from '../../core/process/spawn.js';
import { withPlaces } from './case-environment.js';
import type { TrialFolder } from './trial-folder.js';

const PORTS_SCRIPT = fileURLToPath(new URL('inside/ports.cjs', import.meta.url));

/** Starts ports.cjs without the case's variables, waits for its first line, and then becomes the command. */
const BESIDE_PORTS = 'read -r _ < <(exec -c "$1" "$2" "$3" </dev/null 2>/dev/null); shift 3; exec -- "$@"';
const POLL_MS = 20;
const PORT_FREES_IN_MS = 2000;

/** Ends when the last case that uses this machine's own ports has let them go. */
let machinePorts = Promise.resolve();

interface Started {
  name: string;
  running: Running;
  hasEnded: boolean;
  answered: boolean;
}

/** The services of one trial. */
export class ServiceGroup {
  readonly #trialFolder: TrialFolder;
  readonly #folder: string;
  /** Whether each command has a network of its own. Otherwise the services listen on this machine's ports. */
  readonly #isConfined: boolean;
  readonly #started: Started[] = [];
  #ports: number[] = [];
  #letPortsGo?: () => void;

  constructor(trialFolder: TrialFolder) {
    this.#trialFolder = trialFolder;
    trialFolder.show(PORTS_SCRIPT);
    this.#folder = trialFolder.folder('services');
    this.#isConfined = trialFolder.context.sandbox.level === 'bubblewrap' && !trialFolder.environment.network;
  }

  /** Starts them all, and resolves to whether every port answered in time. */
  async start(services: Services, timeoutMs: number): Promise<boolean> {
    const ports = Object.values(services).map(({ port }) => port);
    if (!this.#isConfined) await this.#takeMachinePorts(services);
    const waits = Object.entries(services).map(([name, { run, port }]) => {
      const others = ports.filter((other) => other !== port);
      const expanded = typeof run === 'string' ? run : withPlaces(run, this.#trialFolder.places);
      const command = this.#besidePorts(expanded, this.#isConfined ? others : [], port);
      const running = this.#trialFolder.start(command, { timeoutMs: Infinity });
      const service = { name, running, hasEnded: false, answered: false };
      const onEnd = (): boolean => (service.hasEnded = true);
      running.finished.then(onEnd, onEnd);
      this.#started.push(service);
      return this.#awaitAnswer(service, port, timeoutMs);
    });
    this.#ports = this.#isConfined ? ports : [];
    await Promise.all(waits);
    return this.#started.every(({ answered }) => answered);
  }

  /** The command, changed so that it finds the services on its own loopback. */
  reaching(command: Command): Command {
    return this.#ports.length === 0 ? command : this.#besidePorts(command, this.#ports);
  }

  async stop(): Promise<ServiceEnd[]> {
    const ends = this.#started.splice(0).map(async ({ name, running, hasEnded, answered }) => {
      running.stop();
      return { name, answered, endedByItself: hasEnded, exited: await running.finished };
    });
    await Promise.allSettled(ends);
    this.#trialFolder.context.sandbox.sweep(this.#trialFolder.root);
    this.#letPortsGo?.();
    return Promise.all(ends);
  }

  #besidePorts(command: Command, forward: number[], own?: number): string[] {
    const settings = JSON.stringify({ folder: this.#folder, forward, own, isConfined: this.#isConfined });
    const { program, args } = invocationOf(command);
    const helper = [realpathSync(process.execPath), PORTS_SCRIPT, settings];
    return [program, '--noprofile', '--norc', '-c', BESIDE_PORTS, 'bash', ...helper, program, ...args];
  }

  async #awaitAnswer(service: Started, port: number, timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    while (!(service.answered = existsSync(join(this.#folder, `${port}.ready`)))) {
      if (service.hasEnded || performance.now() > deadline) return;
      await sleep(POLL_MS);
    }
  }

  /** One case at a time. Another program on the port would answer in the service's place, so that is refused. */
  async #takeMachinePorts(services: Services): Promise<void> {
    const before = machinePorts;
    machinePorts = new Promise((resolve) => (this.#letPortsGo = resolve));
    await before;
    const deadline = performance.now() + PORT_FREES_IN_MS;
    for (const [name, { port }] of Object.entries(services)) {
      while ((await isTaken('127.0.0.1', port)) || (await isTaken('::1', port))) {
        if (performance.now() > deadline) {
          const message = `the port ${port} of the service ${name} is in use on this machine`;
          throw new HarnessError(message, 'End the program that uses it, or give the service another port.');
        }
        await sleep(POLL_MS);
      }
    }
  }
}

function isTaken(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on('error', (error) => resolve(errnoOf(error) === 'EADDRINUSE'));
    server.listen({ host, port }, () => server.close(() => resolve(false)));
  });
}
