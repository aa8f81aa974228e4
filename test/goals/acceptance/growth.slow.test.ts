import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import t from 'tap';
import { seen } from '../../support/agent-client.js';
import { manual, projectWith } from './project.js';

const EVENTS_PER_APPEND = 20;

/** A cost that load cannot change. The benchmark has the times. */
async function bytesRead(work) {
  const { readSync } = fs;
  let bytes = 0;
  fs.readSync = (...args) => {
    const length = readSync(...args);
    bytes += length;
    return length;
  };
  syncBuiltinESMExports();
  await work();
  fs.readSync = readSync;
  syncBuiltinESMExports();
  return bytes;
}

async function costsAt(t, events) {
  const { worker, agent, goalId } = await projectWith(t, {}, { criteria: [manual('a')] });
  const event = {
    goal: goalId,
    change: { kind: 'validated', criterion: 'a', assertion: { status: 'failed' } },
  };
  for (let made = 0; made < events; made += EVENTS_PER_APPEND) {
    await worker.journal.write(() => Array.from({ length: EVENTS_PER_APPEND }, () => event));
  }
  const validate = async () =>
    t.hasStrict(await worker('validate_criterion', { ...seen('a'), status: 'blocked' }), { goalId });
  await validate();
  return {
    call: await bytesRead(validate),
    check: await bytesRead(async () =>
      t.match(await agent('reviewer')('can_complete_goal'), { reason: /a: blocked/ }),
    ),
  };
}

t.test(
  'with ten times the events, a call reads no more and the completion check ten times as much',
  async (t) => {
    const small = await costsAt(t, 200);
    const large = await costsAt(t, 2000);
    const times = (name) => large[name] / small[name];
    t.ok(times('call') < 1.1, `a call: ${times('call')}`);
    t.ok(times('check') > 5 && times('check') <= 10, `the check: ${times('check')}`);
  },
);
