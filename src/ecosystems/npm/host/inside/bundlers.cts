// Runs in the sandbox. Makes a production build for the browser of one file, with each bundler's own API.
// The settings are the defaults, but that nothing is minified and all the code goes into one file.
const { mkdtempSync, readdirSync, readFileSync } = require('node:fs') as typeof import('node:fs');
const { createRequire } = require('node:module') as typeof import('node:module');
const path = require('node:path') as typeof import('node:path');
const { pathToFileURL } = require('node:url') as typeof import('node:url');

export interface Problem {
  text: string;
  /** The file that it arose in. */
  file?: string;
  /** Only a warning to this bundler, which went on. */
  isTolerated?: boolean;
}

export interface Bundled {
  problems: Problem[];
  code?: string;
  isModule?: boolean;
  /** The style sheets that were imported, and that the output lacks. */
  droppedStyles?: string[];
}

// The bundlers are no dependencies of this package, so only what is used of them has a type here.
interface EsbuildMessage {
  text: string;
  location?: { file: string };
}
interface Esbuild {
  build(
    options: object,
  ): Promise<{ outputFiles: { path: string; text: string }[]; warnings: EsbuildMessage[] }>;
}
interface Vite {
  createLogger(level: string): object;
  build(config: object): Promise<{ output: { isEntry?: boolean; code?: string; fileName: string }[] }>;
}
interface WebpackStats {
  toJson(options: object): {
    errors: { message: string; moduleIdentifier?: string; moduleTrace?: { originIdentifier: string }[] }[];
    modules: { nameForCondition?: string; chunks?: unknown[] }[];
  };
}
type Webpack = (config: object, done: (error: Error | null, stats: WebpackStats) => void) => void;

/** Every bundler's user sets up fonts and pictures, so their absence from the defaults is not held against anyone. */
const ASSETS = 'png jpg jpeg gif webp avif svg ico cur woff woff2 ttf otf eot'.split(' ');
const IMPORTER = /failed to resolve import "[^"]+" from "([^"]+)"/;
const EXTERNALIZED =
  /Module "([^"]+)" has been externalized for browser compatibility, imported by "([^"]+)"/;

async function esbuild(entry: string, load: NodeJS.Require): Promise<Bundled> {
  try {
    const { outputFiles, warnings } = await (load('esbuild') as Esbuild).build({
      entryPoints: [entry],
      bundle: true,
      platform: 'browser',
      format: 'esm',
      define: { 'process.env.NODE_ENV': '"production"' },
      loader: Object.fromEntries(ASSETS.map((extension) => [`.${extension}`, 'file'])),
      outdir: 'out',
      write: false,
      logLevel: 'silent',
    });
    const droppedStyles = warnings.flatMap(
      ({ text }) =>
        /^Ignoring this import because "(.+\.css)"/
          .exec(text)
          ?.slice(1, 2)
          .map((file) => path.resolve(file)) ?? [],
    );
    const code = outputFiles.find((file) => file.path.endsWith('.js'))?.text;
    return { problems: [], code, isModule: true, droppedStyles };
  } catch (error) {
    const { errors } = error as { errors?: EsbuildMessage[] };
    if (!errors) throw error;
    return {
      problems: errors.map(({ text, location }) => ({ text, file: location && path.resolve(location.file) })),
    };
  }
}

async function vite(entry: string, load: NodeJS.Require): Promise<Bundled> {
  const api = (await import(
    pathToFileURL(path.join(load.resolve('vite/package.json'), '../dist/node/index.js')).href
  )) as Vite;
  const problems: Problem[] = [];
  // Vite puts an empty module in place of a Node built-in, warns, and succeeds.
  const warn = (message: string): void => {
    const [, name, file] = EXTERNALIZED.exec(message) ?? [];
    if (name) problems.push({ text: `Could not resolve "${name}"`, file, isTolerated: true });
  };
  const styles: string[] = [];
  const transform = (_: string, id: string): void => {
    if (id.endsWith('.css')) styles.push(id);
  };
  try {
    const { output } = await api.build({
      configFile: false,
      customLogger: { ...api.createLogger('silent'), warn, warnOnce: warn },
      logLevel: 'warn',
      plugins: [{ name: 'styles', transform }],
      build: {
        write: false,
        minify: false,
        modulePreload: false,
        rollupOptions: { input: entry, output: { inlineDynamicImports: true } },
      },
    });
    const hasStyles = output.some(({ fileName }) => fileName.endsWith('.css'));
    const code = output.find(({ isEntry }) => isEntry)?.code;
    return { problems, code, isModule: true, droppedStyles: hasStyles ? [] : styles };
  } catch (error) {
    const { errors = [error] } = error as { errors?: unknown[] };
    const failed = errors as { message: string; id?: string }[];
    return {
      problems: [
        ...problems,
        ...failed.map(({ message, id }) => ({ text: message, file: id ?? IMPORTER.exec(message)?.[1] })),
      ],
    };
  }
}

async function webpack(entry: string, load: NodeJS.Require): Promise<Bundled> {
  const out = mkdtempSync(`${entry}-`);
  const config = {
    mode: 'production',
    entry,
    output: { path: out, publicPath: '', asyncChunks: false },
    experiments: { css: true },
    module: { rules: [{ test: new RegExp(`\\.(${ASSETS.join('|')})$`), type: 'asset/resource' }] },
    optimization: { minimize: false, concatenateModules: false },
  };
  const stats = await new Promise<WebpackStats>((done, fail) =>
    (load('webpack') as Webpack)(config, (error, result) => (error ? fail(error) : done(result))),
  );
  // webpack reports a failed build only here.
  const { errors, modules } = stats.toJson({
    all: false,
    errors: true,
    moduleTrace: true,
    modules: true,
    orphanModules: true,
    ids: true,
  });
  const problems = errors.map(({ message, moduleIdentifier, moduleTrace }) => ({
    text: message,
    // A fault of `node:fs` is in no file, so the file that imports it is named.
    file: [moduleIdentifier, moduleTrace?.[0]?.originIdentifier]
      .flatMap((id) => id?.split('|') ?? [])
      .find((part) => path.isAbsolute(part)),
  }));
  const droppedStyles = modules.flatMap(({ nameForCondition: file, chunks = [] }) =>
    file?.endsWith('.css') && chunks.length === 0 ? file : [],
  );
  const code = readdirSync(out).includes('main.js')
    ? readFileSync(path.join(out, 'main.js'), 'utf8')
    : undefined;
  return { problems, code, droppedStyles };
}

/** `modules` is the node_modules that holds the bundler. */
function bundle(bundler: 'esbuild' | 'vite' | 'webpack', modules: string, entry: string): Promise<Bundled> {
  return { esbuild, vite, webpack }[bundler](entry, createRequire(path.join(modules, 'x.js')));
}

module.exports = { bundle };
export type Bundlers = { bundle: typeof bundle };
