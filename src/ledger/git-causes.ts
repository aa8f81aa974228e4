// A ledger is one line of records. Git can give it two, one on each branch, and then it looks damaged.
import { basename, join, posix, resolve } from 'node:path';
import { findCheckout, slashedPath } from '../core/folders.js';
import { git } from '../core/process/git.js';
import { commandLine } from '../core/process/shell.js';
import type { LedgerFinding } from './entry.js';
import { readLines } from './files.js';
import type { Head } from './head.js';
import { listRecords, recordFileName } from './layout.js';
import { realFolder } from './memory.js';

/** A ledger's place in a git checkout. */
interface Place {
  dir: string;
  checkout: string;
  /** From the checkout to the ledger. */
  path: string;
}

const OUT_OF_SEQUENCE = new Set(['file-stray', 'file-missing']);
const ROLLED_BACK = new Set(['ledger-rolled-back', 'ledger-forked', 'ledger-replaced']);

/** Where git caused these findings, one finding that says so and how to go on. `seen` is what this machine last saw. */
export async function explainedByGit(
  dir: string,
  findings: LedgerFinding[],
  seen?: Head,
): Promise<LedgerFinding[]> {
  const real = realFolder(resolve(dir));
  const checkout = findCheckout(real);
  if (checkout === undefined) return findings;
  const place = { dir, checkout, path: slashedPath(checkout, real) };
  const found = (await conflict(place, findings)) ?? (await otherBranch(place, findings, seen));
  return found ? [{ ...found, cause: 'git' }] : findings;
}

async function conflict(place: Place, findings: LedgerFinding[]): Promise<LedgerFinding | undefined> {
  const records = posix.join(place.path, 'records');
  const hasMarkers = listRecords(place.dir).numbers.some((first) =>
    hasConflictMarkers(join(place.dir, recordFileName(first))),
  );
  if (!hasMarkers && !findings.some(({ code }) => OUT_OF_SEQUENCE.has(code))) return undefined;
  const code = 'ledger-git-conflict';
  const message = `git put together two branches that both added runs to ${place.dir}, and a ledger cannot be merged as text`;

  const [merging] = await ask(place, 'rev-parse', '--quiet', '--verify', 'MERGE_HEAD');
  const [ours, theirs] = merging ? ['HEAD', merging] : await parentsOfCommittedMerge(place, records);
  if (ours && theirs) {
    const rewritten = await ask(
      place,
      'diff-tree',
      '-r',
      '--name-only',
      '--diff-filter=M',
      ours,
      theirs,
      '--',
      records,
    );
    const restore = [
      'git',
      '-C',
      place.checkout,
      'restore',
      `--source=${ours}`,
      '--staged',
      '--worktree',
      '--',
      records,
    ];
    const add = ['git', '-C', place.checkout, 'add', '--force', '--', place.path || '.'];
    const [save, ...merge] = await mergeCommands(place, theirs);
    if (rewritten.length > 0)
      return {
        code,
        message,
        next: steps("To keep both branches' runs, run these and then commit:", [
          save ?? [],
          restore,
          ...merge,
          add,
        ]),
      };
  }
  if (!hasMarkers) return undefined;
  const next =
    'Undo what git was doing (`git rebase --abort`, `git cherry-pick --abort` or `git reset --merge`), and join the branches with a plain `git merge`. Then run this again for the commands that keep the runs of both.';
  return { code, message, next };
}

/** The two sides of the merge that left the files of records as they are now, if one did. */
async function parentsOfCommittedMerge(place: Place, records: string): Promise<string[]> {
  const committed = await ask(place, 'ls-tree', '--name-only', `HEAD:${records}`);
  const isAsCommitted =
    committed.join() ===
    listRecords(place.dir)
      .numbers.map((first) => basename(recordFileName(first)))
      .join();
  if (!isAsCommitted || (await ask(place, 'ls-files', '--unmerged', '--', records)).length > 0) return [];
  const [last = ''] = await ask(place, 'rev-list', '--parents', '--max-count=1', 'HEAD', '--', records);
  return last.split(' ').slice(1);
}

async function otherBranch(
  place: Place,
  findings: LedgerFinding[],
  seen?: Head,
): Promise<LedgerFinding | undefined> {
  const [first] = findings;
  if (!first || !seen?.last) return undefined;
  const file = posix.join(place.path, recordFileName(seen.last.first));
  const refs = await ask(
    place,
    'for-each-ref',
    '--sort=-committerdate',
    '--count=200',
    '--format=%(refname:short)',
    'refs/heads',
    'refs/remotes',
  );
  const before = await ask(place, 'rev-parse', '--quiet', '--verify', 'HEAD@{1}');
  if (ROLLED_BACK.has(first.code)) {
    const [, , root = ''] = seen.last.note.split('\n');
    const [match] = await ask(
      place,
      'grep',
      '--fixed-strings',
      '--files-with-matches',
      '--null',
      '-e',
      root,
      ...refs,
      ...before,
      '--',
      file,
    );
    const ref = match?.split(':')[0];
    // A file that is committed here and was deleted by hand is none of git's doing.
    const isHere =
      (await ask(place, 'grep', '--fixed-strings', '-l', '-e', root, 'HEAD', '--', file)).length > 0;
    if (!ref || isHere) return undefined;
    return {
      ...first,
      message: `git has switched ${place.dir} to another commit's ledger: runs that this machine saw there are only in ${ref}`,
      next: steps(
        "To keep both branches' runs, run these. To go on with this branch's runs alone, run only the second.",
        await mergeCommands(place, ref),
      ),
    };
  }
  // Runs that were not committed stay in the folder when git takes away the committed ones before them.
  const lost = posix.join(place.path, recordFileName(first.index ?? 0));
  const holdsIt = async (commit = ''): Promise<boolean> =>
    (await ask(place, 'ls-tree', commit, '--', lost)).length > 0;
  if (first.code !== 'file-missing' || !(await holdsIt(before[0])) || (await holdsIt('HEAD')))
    return undefined;
  return {
    code: 'ledger-git-conflict',
    message: `git has switched ${place.dir} to another commit's ledger, and left uncommitted runs of the earlier one in it`,
    next: 'Go back with `git checkout -`, commit the ledger there, and switch again. Then run this again for the commands that keep the runs of both.',
  };
}

/** The copy goes into git's own folder, where it is neither committed nor packed. */
async function mergeCommands(place: Place, commit: string): Promise<string[][]> {
  const [gitDir = ''] = await ask(place, 'rev-parse', '--absolute-git-dir');
  const copy = join(gitDir, 'other-ledger.tgz');
  return [
    ['git', '-C', place.checkout, 'archive', '--prefix=ledger/', '-o', copy, `${commit}:${place.path}`],
    ['proofledger', 'audit', '--accept-rollback', '--ledger', place.dir],
    ['proofledger', 'merge', copy, '--ledger', place.dir],
  ];
}

function steps(lead: string, commands: readonly string[][]): string {
  return [lead, ...commands.map((argv) => `  ${commandLine(argv)}`)].join('\n');
}

/** The lines that git prints; none where it fails or is not installed. Only commands that run no hook or filter are used. */
async function ask({ checkout }: Place, ...args: string[]): Promise<string[]> {
  const settings = ['--literal-pathspecs', '-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never'];
  const result = await git([...settings, ...args], { cwd: checkout }).catch(() => undefined);
  return result?.ok ? result.stdout.split('\n').filter(Boolean) : [];
}

function hasConflictMarkers(path: string): boolean {
  for (const line of readLines(path) ?? []) {
    if (typeof line !== 'string' && line.toString('latin1', 0, 8) === '<<<<<<< ') return true;
  }
  return false;
}
