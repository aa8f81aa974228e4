import type { Inspector } from '../../../core/inspection.js';
import { bundlesIn, readBundleManifest, serverJsonOf } from '../read/manifests.js';
import { checkBundle, checkBundleSource } from './bundles.js';
import { checkServerJson } from './server-json.js';

export const inspectMcp: Inspector = (subject) => {
  const [serverJson, bundleManifest] = [serverJsonOf(subject), readBundleManifest(subject)];
  const findings = [
    ...(serverJson ? checkServerJson(subject, serverJson) : []),
    ...(bundleManifest ? checkBundleSource(subject, bundleManifest) : []),
    ...bundlesIn(subject).flatMap((path) => checkBundle(subject, path)),
  ];
  const untested = serverJson ? [] : ['A server.json: the release came with none.'];
  return Promise.resolve({ findings, untested });
};
