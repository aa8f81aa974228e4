import t from 'tap';
import { outputOf } from '../../../../src/core/observation.js';
import { outcomeOf } from '../../../../src/ecosystems/agents/host/hooks/outcome.js';
import { neverFires, sampleFor } from '../../../../src/ecosystems/agents/host/hooks/samples.js';
import { readHooks } from '../../../../src/ecosystems/agents/read/hooks.js';
import { readPlugins } from '../../../../src/ecosystems/agents/read/plugins.js';
import { treeOf } from '../../../support/trees.js';

t.test('a crash is told from a refusal, and from what the sandbox lacks', async (t) => {
  const rows = [
    [0, 'Error: only logged', 'ran'],
    [2, 'Blocked: rm is not allowed', 'refused'],
    [2, "python3: can't open file '/p/a.py': [Errno 2] No such file or directory", 'crashed'],
    [2, "/p/a.sh: line 3: syntax error near unexpected token `fi'", 'crashed'],
    [2, 'sh: 1: Syntax error: "(" unexpected', 'crashed'],
    [2, "/p/hooks/start: line 3: syntax error near unexpected token `fi'", 'crashed'],
    [2, "/p/a.sh: 2: cd: can't cd to /p/lib", 'crashed'],
    [2, 'grep: /p/rules.txt: No such file or directory', 'crashed'],
    [2, 'a.py: error: the following arguments are required: mode', 'crashed'],
    [2, "TypeError: Cannot read properties of undefined (reading 'a')\n    at /p/a.js:1:2", 'crashed'],
    [2, 'Error: blocked, since tests are missing\n    at /p/a.js:1:2', 'refused'],
    [2, 'cat: tests.log: No such file or directory\nRun the tests first.', 'refused'],
    [2, '/p/a.sh: 2: SEARCH_API_KEY: parameter not set', 'lacks'],
    [1, "TypeError: Cannot read properties of undefined (reading 'a')\n    at /p/a.js:1:2", 'crashed'],
    [1, '', 'crashed'],
    [null, '', 'crashed'],
    [127, 'sh: 1: /p/a: not found', 'crashed'],
    [127, '/p/a.sh: line 2: jq: command not found', 'lacks-program'],
    [6, 'curl: (6) Could not resolve host: example.invalid', 'lacks'],
    [1, 'SEARCH_API_KEY is not set', 'lacks'],
    [1, 'Denied.', 'refused-in-vain'],
  ] as const;
  for (const [exit, said, kind] of rows) {
    const exited = { exit, timedOut: false, stdout: outputOf(''), stderr: outputOf(said) };
    t.equal(outcomeOf(exited, true).kind, kind, `${exit} ${said}`);
  }
});

t.test('a sample fits the matcher', async (t) => {
  const hook = (event, matcher, fields = {}) => ({ event, matcher, fields, place: {} });
  const sample = (...written: [string, string, object?]) => sampleFor(hook(...written), 'claude-code', '/w');
  t.hasStrict(sample('PreToolUse', 'Edit|Write').fields, {
    tool_name: 'Write',
    tool_input: { file_path: '/w/notes.txt' },
  });
  t.hasStrict(sample('PostToolUse', '', { if: 'Bash(git commit:*)' }).fields, {
    tool_input: { command: 'git commit' },
  });
  t.hasStrict(sample('SessionStart', 'compact'), { fields: { source: 'compact' }, isComplete: true });
  t.equal(sample('PreToolUse', 'mcp__a__.*').isComplete, false);
  t.ok(neverFires(hook('SessionStart', 'startup|clear'), 'gemini'));
});

t.test("Codex takes a manifest's hooks instead of the usual file", async (t) => {
  const tree = treeOf(t, {
    '.claude-plugin/plugin.json': {
      name: 'a',
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'b' }] }] },
    },
    '.claude-plugin/marketplace.json': {
      plugins: [
        { name: 'a', source: './', hooks: { Stop: [{ hooks: [{ type: 'command', command: 'c' }] }] } },
      ],
    },
    '.codex-plugin/plugin.json': { name: 'a', hooks: {} },
    'hooks/hooks.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'a' }] }] } },
  });
  const commands = (host) => readHooks(tree, readPlugins(tree)[0], host).map(({ command }) => command);
  t.strictSame(['claude-code', 'codex', 'gemini'].map(commands), [['a', 'b', 'c'], [], ['a']]);
});
