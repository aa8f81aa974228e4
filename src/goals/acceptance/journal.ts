import type { Project } from '../../plan/config/project.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { inTurn } from '../../ledger/cursor.js';
import { type Entry, mayConfirm } from '../../ledger/entry.js';
import { type Fold, foldLedger } from '../../ledger/fold.js';
import type { Writer } from '../../ledger/writer.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { openGoals, requireIntact, requireTrusted } from '../access.js';
import { foldFailures } from '../flaky.js';
import { draftOf } from './drafts.js';
import { goalOf } from './lookup.js';
import type { Caller, Decision } from './rules/decision.js';
import { applyEvent, applyRetirement, applyVerdict, type Goal, type Goals, noGoals } from './state.js';

/** The goals of one project, as one key reads and changes them. Reading creates nothing. */
export class Journal {
  readonly project: Project;
  readonly options: PlaceOptions & AccessOptions;
  readonly failures: Fold<Set<string>>;
  readonly #fold: Fold<Goals>;
  readonly #inTurn = inTurn();
  #writer: Writer | undefined;
  #trustedOrigin = '';

  constructor(project: Project, options: PlaceOptions & AccessOptions) {
    this.project = project;
    this.options = options;
    this.failures = foldFailures(project);
    this.#fold = foldLedger(project.goalsLedger, {
      trust: 'anyone',
      keep: (type) => type === 'acceptance' || type === 'verdict',
      start: noGoals,
      step: applyRecord,
    });
  }

  /** Verifies what is new. With `all` it verifies everything again, and so notices an edit to an old record. */
  async read({ all = false } = {}): Promise<Goals> {
    const { state, reading } = await this.#fold.read({ all });
    requireIntact(this.project, reading);
    if (reading.head.origin !== this.#trustedOrigin)
      await requireTrusted(this.project, reading.head, this.options);
    this.#trustedOrigin = reading.head.origin;
    return state;
  }

  /** Appends what `decide` returns, and asks it again if another writer got in first. It resolves once that is on disk. */
  async write(decide: (goals: Goals) => Decision[]): Promise<Decision[]> {
    // A call that is refused, or changes nothing, must not leave a new ledger behind.
    if (decide(await this.read()).length === 0) return [];
    const writer = await this.writer();
    let decisions: Decision[] = [];
    await this.#inTurn(() =>
      writer.appendIf(this.#fold, (goals) => {
        decisions = decide(goals);
        return Promise.all(decisions.map((decision) => draftOf(decision, writer)));
      }),
    );
    return decisions;
  }

  /** The same for one goal. It stays that goal even if another agent switches goals meanwhile. */
  async change({ id }: Goal, decide: (goal: Goal) => Decision[]): Promise<Goal> {
    await this.write((goals) => decide(goalOf(goals, id)));
    return goalOf(await this.read(), id);
  }

  async caller(): Promise<Caller> {
    const writer = await this.writer();
    return { key: writer.signer.key.id, mayReview: mayConfirm(writer) };
  }

  /** Rejects when this key may not append. */
  writer(): Promise<Writer> {
    return this.#inTurn(async () => (this.#writer ??= await openGoals(this.project, this.options)));
  }
}

/** A record of a form that this version does not know is skipped. */
function applyRecord(goals: Goals, entry: Entry): Goals {
  const { signer } = entry;
  const event = predicateOf(entry, 'acceptance');
  if (event) applyEvent(goals, event, { key: signer, mayReview: mayConfirm(entry) });
  const verdict = predicateOf(entry, 'verdict');
  if (verdict && mayConfirm(entry)) applyVerdict(goals, verdict, signer);
  const membership = predicateOf(entry, 'key');
  if (membership?.action === 'retire') applyRetirement(goals, membership.key.id);
  return goals;
}
