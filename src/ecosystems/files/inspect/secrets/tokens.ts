import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { TOKEN_SHAPES } from '../../../../core/redact/patterns.js';

export interface Token {
  kind: string;
  value: string;
  offset: number;
}

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

const KINDS = Object.keys(TOKEN_SHAPES);
const SHAPES = Object.values(TOKEN_SHAPES).map(({ source }) => `(${source})`);
const SHAPE = new RegExp(String.raw`(?:\b|(?<=_|\\[nrt]))(?:${SHAPES.join('|')})`, 'g');

/** secretlint's detectors, each with a text that its tokens hold, so that most files need none of them. */
const DETECTORS: Readonly<Record<string, { kind: string; hint: RegExp }>> = {
  aws: { kind: 'AWS secret key', hint: /(?:SECRET|[Ss]ecret)_?(?:ACCESS|[Aa]ccess)/ },
  github: { kind: 'GitHub token', hint: /gh[pousr]_|github_pat_/ },
  linear: { kind: 'Linear key', hint: /lin_api_/ },
  '1password': { kind: '1Password token', hint: /ops_ey/ },
  sendgrid: { kind: 'SendGrid key', hint: /SG\.\w{16}/ },
  shopify: { kind: 'Shopify token', hint: /shp(?:pa|ca|at|ss)_/ },
};

/** In the order of their offsets. */
export async function findTokens(text: string): Promise<Token[]> {
  const tokens = new Map<number, Token>();
  for (const token of [...(await detectedBySecretlint(text)), ...matchingShapes(text)]) {
    tokens.set(token.offset, token);
  }
  return [...tokens.values()].sort((a, b) => a.offset - b.offset);
}

function matchingShapes(text: string): Token[] {
  return [...text.matchAll(SHAPE)]
    .filter(({ index }) => !isWithinBase64(text, index))
    .map((match) => ({
      kind: KINDS[match.slice(1).findIndex(Boolean)] ?? 'token',
      value: match[0],
      offset: match.index,
    }));
}

/** Enough embedded data holds any short prefix by chance. */
function isWithinBase64(text: string, offset: number): boolean {
  return /^[A-Za-z\d+/]{63}[+/]$/.test(text.slice(Math.max(0, offset - 64), offset));
}

/**
 * The rules are called directly. secretlint's own runner keeps a profile that it searches on every call, which
 * makes it quadratic in the number of files, and it obeys `secretlint-disable` in the text that it is checking.
 */
async function detectedBySecretlint(text: string): Promise<Token[]> {
  const tokens: Token[] = [];
  for (const rule of rules) {
    const detector = DETECTORS[rule.meta.id.replace('@secretlint/secretlint-rule-', '')];
    if (!detector?.hint.test(text)) continue;
    const report: Context['report'] = ({ range: [offset, end], message }) => {
      const value = (message.data as { KEY?: string } | undefined)?.KEY ?? text.slice(offset, end);
      tokens.push({ kind: detector.kind, value, offset });
    };
    const createTranslator = () => (_id: string, data: unknown) => ({ data });
    const context = { report, createTranslator } as unknown as Context;
    await rule.create(context, {}).file?.({ content: text } as Source);
  }
  return tokens;
}
