import { world } from './world.js';

/** The files of a sound library in `packages/NAME`, whose entry loads its dependencies. */
export function member(name, fields = {}, code = '') {
  const manifest = {
    name: `@demo/${name}`,
    version: '1.0.0',
    license: 'MIT',
    files: ['index.js'],
    ...fields,
  };
  const loads = Object.keys(manifest.dependencies ?? {}).map((other) => `require('${other}');\n`);
  return {
    [`packages/${name}/package.json`]: manifest,
    [`packages/${name}/index.js`]: `${loads.join('')}exports.${name} = () => '${name}';\n${code}`,
    [`packages/${name}/README.md`]: `# ${name}\n`,
    [`packages/${name}/LICENSE`]: 'MIT\n',
  };
}

/** An npm workspace: app depends on util, and util on core. docs is private. */
export function threePackages(range = '^1.0.0') {
  return {
    'package.json': { name: 'root', private: true, workspaces: ['packages/*'] },
    ...member('app', { dependencies: { '@demo/util': range } }),
    ...member('util', { dependencies: { '@demo/core': range } }),
    ...member('core'),
    'packages/docs/package.json': { name: 'docs', private: true },
  };
}

/** A user whose commands all ask this registry. */
export function workspaceUser(t, { env }, files) {
  const user = world(t, files);
  Object.assign(user.env, env);
  return user;
}

export const namesIn = ({ packages }) => packages.map(({ subject }) => subject.name.replace('@demo/', ''));
