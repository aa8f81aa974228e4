// A goal's blessings and judgements, as the ledger holds them.
import { join } from 'node:path';
import type { KeptTree } from '../answers/judge.js';
import type { Project } from '../../plan/config/project.js';
import type { Blessing, Judgement, MeasuredTree } from '../../core/generated/types.js';
import { cutMiddle } from '../../core/text.js';
import type { Draft, Entry } from '../../ledger/entry.js';
import { type Fold, foldLedger } from '../../ledger/fold.js';
import { evidenceFileName } from '../../ledger/layout.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { statementSubject } from '../../ledger/records/statement.js';
import { projectKeyOf } from '../locate.js';

export interface JudgeHistory {
  blessing: Blessing;
  /** The id of that record. */
  blessingId: string;
  /** Since the starting point, oldest first. */
  judgements: Judgement[];
}

type Content<Predicate> = Omit<Predicate, 'date' | 'project'>;

/** A record has a bounded size, and the whole text is in the results or the report. */
const DETAIL_CHARACTERS = 200;

/** Undefined until a starting point is blessed. */
export function foldJudgeHistory(project: Project): Fold<JudgeHistory | undefined> {
  const key = projectKeyOf(project);
  function step(history: JudgeHistory | undefined, entry: Entry): JudgeHistory | undefined {
    if (entry.predicate['project'] !== key) return history;
    const judgement = predicateOf(entry, 'judgement');
    if (judgement) history?.judgements.push(judgement);
    const blessing = predicateOf(entry, 'blessing');
    if (!blessing) return history;
    const judgements = history && blessing.by === 'judge' ? history.judgements : [];
    return { blessing, blessingId: entry.id, judgements };
  }
  const keep = (type: string): boolean => type === 'blessing' || type === 'judgement';
  return foldLedger(project.goalsLedger, { trust: 'anyone', keep, start: () => undefined, step });
}

export function blessingDraft(project: Project, blessing: Content<Blessing>): Draft {
  return draftOf(project, 'blessing', blessing);
}

export function judgementDraft(project: Project, judgement: Content<Judgement>): Draft {
  return draftOf(project, 'judgement', judgement);
}

export function keptTreeOf({ goalsLedger }: Project, { state, evidence }: Content<Blessing>): KeptTree {
  const { archive } = evidence;
  return archive ? { ...state.tree, archive: join(goalsLedger, evidenceFileName(archive)) } : state.tree;
}

function draftOf(project: Project, type: string, predicate: { state: MeasuredTree }): Draft {
  const { tree, ...lists } = predicate.state;
  const [criteria, failures] = [lists.criteria, lists.failures].map((readings) =>
    readings.map((reading) => ({ ...reading, detail: cutMiddle(reading.detail, DETAIL_CHARACTERS) })),
  );
  const date = new Date().toISOString();
  return {
    type,
    subject: statementSubject(tree),
    predicate: { date, project: projectKeyOf(project), ...predicate, state: { tree, criteria, failures } },
  };
}
