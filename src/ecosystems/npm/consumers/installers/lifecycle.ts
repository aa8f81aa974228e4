import { join } from 'node:path';
import { HarnessError } from '../../../../core/errors.js';
import type { HostStep } from '../../../../core/generated/types.js';
import type { Exited, Observation } from '../../../../core/observation.js';
import { commandLine } from '../../../../core/process/shell.js';
import { escapeRegExp } from '../../../../core/text.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { lookUp } from '../../host/look-up.js';
import { linkIfUnchanging, removeOnce } from '../../host/removal.js';
import { versionOf } from '../registry/catalog.js';
import { copyProject, refresh } from './place.js';
import { printedBy, type Project, type SetUp } from './project.js';
import type { Tool } from './tool.js';

type Action = (step: HostStep) => Promise<Observation>;

/** The five actions of an installer, on a consumer's project at the root of the trial folder. */
export function installerLifecycle(
  trialFolder: TrialFolder,
  tool: Tool,
  setUp: () => Promise<SetUp>,
): Record<string, Action> {
  const { installer } = tool;
  const { subject } = trialFolder.context;
  const { name } = subject.release;
  const label = `${name}@${versionOf(subject)}`;
  const shown = (args: readonly string[]): string => commandLine([installer.name, ...args]);
  trialFolder.addToPath(join(trialFolder.root, 'node_modules/.bin'));

  const onProject =
    (act: (project: Project) => Observation | Promise<Observation>): Action =>
    async () => {
      const project = await setUp();
      return 'failure' in project ? project.failure : act(project);
    };

  /** Neither listing nor removing runs the release's code, so a failure of either is the installer's own. */
  async function run(args: readonly string[]): Promise<Exited & Observation> {
    const exited = await trialFolder.run([installer.name, ...args], { cwd: trialFolder.root });
    if (exited.exit === 0) return { ...exited, command: shown(args) };
    const printed = printedBy(exited);
    const said = (installer.error.exec(printed)?.[1] ?? printed).trim().replaceAll(/\s+/g, ' ').slice(0, 300);
    throw new HarnessError(
      `\`${shown(args)}\` failed: ${said}`,
      `This says nothing about the release. Try another version of ${installer.name}.`,
    );
  }

  return {
    discover: onProject(({ packages }) => ({
      command: shown(installer.install),
      present: packages.includes(label),
      saw: `${installer.name} ${packages.includes(label) ? 'took' : 'did not take'} ${label} from the registry`,
      attachments: { dependencies: packages.map((each) => `${each}\n`).join('') },
    })),

    install: onProject(async ({ dir, scripts, observation }) => {
      copyProject(trialFolder, tool, dir, linkIfUnchanging);
      const { present, saw } = await lookUp(trialFolder, true);
      return {
        ...observation,
        command: shown(scripts ? installer.runScripts.args : installer.install),
        present,
        saw,
      };
    }),

    async list() {
      if (!installer.list)
        return { untested: [`Listing: this version of ${installer.name} has no command for it.`] };
      const listed = await run(installer.list);
      const present = new RegExp(
        `(?<![\\w./-])${escapeRegExp(name)}[@ ].*${escapeRegExp(versionOf(subject))}`,
      ).test(printedBy(listed));
      return { ...listed, present, saw: `${listed.command} ${present ? 'shows' : 'does not show'} ${label}` };
    },

    invoke: ({ present }) => lookUp(trialFolder, present),

    remove: onProject(async ({ dir, direct }) => {
      const removed = await removeOnce(trialFolder, dir, () => run([...installer.remove, ...direct]));
      refresh(trialFolder, tool);
      const { present, saw } = await lookUp(trialFolder, false);
      return { ...removed, present, saw };
    }),
  };
}
