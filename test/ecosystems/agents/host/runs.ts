import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRODUCT_ROOT } from '../../../../src/core/product.js';
import { walkFiles } from '../../../../src/core/walk.js';
import { AGENTS } from '../../../../src/ecosystems/agents/host/known.js';
import { modelServer } from '../../../../src/ecosystems/agents/host/model/model-server.js';
import { inOrder, scriptedModel } from '../../../../src/ecosystems/agents/host/model/scripted.js';
import { evidenceFileName } from '../../../../src/ledger/layout.js';
import { listen } from '../../../support/servers.js';

export const ALL_HOSTS = Object.keys(AGENTS);
export const TALKING_HOSTS = ALL_HOSTS.filter((name) => AGENTS[name].talk);
export const KEY = 'key-of-the-scripted-endpoint';
export const WITH_KEY = { env: { SCRIPTED_KEY: KEY } };

/** The files of one of the product's own folders, by path. */
export function filesOf(folder, prefix = '') {
  const dir = join(PRODUCT_ROOT, folder);
  const paths = [...walkFiles(dir)].filter((path) => !path.startsWith('.proofledger/'));
  return Object.fromEntries(paths.map((path) => [prefix + path, readFileSync(join(dir, path), 'utf8')]));
}

export const EXAMPLE = filesOf('examples/skill-plugin');

/** Runs `proofledger run`. `of` finds the first result of a case, on one host if that is given. */
export async function run(user, args, options) {
  const { code, stderr, json } = await user.cli(['run', '--json', ...args], options);
  const { records = [], error } = json;
  const of = (id, host) =>
    records.find(
      ({ case_id_or_command: testCase, host_and_version: { name } }) =>
        testCase.id === id && name === (host ?? name),
    );
  return { code, stderr, error, records, of };
}

export const onHosts = (hosts) => hosts.flatMap((host) => ['--host', host]);

export const evidenceOf = (user, record, label) =>
  readFileSync(join(user.ledger, evidenceFileName(record.evidence[label])), 'utf8');

/** A result in a word, followed by its errors' codes and the expectations that it missed. */
export function verdictOf({ result, reason, observed_evidence: { findings, checks } }) {
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  const missed = checks.filter(({ ok }) => !ok).map(({ what }) => what);
  return [reason ?? result, ...new Set([...errors, ...missed])].join(' ');
}

/** A call of the host's tool for shell commands. */
export const shell = (host, command) => AGENTS[host].talk.shell(command);

/**
 * Stands for a user's model, on loopback. Each of `plays` is `[cue, calls, answer]`: to a prompt that holds the cue,
 * the model makes the calls one by one and then answers. Resolves to the config's `model`, and the requests so far.
 */
export async function scriptedAgent(t, host, plays, { streams = true } = {}) {
  const { wire, scriptedModel: name } = AGENTS[host].talk;
  const script = (request) => {
    const [, calls = [], answer] =
      plays.find(([cue]) => request.texts.some((text) => text.includes(cue))) ?? [];
    return inOrder(calls, answer)(request);
  };
  const inOnePiece = ({ turn }, response) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(wire.write(script(turn), `whole${requests.length}`), null, 2));
  const { server, requests } = modelServer(wire, KEY, streams ? scriptedModel(wire, script) : inOnePiece);
  return { model: { name, base_url: await listen(t, server), key_env: 'SCRIPTED_KEY' }, requests };
}

/** A prompt case. Its id is the cue in its prompt. */
export const promptCase = (id, expect, more) => ({
  id,
  kind: 'positive',
  prompt: `Do [${id}].`,
  timeout: '5m',
  expect,
  untested: 'A real model.',
  ...more,
});
