import { once } from 'node:events';
import fc from 'fast-check';
import t from 'tap';
import { launchScript, quoted } from '../../../src/core/process/launcher.js';
import { exact } from '../../support/exact.js';
import { start, tempFolder } from '../../support/world.js';

const onLinux = process.platform === 'linux' ? {} : { skip: 'needs /proc' };
const PATIENT = { timeoutMs: 600_000 };
const ran = (script, deadline = PATIENT) => launchScript(script, deadline).finished;

t.test('any word reaches the script as it is', onLinux, async (t) => {
  const unit = fc.oneof(
    fc.constantFrom(...Array.from('\'"\\$`\n\r\t *;&|#{}%\u0081\u0088')),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  const words = fc.array(
    fc.string({ unit }).filter((word) => !word.includes('\0')),
    { minLength: 1 },
  );
  async function survives(given) {
    const { stdout } = await ran(`printf '%s\\0' ${quoted(given)}`);
    return stdout.text === `${given.join('\0')}\0`;
  }
  await t.resolves(fc.assert(fc.asyncProperty(words, survives), { seed: 8, numRuns: 300 }));
  t.ok(await survives(['x'.repeat(500_000)]));
});

t.test('each script gets its own output and exit code', onLinux, async (t) => {
  for (let round = 0; round < 3; round++) {
    const codes = [0, 1, 2, 127, 255];
    const all = await Promise.all(codes.map((code) => ran(`echo ended 0; echo ${code} >&2; (exit ${code})`)));
    t.strictSame(
      all.map(({ exit, stdout, stderr }) => [exit, stdout.text, stderr.text]),
      codes.map((code) => [code, 'ended 0\n', `${code}\n`]),
    );
  }
});

t.test('stopping one script stops no other', onLinux, async (t) => {
  const first = launchScript('true', PATIENT);
  await first.finished;
  const second = launchScript('sleep 0.2', PATIENT);
  first.stop();
  t.match(await ran('sleep 600', { timeoutMs: 10 }), {
    exit: null,
    signal: exact('SIGKILL'),
    timedOut: true,
  });
  t.match(await second.finished, { exit: 0, timedOut: false });
  t.match(await ran('true'), { exit: 0 });
});

t.test("a launcher that dies is the harness's fault", onLinux, async (t) => {
  await t.rejects(ran('exit 0'), { code: exact('harness') });
  t.match(await ran('true'), { exit: 0 });
});

t.test('a script ends when proofledger is killed', onLinux, async (t) => {
  const fifo = `${tempFolder(t)}/held`;
  await start('mkfifo', [fifo]).done;
  const program = `
    const { launchScript } = await import(${JSON.stringify(import.meta.resolve('../../../src/core/process/launcher.js'))});
    launchScript('exec > ${fifo}; echo held; sleep 3600', { timeoutMs: 3_600_000 });`;
  const owner = start(process.execPath, ['--input-type=module', '-e', program]);
  const reader = start('cat', [fifo]);
  await once(reader.child.stdout, 'data');
  owner.child.kill('SIGKILL');
  t.match(await reader.done, { code: 0 }, 'nothing holds the pipe open any more');
});
