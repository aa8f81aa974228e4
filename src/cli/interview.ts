import { confirm, isCancel, select, text } from '@clack/prompts';
import type { Question } from '../goals/answers/judge.js';
import { ProofError } from '../core/errors.js';

const PRESELECTED = ['balanced', 'functional'];

/** Asks one question at a time, and gives the answers as the options that they stand for. */
export async function interview(questions: readonly Question[]): Promise<Record<string, string | string[]>> {
  const answers: Record<string, string | string[]> = {};
  for (const question of questions) answers[question.option] = await ask(question);
  return answers;
}

export async function isRight(): Promise<boolean> {
  return answered(await confirm({ message: 'Is this contract right?' }));
}

async function ask({ option, question, choices }: Question): Promise<string | string[]> {
  if (choices) {
    const initialValue = choices.find((choice) => PRESELECTED.includes(choice));
    return answered(
      await select({ message: question, options: choices.map((value) => ({ value })), initialValue }),
    );
  }
  const validate = (value = ''): string | undefined => {
    const { length } = itemsOf(value);
    return option === 'priority' && (length < 1 || length > 3) ? 'Name one, two or three.' : undefined;
  };
  return itemsOf(answered(await text({ message: question, placeholder: 'separated by commas', validate })));
}

function itemsOf(list = ''): string[] {
  return list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer))
    throw new ProofError('interrupted', 'the questions were cancelled', 'Nothing was written.');
  return answer as Exclude<Answer, symbol>;
}
