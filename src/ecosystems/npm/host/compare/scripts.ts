// npm 12, pnpm, Yarn 4 and Bun run no install script until the user approves it.
import type { Changes } from '../../../../core/changes.js';
import { listSome } from '../../../../core/text.js';
import { SET_UP_CASE } from '../../../../run/workspace/host.js';
import { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { probeBins } from '../bins/probe.js';
import { probeEntries } from '../entries/probe.js';
import type { Installed } from '../probe/inside.js';
import { probeWithoutScripts, type ScriptsRun } from '../without-scripts.js';

type Scripted = Installed & { scripts?: ScriptsRun };

/** A release breaks those users if it works only once scripts have run, and the previous one worked without. */
export async function compareNeedForScripts(
  previous: Scripted,
  current: Scripted,
): Promise<Partial<Changes>> {
  if (!(await needsScripts(current)) || (await needsScripts(previous))) return {};
  const { name } = current.subject.release;
  return {
    breaks: [
      {
        kind: 'install-script',
        what: 'The package works only once an install script has run',
        usage: `npm install --ignore-scripts ${name}  # then load it, or start its command`,
        detail: `it needs that of ${listSome([...new Set(current.scripts?.names)])}`,
        path: 'package.json',
      },
    ],
  };
}

async function needsScripts({ trialFolder, modules, scripts }: Scripted): Promise<boolean> {
  if (!scripts) return false;
  for (const probe of [probeEntries, probeBins]) {
    const approved = await probe(trialFolder, modules);
    const unapproved = await TrialFolder.open(trialFolder.context, SET_UP_CASE, 'subject');
    const { findings = [] } = await probeWithoutScripts(unapproved, scripts, probe, approved).finally(() =>
      unapproved.close(),
    );
    if (findings.length > 0) return true;
  }
  return false;
}
