// The model of an auditor's own, which a replay samples in place of the recorded turns.
import { ProofError } from '../../core/errors.js';
import type { Claim, Digest, Model } from '../../core/generated/types.js';

export interface ModelOptions {
  /** Run the prompt cases on this model, instead of playing their recorded turns. */
  model?: string;
  /** Its endpoint. Default: that of the host's vendor. */
  baseUrl?: string;
  /** The variable that holds its key. */
  keyEnv?: string;
}

export function auditorModel({ model, baseUrl, keyEnv }: ModelOptions): Model | undefined {
  if (model === undefined && baseUrl === undefined && keyEnv === undefined) return undefined;
  if (!model)
    throw new ProofError('usage', 'no model is named', 'Add --model NAME, or drop --base-url and --key-env.');
  if (baseUrl !== undefined && !(/^https?:\/\//.test(baseUrl) && URL.canParse(baseUrl)))
    throw new ProofError(
      'usage',
      '--base-url is not an http or https address',
      'For example: --base-url http://localhost:11434/v1.',
    );
  // The value is not quoted, since it may be the key itself.
  if (keyEnv !== undefined && !process.env[keyEnv]?.trim())
    throw new ProofError(
      'usage',
      'the variable that --key-env names is not set',
      "Give the variable's name, not the key.",
    );
  return { name: model, base_url: baseUrl, key_env: keyEnv };
}

/** The model for the setup of each claim that is sampled. */
export function modelsFor(sampled: readonly Claim[], model?: Model): Map<Digest, Model> {
  const hosts = [...new Set(sampled.map(({ host }) => host))];
  if (model && model.base_url === undefined && hosts.length > 1) {
    throw new ProofError(
      'usage',
      `the prompt cases run on ${hosts.join(' and ')}, so your key could go to more than one vendor`,
      'Name the endpoint with --base-url.',
    );
  }
  return new Map(model ? sampled.map(({ setup }) => [setup, model]) : []);
}
