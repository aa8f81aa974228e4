import { renderMissionEvaluation, renderMissionValidation } from '../../goals/terminal/mission.js';
import type { EvaluateMissionOptions } from '../../goals/commands/mission-eval.js';
import { type Command, positiveInteger } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';
import type { ServerOptions } from '../../goals/mcp/server.js';
import { renderLint } from '../../publish/report/terminal/lint.js';

const DIR = ['[DIR]', 'the folder that holds mission.yaml (default: .)'] as const;

export function declareMission(program: Command): void {
  const mission = program.command('mission').description('check work against a mission.yaml');
  mission
    .command('validate')
    .description('check a mission.yaml, and run nothing')
    .argument(...DIR)
    .sharedFlags('json')
    .action(async (dir: string | undefined, options: { json?: boolean }) => {
      const { missionValidate } = await import('../../goals/commands/mission-validate.js');
      printAnswer(await missionValidate({ dir }), options, renderMissionValidation);
    });
  mission
    .command('eval')
    .description('evaluate each criterion on the working tree, and record the results')
    .argument(...DIR)
    .option('--timeout <SECONDS>', 'how long each command may take (default: 600)', positiveInteger)
    .sharedFlags('ledger', 'config', 'as', 'trust', 'json')
    .action(async (dir: string | undefined, options: EvaluateMissionOptions & { json?: boolean }) => {
      const { evaluateMission } = await import('../../goals/commands/mission-eval.js');
      const answer = await evaluateMission(dir, { ...options, signal: abortOnInterrupt() });
      printAnswer(answer, options, renderMissionEvaluation);
    });
}

const MCP_HELP = `
The key is who is calling, so a worker and a reviewer each need a server of their own.
\`proofledger init --agents\` prints the settings for agent hosts.

Example:
  claude mcp add proofledger-worker -- proofledger mcp --as worker`;

export function declareMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve the goal tools to an agent, over stdio')
    .sharedFlags('as', 'ledger', 'config', 'trust')
    .option('--cwd-from-host', "take the project's folder from each call, where Codex puts it")
    .addHelpText('after', MCP_HELP)
    .action(async (options: Omit<ServerOptions, 'signal'>) => {
      const { serve } = await import('../../goals/mcp/server.js');
      serve({ ...options, signal: abortOnInterrupt() });
    });
}

const LINT_HELP = `
The rules file is one matcher, as in a case:
  structure: { required_sections: [Summary], forbidden_phrases: ["As an AI"] }
  max_lines: 80

Example:
  proofledger lint answers/*.md --rules rules.yaml`;

export function declareLint(program: Command): void {
  program
    .command('lint')
    .description('check prompts and saved outputs against rules')
    .argument('<FILE...>', 'the texts to check')
    .requiredOption('--rules <FILE>', 'a YAML file that holds the rules')
    .sharedFlags('json')
    .addHelpText('after', LINT_HELP)
    .action(async (files: string[], options: { rules: string; json?: boolean }) => {
      const { lint } = await import('../../commands/lint.js');
      printAnswer(await lint({ files, rules: options.rules }), options, renderLint);
    });
}
