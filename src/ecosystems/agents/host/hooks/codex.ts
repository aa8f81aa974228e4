import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { HarnessError } from '../../../../core/errors.js';
import { listAt, textAt, valueAt } from '../../../../core/json-fields.js';
import { parseJson } from '../../../../core/json.js';
import type { HookedPlugin } from '../agent.js';
import type { Session } from '../session.js';

const REQUESTS = [
  { id: 1, method: 'initialize', params: { clientInfo: { name: 'proofledger', version: '1' } } },
  { id: 2, method: 'hooks/list', params: {} },
];

/** Codex runs a plugin's hooks only once the user trusts them, and lists them only through its app server. */
export async function hooksInCodex(session: Session, id: string): Promise<Omit<HookedPlugin, 'plugin'>> {
  const versions = join(session.trialFolder.home, '.codex/plugins/cache', ...id.split('@').reverse());
  const [version] = existsSync(versions) ? readdirSync(versions) : [];
  if (version === undefined) {
    const next = 'This says nothing about the release. Use the version of the host that proofledger pins.';
    throw new HarnessError(`the folder into which codex installed ${id} was not found`, next);
  }
  const answer = await askAppServer(session);
  const hooks = listAt(answer, 'result', 'data').flatMap((project) => listAt(project, 'hooks'));
  const events = hooks.flatMap((hook) =>
    textAt(hook, 'pluginId') === id ? textAt(hook, 'eventName').toLowerCase() : [],
  );
  return {
    root: join(versions, version),
    events: Array.isArray(valueAt(answer, 'result', 'data')) ? events : undefined,
  };
}

async function askAppServer(session: Session): Promise<unknown> {
  const running = session.start('app-server');
  let answer: unknown;
  createInterface({ input: running.stdout }).on('line', (line) => {
    const message = parseJson(line);
    if (valueAt(message, 'id') !== REQUESTS.length) return;
    answer = message;
    running.stop();
  });
  running.stdin?.write(REQUESTS.map((request) => `${JSON.stringify(request)}\n`).join(''));
  await running.finished;
  return answer;
}
