// Loads entries with Node, in the sandbox, to see what they export.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../../../../core/json.js';
import { isDeclaredEsm } from '../../read/files.js';
import { Subpaths } from '../../read/subpaths.js';
import type { Loaded, Side } from './entries.js';
import type { Request } from './shapes.js';
import type { Shape } from '../inside/shape.cjs';
import { failureFrom } from '../probe/failure.js';
import { type Installed, placeScripts, splitReports } from '../probe/inside.js';

const PROCESS_TIMEOUT_MS = 45_000;
const MOST_PROCESSES = 12;
const WITHOUT_REQUIRE_OF_ESM = ['--no-experimental-require-module', '--no-experimental-detect-module'];

type Answer = Loaded & { isNamespace?: boolean };

export function nodeSide(installed: Installed): Side {
  const { trialFolder, subject } = installed;
  const folder = placeScripts(trialFolder, ['shape.cjs', 'load-shapes.cjs']);
  // Some code looks for the project that it is loaded in, and a real consumer has one.
  writeFileSync(join(trialFolder.dir, 'package.json'), '{ "name": "project", "version": "1.0.0" }\n');
  const paths = new Subpaths(subject);

  /** One process answers until an entry ends it. That entry has failed, unless time ran out. */
  async function inOneProcess(
    requests: readonly Request[],
    flags: readonly string[] = [],
  ): Promise<Answer[]> {
    const { exit, timedOut, stderr } = await trialFolder.run(
      ['node', ...flags, join(folder, 'load-shapes.cjs')],
      {
        stdin: JSON.stringify(requests),
        timeoutMs: PROCESS_TIMEOUT_MS,
      },
    );
    // With the middle of the output cut away, no answer can be matched with its request.
    if (stderr.overflow) return requests.map(() => ({}));
    const answers = splitReports(stderr.text).reports.map((report) => answerIn(report, installed));
    if (answers.length >= requests.length) return answers.slice(0, requests.length);
    return timedOut
      ? requests.map((_, index) => answers[index] ?? {})
      : [...answers, { error: `it ends the process (exit ${exit ?? 'by signal'})` }];
  }

  async function inTurn(requests: readonly Request[], flags?: readonly string[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    for (let started = 0; answers.length < requests.length && started < MOST_PROCESSES; started++)
      answers.push(...(await inOneProcess(requests.slice(answers.length), flags)));
    return requests.map((_, index) => answers[index] ?? {});
  }

  function mayBeEsm({ way, specifier }: Request, { shape, isNamespace }: Answer = {}): boolean {
    const files = paths.filesOf(`.${specifier.slice(subject.release.name.length)}`);
    return (
      installed.runtime.name === 'node' &&
      way === 'require' &&
      shape !== undefined &&
      (isNamespace || files.every((path) => isDeclaredEsm(subject, path)))
    );
  }

  return {
    subject,
    async load(requests) {
      const answers = await inTurn(requests);
      const suspects = requests.filter((request, index) => mayBeEsm(request, answers[index]));
      const onOlderNode = await inTurn(suspects, WITHOUT_REQUIRE_OF_ESM);
      return requests.map((request, index) => ({
        ...answers[index],
        isEsmOnly: onOlderNode[suspects.indexOf(request)]?.error !== undefined,
      }));
    },
  };
}

function answerIn(report: Record<string, unknown>, { modules }: Installed): Answer {
  if (isObject(report.shape))
    return { shape: report.shape as unknown as Shape, isNamespace: report.isNamespace === true };
  const { code, name, message = '' } = failureFrom(report.failure) ?? {};
  const [firstLine = ''] = message.replaceAll(`${modules}/`, '').split('\n');
  return {
    error: `${code || name || 'it throws'}: ${firstLine.replace(/ imported from \S+load-shapes\.cjs/, '')}`,
  };
}
