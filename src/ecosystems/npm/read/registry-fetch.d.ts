declare module 'npm-registry-fetch' {
  const registryFetch: {
    (address: string, options: object): Promise<{ buffer(): Promise<Buffer> }>;
    pickRegistry(name: string, options: object): string;
  };
  export default registryFetch;
}
