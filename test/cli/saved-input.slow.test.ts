// However a config and its cases were saved, they make the same claims: evidence from one form opens the gate of another.
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { prove, troubles } from '../support/results.js';
import { world } from '../support/world.js';

const CONFIG = `hosts:
  - name: copy
    install: |
      mkdir "$PROOF_PREFIX/bin"
      cp "$PROOF_SUBJECT/shout" "$PROOF_PREFIX/bin"
    invoke: shout < /dev/null
require:
  layers: [package, host, behavior]
`;
const CASES = `cases:
  - id: loud
    kind: positive
    stdin: |
      café
      tea
    run: shout
    expect:
      stdout: { equals: "CAFé\\nTEA" }
    untested: All else.
  - id: no-arguments
    kind: negative
    run: shout now
    expect: { exit: 2 }
    untested: All else.
`;
const SHOUT = { shout: '#!/bin/sh\n[ $# = 0 ] || exit 2\ntr a-z A-Z\n' };
const utf16 = (text) => Buffer.from(text.replaceAll('\n', '\r\n'), 'utf16le');

const FORMS = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16, as PowerShell writes it': (text) => utf16(`\ufeff${text}`),
  'UTF-16, big end first': (text) => utf16(`\ufeff${text}`).swap16(),
  'comments, markers and no last newline': (text) => `# Notes.\n---\n${text}...`,
  'anchors and merge keys': (text) =>
    `x-shared: &shared { untested: All else. }\n${text.replaceAll('untested: All else.', '<<: *shared')}`,
};

t.test('every form makes the same claims', async (t) => {
  const user = world(t, { ...SHOUT, 'proof.yaml': CONFIG, 'cases/a.yaml': CASES });
  t.strictSame(troubles(await prove(user)), {});
  const claims = async () => (await user.cli(['gate', '--json'])).json;
  const wanted = await claims();
  t.match(wanted, { ok: true });

  for (const [form, save] of Object.entries(FORMS)) {
    user.write({ 'proof.yaml': save(CONFIG), 'cases/a.yaml': save(CASES) });
    t.strictSame((await claims()).claims, wanted.claims, form);
  }
  for (const stem of ['proof', 'cases/a'])
    renameSync(join(user.dir, `${stem}.yaml`), join(user.dir, `${stem}.yml`));
  t.strictSame((await claims()).claims, wanted.claims, 'the ending .yml');
});

t.test('an empty config is no config', async (t) => {
  const user = world(t, { ...SHOUT, 'proof.yaml': '' });
  const { gists } = await prove(user);
  rmSync(join(user.dir, 'proof.yaml'));
  t.strictSame((await prove(user)).gists, gists);
});

for (const isolation of ['auto', 'process']) {
  t.test(`spaces and accents in every path, with isolation ${isolation}`, async (t) => {
    const folder = "Zoë's [new] projets (2)";
    const user = world(t, {
      [`${folder}/package.json`]: { name: 'shout', version: '1.0.0', bin: { shout: 'le bin/crié.js' } },
      [`${folder}/le bin/crié.js`]: "#!/usr/bin/env node\nconsole.log('HI');",
      [`${folder}/cases/à faire/la voix.yaml`]: `cases:
        - { id: a, kind: positive, fixture: mes données, run: 'shout && cat "thé vert"', untested: x }`,
      [`${folder}/cases/à faire/mes données/thé vert`]: 'tea',
      'tmp é/.keep': '',
    });
    const env = { PROOFLEDGER_HOME: join(user.root, 'mes clés'), TMPDIR: join(user.dir, 'tmp é') };
    const flags = [folder, '--ledger', 'le grand livre'];
    const run = await prove(user, [...flags, '--isolation', isolation], { env });
    t.strictSame([run.gists['la voix/a'], troubles(run)], ['pass', {}]);
    t.equal((await user.cli(['audit', 'le grand livre'], { env })).code, 0);
  });
}

const AMBIGUOUS = [
  ['proof.yaml', 'hosts:\n  - name: npm\n    version: 1.10\n', /proof.yaml:3: .*1\.10/],
  ['proof.yaml', 'package:\n\tstrict: true\n', /proof.yaml:2: a tab/],
  ['proof.yaml', 'package:\n\u00a0\u00a0strict: true\n', /proof.yaml:2: .*no-break space/],
  ['proof.yaml', 'pack: tree\npack: npm\n', /proof.yaml:2: duplicate key "pack".* line 1/],
  ['cases/a.yaml', CASES.replace('no-arguments', 'loud'), /a.yaml:11: duplicate id "loud".* line 2/],
  ['cases/a.yaml', utf16(CASES), /a.yaml:1: .*not UTF-8/],
  ['cases/a.yaml', Buffer.from(CASES, 'latin1'), /a.yaml:\d+: .*not UTF-8/],
];

t.test('what is ambiguous is named, with its line', async (t) => {
  for (const [path, content, message] of AMBIGUOUS) {
    const { code, stderr } = await world(t, { ...SHOUT, [path]: content }).cli(['run']);
    t.match({ code, stderr }, { code: 2, stderr: message }, String(message));
  }
});
