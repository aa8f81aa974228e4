// The paths that users can import from a package, and which of them they had reason to count on.
import { posix } from 'node:path';
import type { Subject } from '../../../core/subject.js';
import { escapeRegExp } from '../../../core/text.js';
import { readShipped } from '../../../subject/locate.js';
import { fillStar, matchKey, starIn, subpathsOf, targetsIn } from './exports.js';
import { findFile, ships, tidyPath } from './files.js';
import { binsOf, DECLARATION_FILE, type Manifest, readManifest } from './manifest.js';

export interface Subpath {
  /** `.` or `./name`, as a user most likely writes it. */
  subpath: string;
  path: string;
  /** Whether the `exports` map or the README names it. Any other is only there because it shipped. */
  isNamed: boolean;
}

export const CODE_FILE = /\.[cm]?js$/;
const ASSET_FILE =
  /\.(?:css|scss|sass|less|styl|json|wasm|woff2?|[ot]tf|eot|svg|png|gif|jpe?g|webp|proto|graphql|xml|csv|vue|svelte)$/;
const DEVELOPERS_FOLDER =
  /(?:^|\/)(?:\.[^/]+|_*(?:tests?|specs?|mocks?|fixtures?|snapshots?|examples?|samples?|demos?|docs?|documentation|coverage|bench(?:marks?)?|perf|stories|website|scripts?|tools|skills|node_modules)_*)\//i;
const DEVELOPERS_FILES = [
  /(?:^|\/)\.|[.-](?:test|spec|stories|bench|conf|config|setup|licen[cs]e)\.[^/]+$/i,
  /(?:^|\/)(?:tests?|bench(?:mark)?|example|demo|build|gulpfile|gruntfile)\.(?:[cm]?js|html)$/i,
  /(?:^|\/)(?:[jt]sconfig|tsdoc|typedoc|tslint|bower|component|composer|renovate|biome|lerna|turbo|deno|jsr|package|npm-shrinkwrap|stats|metafile)(?:[.-][^/]*)?\.json$/i,
  /(?:^|\/)(?:logo|banner|screenshot|licen[cs]e|notice|third.?party|changelog)[^/]*\.(?:svg|png|gif|jpe?g|webp|txt)$/i,
];

export class Subpaths {
  readonly subject: Subject;
  readonly manifest: Manifest;
  readonly #map: Map<string, unknown> | undefined;

  constructor(subject: Subject) {
    this.subject = subject;
    this.manifest = readManifest(subject) ?? {};
    this.#map = subpathsOf(this.manifest);
  }

  /** Each subpath that leads to a file, leaving out commands, tests, docs and the settings of build tools. */
  list(): Subpath[] {
    const named = [
      '.',
      ...[...(this.#map?.keys() ?? [])].filter((key) => !/\*|\/$/.test(key)),
      ...this.#inReadme(),
    ];
    const listed = [...new Set(named)].flatMap((subpath) => {
      const [path] = this.filesOf(subpath);
      return path === undefined ? [] : [{ subpath, path, isNamed: true }];
    });
    const taken = new Set(listed.filter(({ subpath }) => subpath !== '.').map(({ path }) => path));
    const commands = new Set(binsOf(this.manifest, this.subject).values());
    return [...listed, ...this.#unnamed().filter(({ path }) => !taken.has(path))].filter(
      ({ path }) => !commands.has(path),
    );
  }

  /** The shipped files that a subpath leads to, under any conditions. Declarations do not count. */
  filesOf(subpath: string): string[] {
    if (this.#map === undefined) return [findFile(this.subject, tidyPath(subpath)) ?? []].flat();
    return this.#targetsOf(subpath).filter(
      (path) => ships(this.subject, path) && !DECLARATION_FILE.test(path),
    );
  }

  /** Whether an `exports` map keeps users from the subpath, whether or not there is a file. */
  hides(subpath: string): boolean {
    return this.#map !== undefined && this.#targetsOf(subpath).length === 0;
  }

  #targetsOf(subpath: string): string[] {
    const [key = '', star = ''] = (this.#map && matchKey(this.#map, subpath)) ?? [];
    return targetsIn(this.#map?.get(key)).flatMap(({ value }) =>
      typeof value === 'string' ? tidyPath(fillStar(value, star)) : [],
    );
  }

  #inReadme(): string[] {
    const readme = [...this.subject.files.keys()].find((path) => /^readme(?:\.\w+)?$/i.test(path));
    const text = readShipped(this.subject, readme ?? '')?.toString() ?? '';
    const name = escapeRegExp(this.subject.release.name);
    const mention = new RegExp(`(?:['"\`~]|node_modules/)${name}/([\\w@./-]*\\w)`, 'g');
    return [...text.matchAll(mention)]
      .map(([, path]) => `./${path}`)
      .filter((path) => !path.includes('/../'));
  }

  /** The files behind the map's patterns or, with no map, all files. */
  #unnamed(): Subpath[] {
    const patterns = this.#map ?? new Map([['./*', './*']]);
    const files = [...this.subject.files.keys()].filter(
      (path) => (CODE_FILE.test(path) || ASSET_FILE.test(path)) && ships(this.subject, path),
    );
    const found = new Map<string, Subpath>();
    for (const [key, value] of patterns) {
      for (const { value: target } of key.includes('*') ? targetsIn(value) : []) {
        const pattern = typeof target === 'string' ? tidyPath(target) : '';
        // A pattern for one folder of sources was chosen for what it holds. One for a whole build was not.
        const isNamed = !/^\.\/(?:(?:dist|lib|build|out|src|esm?|cjs)\/)*\*/.test(key);
        for (const path of files) {
          const star = starIn(pattern, path);
          if (
            star === undefined ||
            DEVELOPERS_FOLDER.test(star) ||
            (!isNamed && DEVELOPERS_FILES.some((name) => name.test(path)))
          )
            continue;
          const subpath = fillStar(key, star);
          if (!found.has(subpath) && this.filesOf(subpath).includes(path))
            found.set(subpath, { subpath, path, isNamed });
        }
      }
    }
    return [...found.values()];
  }
}

/** The other ways to write a subpath: without its extension, and as its folder. */
export function spellingsOf({ subpath, isNamed }: Subpath): string[] {
  if (isNamed) return [subpath];
  const bare = subpath.replace(/\.js$/, '');
  return [...new Set([posix.basename(bare) === 'index' ? posix.dirname(bare) : bare, bare, subpath])];
}
