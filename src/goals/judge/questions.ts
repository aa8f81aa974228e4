import type { Question } from '../answers/judge.js';
import { STOP_THRESHOLDS, THRESHOLDS } from './settings.js';

/** What is asked about an ambiguous goal, in order. Those with no choices take a list. */
export const QUESTIONS = [
  {
    option: 'priority',
    flag: '--priority',
    question: 'What matters most? Name up to three priorities, best first.',
  },
  { option: 'unacceptable', flag: '--unacceptable', question: 'Which outcomes are unacceptable?' },
  {
    option: 'qualityVsSpeed',
    flag: '--quality-vs-speed',
    question: 'Quality or speed?',
    choices: ['quality', 'balanced', 'speed'],
  },
  {
    option: 'simplicityVsCompleteness',
    flag: '--simplicity-vs-completeness',
    question: 'Simplicity or completeness?',
    choices: ['simplicity', 'balanced', 'completeness'],
  },
  {
    option: 'stopWhen',
    flag: '--stop-when',
    question: 'When is it good enough to stop?',
    choices: Object.keys(STOP_THRESHOLDS),
  },
  {
    option: 'risk',
    flag: '--risk',
    question: 'How much risk is acceptable?',
    choices: Object.keys(THRESHOLDS),
  },
] as const satisfies readonly Question[];
