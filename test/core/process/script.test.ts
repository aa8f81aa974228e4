import { spawnSync } from 'node:child_process';
import t from 'tap';
import { uncheckedBeforeAnd, withEveryFailureFatal } from '../../../src/core/process/script.js';
import { invocationOf } from '../../../src/core/process/shell.js';

function outputOf(script) {
  const { program, args } = invocationOf(script);
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  return `${stdout}${stderr}exit ${status}`;
}

t.test('a negated command that succeeds stops its script', async (t) => {
  for (const line of [
    '! true',
    'true; ! true; true',
    '! echo é | grep -q é # a comment',
    '! grep -q x <<END\nx\nEND',
    '! true \\\n  --more',
    'true && ! true',
    'false || ! true',
    '! { true; }',
    'for x in a b; do ! true; :; done',
    'if false; then :; elif true; then ! true; :; fi',
    'case a in a) ! true; : ;; esac',
    'check() { ! true; :; }\ncheck',
    '( ! true; : )',
    '! [[ a == a ]]',
  ])
    t.equal(outputOf(`${line}\necho reached`), 'exit 1', line);
});

t.test('everything else means what it does in bash', async (t) => {
  for (const [script, printed] of [
    ['! false', ''],
    ['if ! true; then echo no; else echo yes; fi', 'yes\n'],
    ['while ! true; do :; done', ''],
    ['! true || echo or', 'or\n'],
    ['test ! -e nothing; [ ! -e nothing ]', ''],
    ["echo '\n! true'", '\n! true\n'],
    ['cat <<END\n! true\nEND', '! true\n'],
    ['! true\necho $?', '1\n'],
    ['! (exit 3)\necho "${PIPESTATUS[0]}"', '3\n'],
    ['set +e\n! true', ''],
    ['no() { ! true; }\nif no; then echo yes; fi', ''],
    ['for ((i = 0; i < 2; i++)); do echo $((i + 1)); done', '1\n2\n'],
    ['[[ ab =~ (b) ]]\necho "${BASH_REMATCH[1]}"', 'b\n'],
  ])
    t.equal(outputOf(`${script}\necho reached`), `${printed}reached\nexit 0`, script);
  t.equal(withEveryFailureFatal('! true; ('), '! true; (', 'bash reports a syntax error itself');
});

t.test('tests that bash 3.2 would pass over end in a command that it does not', async (t) => {
  t.equal(
    withEveryFailureFatal('[[ -f a ]]\n(( 0 )) 2>&1\nif [[ b ]]; then :; fi'),
    '{ [[ -f a ]] || false; }\n{ (( 0 )) 2>&1 || false; }\nif [[ b ]]; then :; fi',
  );
});

t.test('a failure before && is noticed only at the end of a script', async (t) => {
  for (const [script, command] of [
    ['greet a && greet b\necho done', 'greet a'],
    ['test -f a && test -f b; echo done', 'test -f a'],
    ['echo start\ngreet a && greet b', undefined],
    ['[ -f a ] && rm a\necho done', undefined],
    ['greet a && exit 1 || true\necho done', undefined],
    ['greet a && exit 1\necho done', undefined],
  ])
    t.equal(uncheckedBeforeAnd(script), command, script);
});
