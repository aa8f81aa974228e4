declare module 'npm-registry-fetch' {
  const registryFetch: {
    (address: string, options: object): Promise<{ buffer(): Promise<Buffer> }>;
    pickRegistry(name: string, options: object): string;
  };
  export default registryFetch;
}

declare module 'npm-pick-manifest' {
  /** Throws when no version fits. */
  export default function pickManifest(packument: object, wanted: string): Record<string, unknown>;
}
