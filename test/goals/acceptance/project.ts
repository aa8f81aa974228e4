import { explained } from '../../../src/core/errors.js';
import { Journal } from '../../../src/goals/acceptance/journal.js';
import { locateGoals } from '../../../src/goals/locate.js';
import { checkCall } from '../../../src/goals/mcp/arguments.js';
import { callTool } from '../../../src/goals/mcp/tools.js';
import { passing, seen } from '../../support/agent-client.js';
import { world } from '../../support/world.js';

/** A user whose agents call the tools in this process. The key `default` owns the ledger. */
export async function projectWith(t, files, goal) {
  const user = world(t, files);
  process.env.PROOFLEDGER_HOME = user.home;
  const project = await locateGoals({ cwd: user.dir });
  const agent = (as) => {
    const journal = new Journal(project, { as });
    const call = async (name, given = {}) => {
      try {
        checkCall(name, given);
        return await callTool(name, journal, given, new AbortController().signal);
      } catch (thrown) {
        const { code, message } = explained(thrown);
        return { code, error: message };
      }
    };
    return Object.assign(call, { journal });
  };
  const [worker, reviewer, owner] = ['worker', 'reviewer', 'default'].map(agent);
  const { goalId } = goal ? await worker('quick_start_goal', goal) : {};
  return {
    ...user,
    initGit: () => user.git('init', '-q'),
    goalId,
    goalsLedger: project.goalsLedger,
    agent,
    worker,
    reviewer,
    owner,
    allowed: async () => (await worker('can_complete_goal')).allowed,
    confirm: async (id) => {
      await worker('validate_criterion', passing(id));
      return reviewer('confirm_criterion', seen(id));
    },
  };
}

export function manual(id, more = {}) {
  return { id, description: `${id} is right`, ...more };
}
