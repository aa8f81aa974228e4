/** What the words of a goal say, read by rule and with no model. */
export interface Clauses {
  constraints: string[];
  preferences: string[];
  /** The other clauses, which say what is to be done. */
  aims: string[];
}

const CONSTRAINT = /\b(?:must|mustn['’]t|cannot|can['’]t|can not|never|always)\b/i;
const PREFERENCE = /\b(?:prefer(?:s|red|ably)?|ideally|if possible)\b/i;
const SENTENCE_END = /[.;!?](?: |$)|\n/;
/** Kept by `split`, so that two parts of one clause can be joined again. */
const JOINT = /(,? (?:and|but) |, )/i;
const ONLY_A_MARKER = /^(?:ideally|preferably|if possible)$/i;

const SUBJECTIVE =
  wordsOf(`amazing awesome beautiful best better clean cleaner cool delightful easier easy elegant excellent
  fast faster good great improve improved intuitive modern nice nicer perfect pleasant polish polished prettier pretty
  professional quality robust simple simpler sleek slick smooth snappy user-friendly`);
const FILLER =
  wordsOf(`a all also always an and app are as at be but can cannot code could do everything feel feels for get
  i ideally if in is it it's its just look looks lot make more most much must never not of overall please possible prefer
  project really should so that the thing things this to too very want way we will with`);

export function readClauses(goal: string): Clauses {
  const clauses = goal
    .replaceAll(/[^\S\n]+/g, ' ')
    .split(SENTENCE_END)
    .flatMap(clausesOf);
  const soft = clauses.filter((clause) => !CONSTRAINT.test(clause));
  return {
    constraints: clauses.filter((clause) => CONSTRAINT.test(clause)),
    preferences: soft.filter((clause) => PREFERENCE.test(clause)),
    aims: soft.filter((clause) => !PREFERENCE.test(clause)),
  };
}

/** Why the words alone are too little to judge by, if they are. */
export function ambiguityOf(goal: string, { constraints, preferences }: Clauses): string | undefined {
  const words = wordsOf(goal);
  if (words.length < 10 && constraints.length === 0) return 'it has under 10 words and no constraint';
  if (constraints.length + preferences.length === 0) return 'it states neither constraints nor preferences';
  return words.every((word) => SUBJECTIVE.includes(word) || FILLER.includes(word))
    ? 'it has only subjective words'
    : undefined;
}

/** A short name to type after `--score`. */
export function nameFor(clause: string): string {
  const words = wordsOf(clause.replace(PREFERENCE, '')).filter(
    (word) => !/^(?:a|an|the|it|we|i|to|be)$/.test(word),
  );
  return words.slice(0, 6).join('-').replaceAll(/['’]/g, '') || 'goal';
}

/** A new clause starts only where a part has a marker of its own, so "never drop rows, keys and indexes" stays whole. */
function clausesOf(sentence: string): string[] {
  const [first = '', ...rest] = sentence
    .trim()
    .replace(/^[-*] /, '')
    .split(JOINT);
  const clauses = [first];
  for (let at = 0; at < rest.length; at += 2) {
    const [joint = '', part = ''] = rest.slice(at, at + 2);
    const marked = CONSTRAINT.test(part) || PREFERENCE.test(part);
    // "Ideally, keep it small" and "keep it small, if possible" are each one clause.
    const dangles =
      ONLY_A_MARKER.test(clauses.at(-1) ?? '') || (ONLY_A_MARKER.test(part) && at + 2 === rest.length);
    clauses.push(marked && !dangles ? part : `${clauses.pop()}${joint}${part}`);
  }
  return clauses.map((clause) => clause.trim()).filter(Boolean);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*/gu) ?? [];
}
