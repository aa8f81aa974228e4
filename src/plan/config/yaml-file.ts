import { ProofError } from '../../core/errors.js';

/** The keys and indexes that lead to a value, such as `['cases', 0, 'id']`. */
export type YamlPath = readonly (string | number)[];

/** A YAML file's value, and where each part of it was written. */
export interface YamlFile<Value = unknown> {
  value: Value;
  /** Its name in an error. */
  shownAs: string;
  /** For a path that is not in the file, the line of its nearest ancestor. */
  lineOf(path: YamlPath): number;
  /** The unquoted values that a comment seems to have cut short, as in `Hello #1 fan`. */
  cutValues: CutValue[];
  /** How a number, boolean or null was spelt. */
  spellingOf(path: YamlPath): string | undefined;
}

export interface CutValue {
  line: number;
  kept: string;
  lost: string;
}

/** An error that starts with `FILE:LINE`. */
export function errorAt(file: YamlFile, path: YamlPath, message: string, next: string): ProofError {
  return errorAtLine(file.shownAs, file.lineOf(path), message, next);
}

export function errorAtLine(shownAs: string, line: number, message: string, next: string): ProofError {
  return new ProofError('file-invalid', `${shownAs}:${line}: ${message}`, next);
}
