// Bundles the command and the library into what ships. That keeps an install small, and start-up quick.
// A package in `dependencies` stays outside. Any other that the source imports is bundled, with its licence.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { build, transformSync } from 'esbuild';
import { root } from './toolchain.js';

const dist = join(root, 'dist');
const readManifest = (dir) => JSON.parse(readFileSync(join(root, dir, 'package.json'), 'utf8'));

/** Our files find their neighbours by `import.meta.url`, which must go on naming their own place in dist/src/. */
const keepPlaces = {
  name: 'keep-places',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const [unshipped] =
        source.match(/new URL\(['`](?![^'`]*inside\/)[^'`]*\.[cm]?js['`], import\.meta\.url/) ?? [];
      if (unshipped)
        return { errors: [{ text: `${path} names a script that does not ship: put it in inside/` }] };
      const place = `../${relative(root, path).replaceAll(sep, '/').replace(/ts$/, 'js')}`;
      const url = `new URL('${place}', import.meta.url).href`;
      // A library that is loaded on first use is bundled too, and stays lazy.
      const lazy = source.replaceAll(/createRequire\(import\.meta\.url\)(?=\(')/g, 'require');
      return { contents: lazy.replaceAll(/(?<=[(] ?|, )import\.meta\.url(?=\))/g, url), loader: 'ts' };
    });
  },
};

/** A chunk that holds little of ours loses its white space. Its names stay. */
function compactLibraries(outputs) {
  for (const [file, { bytes, inputs }] of Object.entries(outputs)) {
    const own = Object.entries(inputs).filter(([path]) => path.startsWith('src/'));
    if (bytes < 20_000 || own.reduce((sum, [, input]) => sum + input.bytesInOutput, 0) > bytes / 10) continue;
    const path = join(root, file);
    const options = { minifyWhitespace: true, minifySyntax: true, lineLimit: 200, target: 'node20' };
    writeFileSync(path, transformSync(readFileSync(path, 'utf8'), options).code);
  }
}

function writeLicences(inputs) {
  const packages = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...packages]
    .sort((a, b) => a.localeCompare(b, 'en'))
    .map((dir) => {
      const { name, version, license } = readManifest(dir);
      const files = readdirSync(join(root, dir)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      if (files.length === 0)
        throw new Error(`${name} has no licence file to ship, so it must be a dependency`);
      const texts = files.map((file) => readFileSync(join(root, dir, file), 'utf8').trim());
      return [`${name} ${version} (${license})`, ...texts].join('\n\n');
    });
  writeFileSync(join(dist, 'bundle/LICENSES.txt'), `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

/** Only the declarations that the public ones import are of use to anyone. */
function removeUnusedDeclarations() {
  const used = new Set(['src/index.d.ts', 'src/checks/index.d.ts'].map((file) => join(dist, file)));
  for (const file of used) {
    for (const [, target] of readFileSync(file, 'utf8').matchAll(/['"](\.[^'"]+)\.js['"]/g))
      used.add(join(dirname(file), `${target}.d.ts`));
  }
  for (const file of readdirSync(dist, { recursive: true }))
    if (/\.d\.c?ts$/.test(file) && !used.has(join(dist, file))) rmSync(join(dist, file));
}

rmSync(join(dist, 'bundle'), { recursive: true, force: true });
// No name is shortened, so a stack trace reads like the source.
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    'src/cli/main': 'src/cli/main.ts',
    'bundle/index': 'src/index.ts',
    'bundle/checks': 'src/checks/index.ts',
  },
  outdir: 'dist',
  chunkNames: 'bundle/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(readManifest('.').dependencies),
  // A bundled CommonJS package still calls `require` for Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  plugins: [keepPlaces],
  metafile: true,
  logLevel: 'error',
});
compactLibraries(metafile.outputs);
writeLicences(Object.keys(metafile.inputs));
removeUnusedDeclarations();
