// Who answers the host in a prompt case: the user's model, the case's script, or a recording.
import type { Model, PromptStep, Recording, ScriptTurn } from '../../../core/generated/types.js';
import { withPlaces } from '../../../run/workspace/case-environment.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import type { Talk } from './agent.js';
import { isLocal } from './model/endpoint.js';
import { type Folders, type Player, playRecording, playScript } from './model/player.js';
import { type Relay, relayTo } from './model/relay.js';
import type { Reply } from './model/wire.js';

export interface Partner {
  /** The model's name, by which a host picks its tools. */
  name: string;
  keyEnv?: string;
  responder: Relay | Player;
}

export function partnerFor(
  { environment, places }: TrialFolder,
  talk: Talk,
  { script }: PromptStep,
  given: { model?: Model; recording?: Recording; folders: Folders; deadline: number },
): Partner {
  const { model, recording, folders, deadline } = given;
  const { wire } = talk;
  if (model && !script && !recording) {
    const { name, base_url: baseUrl = wire.defaultBaseUrl, key_env: keyEnv } = model;
    const endpoint = { baseUrl, key: keyEnv && process.env[keyEnv]?.trim() };
    environment.model = { name, endpoint: isLocal(endpoint) ? 'local' : 'remote' };
    return { name, keyEnv, responder: relayTo(wire, endpoint, deadline) };
  }
  const name = recording?.model ?? talk.scriptedModel;
  environment.model = { name, endpoint: 'scripted' };
  if (recording) return { name, responder: playRecording(wire, recording, folders) };
  const replyOf = ({ say, exec, tool = '', input = {} }: ScriptTurn): Reply =>
    say ? { text: say } : exec ? talk.shell(exec) : { tool, input: withPlaces(input, places) };
  return { name, responder: playScript(wire, (script ?? []).map(replyOf)) };
}
