/**
 * Credentials that are known by their shape alone, by the name of their kind.
 * Each starts with a fixed text and has a bounded length, so a search stays linear.
 */
export const TOKEN_SHAPES: Readonly<Record<string, RegExp>> = {
  'GitHub token': /gh[pousr]_[A-Za-z\d]{36,251}|github_pat_\w{60,244}/,
  'GitLab token': /glpat-[\w-]{20,128}/,
  'npm token': /npm_[A-Za-z\d]{36,128}/,
  'PyPI token': /pypi-AgEI[\w-]{50,1000}/,
  'AWS access key': /(?:AKIA[A-Z\d]{16}|ASIA[A-Z2-7]{16})(?![A-Za-z\d])/,
  'Google API key': /AIza[\w-]{35}(?![\w-])/,
  'Google OAuth secret': /GOCSPX-[\w-]{28}/,
  'Slack token': /xox[abeprs]-\d{1,16}-[A-Za-z\d-]{16,250}|xapp-\d-[A-Za-z\d-]{24,250}/,
  'Slack webhook': /hooks\.slack\.com\/services\/T[A-Z\d]{6,16}\/B[A-Z\d]{6,16}\/[A-Za-z\d]{20,64}/,
  'Stripe key': /[rs]k_live_[A-Za-z\d]{20,250}/,
  'Anthropic key': /sk-ant-[a-z]{2,8}\d\d-[\w-]{32,250}/,
  'OpenAI key': /sk-(?:proj|svcacct|admin)-[\w-]{40,250}|sk-[A-Za-z\d]{20}T3BlbkFJ[A-Za-z\d]{20}/,
  'SendGrid key': /SG\.[\w-]{22}\.[\w-]{43}/,
  'Hugging Face token': /hf_[A-Za-z]{34}(?![A-Za-z\d])/,
  'Shopify token': /shp(?:at|ca|pa|ss)_[\da-f]{32}/,
};

const MASK = '[secret]';
const TOKENS = Object.values(TOKEN_SHAPES).map(({ source }) => source);
const WEB_TOKEN = /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{16,2000}/;
/** At the start of a word, or after an escape such as `\n` or `%3D`, or a colour code. */
const TOKEN = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}|\[\d{1,2}m))(?:${TOKENS.join('|')})|(?<![\w-])${WEB_TOKEN.source}`,
  'g',
);

/** A key whose end was cut off is masked as far as its lines go. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[^]){32,16000}-----END [A-Z\d ]{1,48}-----|(?:(?:\s|\\[nr]){1,16}[A-Za-z\d+/=]{16,8000}){1,250})/g;

/** In each of these, group 1 is the label that stays, and the rest is the credential. */
const LABELLED = [
  /(:\/\/[^\s:/@"'<>]{0,256}:)[^\s/"'<>[\]]{1,512}(?=@)/g,
  /(:\/\/)[\w-]{20,512}(?=@)/g,
  /(authorization\\?["']?\s{0,4}[:=]\s{0,4}\\?["']?(?:bearer|basic|token) )[\w.~+/=-]{8,8000}/gi,
  /((?:_authToken|\b_auth|\b_password|aws_secret_access_key|aws_session_token|x-api-key)\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?)[\w.~+/=-]{8,8000}/gi,
];

/** Masks whatever looks like a credential. It errs towards masking, since evidence is kept for good. */
export function maskKnownSecrets(text: string): string {
  const unlabelled = text.replace(PRIVATE_KEY, MASK).replace(TOKEN, MASK);
  return LABELLED.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), unlabelled);
}
