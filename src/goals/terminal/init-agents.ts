import type { AgentsSetup } from '../../publish/answers/init.js';
import { printable } from '../../core/text.js';
import type { Style } from '../../publish/report/terminal/style.js';

export function renderAgentsSetup({ ledger, keys, settings }: AgentsSetup, style: Style): string[] {
  return [
    `Admitted to ${printable(ledger)}:`,
    ...keys.map(({ name, id }) => `  ${name.padEnd(8)}  ${id}`),
    '',
    'Install the proofledger plugin in your agent host, or else add these settings.',
    ...settings.flatMap(({ host, file, text }) => ['', style.bold(`For ${host}, in ${file}:`), text]),
    '',
    "Independence is as strong as the custody of the keys: an agent that can use the reviewer's server or read",
    'its key can confirm its own work.',
  ];
}
