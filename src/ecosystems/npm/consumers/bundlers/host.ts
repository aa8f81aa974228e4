// A bundler as a host: npm installs the release, and the bundler builds an app that imports it.
import type { Break, Compared } from '../../../../core/changes.js';
import type { HostSpec } from '../../../../core/generated/types.js';
import type { Host, RunContext } from '../../../../core/host.js';
import type { Observation } from '../../../../core/observation.js';
import { count } from '../../../../core/text.js';
import { stalled, unsupported } from '../../../../run/workspace/host.js';
import { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { compareEntries, type Loaded, type Side } from '../../host/compare/entries.js';
import { withBothInstalled } from '../../host/compare/compare.js';
import { npmInstaller } from '../../host/install.js';
import { type Installed, installedIn, specifierOf } from '../../host/probe/inside.js';
import { observationOf } from '../../host/probe/observation.js';
import { browserEntries, hasBundlerBuild } from '../../read/browser.js';
import { readManifest } from '../../read/manifest.js';
import { assessBuild } from './assess.js';
import { build, type Built } from './build.js';
import { missingExports } from './exports.js';

const MOST_SCRIPTS = 30;
const MOST_STYLES = 15;
const MOST_COMPARED = 24;

export function bundlerHost(context: RunContext, spec: HostSpec): Host {
  return {
    async open(testCase, arm) {
      const trialFolder = await TrialFolder.open(context, testCase, arm, spec.tools);
      const install =
        testCase.start === 'bare' ? undefined : await npmInstaller(context).shareWith(trialFolder, arm);
      const workspace = trialFolder.asWorkspace(spec.version ?? null, (step) => {
        if (step.type !== 'host') return unsupported(spec.name, step);
        return install
          ? buildEntries(installedIn(trialFolder, install.modules), spec)
          : buildWithout(trialFolder, spec);
      });
      return stalled(workspace, install?.failed ? install.observation : undefined);
    },
  };
}

async function buildEntries(installed: Installed, spec: HostSpec): Promise<Observation> {
  const offered = browserEntries(installed.subject);
  const styles = offered.filter(({ path }) => path.endsWith('.css'));
  const scripts = offered.filter((entry) => !styles.includes(entry));
  const promisedFirst = scripts.toSorted(
    (a, b) => Number(b.audience === 'promised') - Number(a.audience === 'promised'),
  );
  const entries = [...new Set([...scripts.slice(0, 1), ...promisedFirst])]
    .slice(0, MOST_SCRIPTS)
    .concat(styles.slice(0, MOST_STYLES));
  const requests = entries.map((entry) => ({
    way: 'import' as const,
    specifier: specifierOf(installed, entry.subpath),
    isStyle: styles.includes(entry),
  }));
  const builds = await build(installed.trialFolder, spec, requests);
  const attempts = entries.map((entry, index) => {
    const name = specifierOf(installed, entry.subpath);
    return { name, label: `import ${name}`, ...assessBuild(installed, entry, builds[index] as Built) };
  });
  const bundles = entries.flatMap((entry, index) => {
    const { shape } = builds[index] as Built;
    return shape && !styles.includes(entry) && !attempts[index]?.finding ? [{ entry, shape }] : [];
  });
  const left = offered.length - entries.length;
  const observation = observationOf(installed, {
    command: `${spec.name}, in production mode for the browser, on an app that imports each entry`,
    attempts,
    untested: [
      ...(offered.length === 0 ? ['Building: the package offers browsers no entry.'] : []),
      ...(left > 0 ? [`The builds of ${count(left, 'more file')}.`] : []),
    ],
  });
  return {
    ...observation,
    findings: [...(observation.findings ?? []), ...(await missingExports(installed, bundles))],
  };
}

/** Shows that a failed build is noticed, and that nothing but the install answers for the release. */
async function buildWithout(trialFolder: TrialFolder, spec: HostSpec): Promise<Observation> {
  // No file of that name is needed, and unlike the bare name it is never a Node built-in.
  const specifier = `${trialFolder.context.subject.release.name}/package.json`;
  const [built] = await build(trialFolder, spec, [{ way: 'import', specifier }]);
  const saw = built?.problems[0]?.text;
  return { command: `${spec.name}, with the release not installed`, present: !saw, saw: saw ?? 'it builds' };
}

/** `host/previous` on a bundler, which reads fields and conditions that Node does not. */
export async function compareOnBundler(
  previous: RunContext,
  current: RunContext,
  spec: HostSpec,
): Promise<Compared> {
  if (![previous, current].some(({ subject }) => hasBundlerBuild(readManifest(subject) ?? {}))) {
    const untested = [
      `What changed under ${spec.name}: neither release has a build for bundlers, so the host npm compares them.`,
    ];
    return { breaks: [], added: [], untested };
  }
  return withBothInstalled(previous, current, { tools: spec.tools }, async (before, after) => {
    const changes = await compareEntries(sideOf(before, spec), sideOf(after, spec));
    return { ...changes, breaks: changes.breaks.map(withInteropDoubt) };
  });
}

function sideOf(installed: Installed, spec: HostSpec): Side {
  const entries = browserEntries(installed.subject);
  function loadedFrom(specifier: string, built: Built): Loaded {
    const entry = entries.find(({ subpath }) => specifierOf(installed, subpath) === specifier);
    const { finding } = entry ? assessBuild(installed, entry, built) : {};
    if (finding?.severity === 'error' && finding.code !== 'bundle-drops-css')
      return { error: finding.message };
    return built.problems.length > 0 ? {} : { shape: built.shape };
  }
  return {
    subject: installed.subject,
    async load(requests) {
      const builds = await build(installed.trialFolder, spec, requests.slice(0, MOST_COMPARED));
      return requests.map(({ specifier }, index) =>
        builds[index] ? loadedFrom(specifier, builds[index]) : {},
      );
    },
  };
}

/** A release that drops a `module` field gives `require` what Node always gave, and that repairs more than it breaks. */
function withInteropDoubt(each: Break): Break {
  const isWrapper = each.kind === 'export' && each.name === 'default' && /require\(/.test(each.usage);
  return isWrapper ? { ...each, doubt: each.doubt ?? "it may only have been a bundler's wrapper" } : each;
}
