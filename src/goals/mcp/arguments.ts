import { readFileSync } from 'node:fs';
import { faultsOf } from '../../plan/config/schema-faults.js';
import { describeFault } from '../../plan/config/schema-messages.js';
import { ProofError } from '../../core/errors.js';
import type { ToolArguments } from '../../core/generated/types.js';
import { isObject } from '../../core/json.js';
import { nearestName } from '../../core/nearest.js';
import { PRODUCT_ROOT } from '../../core/product.js';
import { validatorFor } from '../../core/validators.js';

export type Arguments = Required<ToolArguments>;
export type ToolName = keyof Arguments;

interface ListedTool {
  name: ToolName;
  description: string;
  inputSchema: { type: 'object' };
  annotations: { readOnlyHint: boolean };
}

interface ToolSchema {
  type: 'object';
  description: string;
  readOnly?: boolean;
}

const FILE = 'tools.schema.json';

/** The tools as schemas/ defines them, with every reference written out, since some hosts follow none. */
export function listTools(): ListedTool[] {
  const tools = inlined({ $ref: '#/properties' }, FILE) as Record<ToolName, ToolSchema>;
  return Object.entries(tools).map(([name, { description, readOnly = false, ...inputSchema }]) => ({
    name: name as ToolName,
    description,
    inputSchema,
    annotations: { readOnlyHint: readOnly },
  }));
}

/** Checked here and not by the SDK, so that bad arguments get the same kind of error as any other refusal. */
export function checkCall(name: string, given: unknown): asserts name is ToolName {
  const validate = validatorFor('tools');
  if (validate({ [name]: given })) return;
  const names: string[] = listTools().map((tool) => tool.name);
  if (!names.includes(name)) {
    throw new ProofError(
      'tool-not-found',
      `there is no tool "${name}"`,
      `Did you mean ${nearestName(name, names)}?`,
    );
  }
  const faults = faultsOf(validate.errors ?? [])
    .slice(0, 3)
    .map((fault) => describeFault(fault, undefined));
  const messages = faults.map(([message]) => message).join('; ');
  throw new ProofError(
    'invalid-args',
    messages,
    `Correct the arguments and call ${name} again. Nothing was recorded.`,
  );
}

function inlined(schema: unknown, file: string): unknown {
  if (Array.isArray(schema)) return schema.map((item) => inlined(item, file));
  if (!isObject(schema)) return schema;
  const { $ref } = schema;
  if (typeof $ref !== 'string') {
    // A title that is text only names a generated type.
    const kept = Object.entries(schema).filter(
      ([key, value]) => key !== 'title' || typeof value !== 'string',
    );
    return Object.fromEntries(kept.map(([key, value]) => [key, inlined(value, file)]));
  }
  const [other, pointer = ''] = $ref.split('#');
  let target: unknown = JSON.parse(readFileSync(`${PRODUCT_ROOT}schemas/${other || file}`, 'utf8'));
  for (const step of pointer.split('/').slice(1)) target = isObject(target) ? target[step] : undefined;
  return inlined(target, other || file);
}
