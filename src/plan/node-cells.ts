import { digestOfJson } from '../core/digest.js';
import type { Config, Setup, Work } from '../core/generated/types.js';
import { type Ecosystem, hostTypeOf } from '../core/ecosystem.js';
import type { Subject } from '../core/subject.js';
import { distinct, type HostChoice } from './hosts.js';

/**
 * Tells the gate how `require.node` bears on each claim of an npm package, so that one machine can meet it.
 * A claim of npm counts the results of the host `node`. One that does not depend on Node is needed only once.
 */
export function markNodeCells(
  work: Work,
  choice: HostChoice,
  { ecosystems, subject, config }: { ecosystems: readonly Ecosystem[]; subject: Subject; config: Config },
): void {
  const required = config.require?.node ?? [];
  if (required.length === 0 || !subject.isNpmPackage) return;
  for (const claim of work.claims) {
    const setup = work.setups[claim.setup] as Setup;
    const type = hostTypeOf(ecosystems, setup.host);
    const onlyReads = work.cases[claim.case]?.steps.every((step) => step.type === 'inspect');
    if (onlyReads || type?.anyNode) claim.any_node = true;
    // Another version of npm is a host of its own, for which no other stands in.
    const name = setup.host.version === undefined ? type?.onOtherNodes : undefined;
    if (name === undefined) continue;

    const listed = [...choice.usual, ...choice.chosen].filter(({ spec }) => spec.name === name);
    const others = distinct([
      ...listed,
      ...required.flatMap((major) => choice.named(`${name}@${major}`)),
    ]).filter(({ spec }) => !spec.commands);
    const [other] = others;
    if (other === undefined) continue;
    const isShared =
      claim.layer !== 'host' ||
      other.type.cases(subject, other.spec, config).some(({ id }) => id === claim.id);
    if (isShared) claim.node_setups = others.map(({ spec }) => digestOfJson({ ...setup, host: spec }));
    else claim.any_node = true;
  }
}
