import type { Ecosystem } from '../core/ecosystem.js';
import { agents } from './agents/index.js';
import { files } from './files/index.js';
import { mcp } from './mcp/index.js';
import { npm } from './npm/index.js';

/** The order counts: it is that of the claims, and the first host that can run a case is its default. */
export const ECOSYSTEMS: readonly Ecosystem[] = [npm, mcp, agents, files];
