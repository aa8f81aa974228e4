import { gate as gateOne, type GateOptions } from '../gate.js';
import { forEachMember, forOneOrMany } from './each.js';
import { withMembers } from './members.js';

/** Says whether the ledger supports every required claim, for one release or for each member of a workspace. */
export const gate = forOneOrMany(
  (options: GateOptions) => gateOne(options),
  (options: GateOptions) =>
    withMembers(options, { scripts: false }, (members) =>
      forEachMember(members, options.signal, (member) => gateOne(member.options)),
    ),
);
