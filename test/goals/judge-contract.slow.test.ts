import { spawn } from 'node:child_process';
import t from 'tap';
import { parseContract } from '../../src/goals/judge/contract.js';
import { needs } from '../support/needs.js';
import { CLI, world } from '../support/world.js';

t.test('goal contract, at a terminal', needs('python3'), async (t) => {
  const DOWN = '\u001b[B';
  const user = world(t);
  const replies = [
    ['What matters most', 'speed, size\r'],
    ['unacceptable', 'data loss\r'],
    ['Quality or speed', `${DOWN}\r`],
    ['Simplicity or completeness', '\r'],
    ['good enough', '\r'],
    ['How much risk', `${DOWN}\r`],
    ['Is this contract right', '\r'],
  ];
  const terminal =
    'import pty, sys; pty.spawn(["sh", "-c", \'stty cols 120 rows 40; exec "$@"\', "sh"] + sys.argv[1:])';
  const args = ['-c', terminal, process.execPath, CLI, 'goal', 'contract', 'Make it better'];
  const child = spawn('python3', args, { cwd: user.dir, env: user.env, timeout: 60_000 });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
    if (replies.length > 0 && screen.includes(replies[0][0])) child.stdin.write(replies.shift()[1]);
  });
  await new Promise((resolve) => child.on('close', resolve));
  t.match(screen, /weight 0.7[^]*Is this contract right[^]*Wrote goal.yaml/);
  t.hasStrict(parseContract(user.read('goal.yaml'), 'goal.yaml'), {
    risk: 'aggressive',
    stop_when: 'functional',
    tolerances: { quality_vs_speed: 'speed', simplicity_vs_completeness: 'balanced' },
    criteria: [
      { name: 'speed', weight: 1 },
      { name: 'size', weight: 0.7 },
    ],
    failures: [{ name: 'data loss' }],
  });
});
