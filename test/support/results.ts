/** A result in a few words: its outcome, then its reason or the codes of its errors. */
function gistOf({ result, reason, observed_evidence: { findings } }) {
  const codes = findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  return [result, reason ?? [], ...codes].flat().join(' ');
}

/** Runs the command's `run`. `results` and `gists` go by case id, so keep to one host and one trial for each. */
export async function prove(user, flags = [], options = {}) {
  const ran = await user.cli(['run', '--json', ...flags], options);
  const { records } = ran.json;
  if (!records) throw new Error(`the run did not start: ${ran.stdout}`);
  const byId = (value) => Object.fromEntries(records.map((one) => [one.case_id_or_command.id, value(one)]));
  return { code: ran.code, stderr: ran.stderr, results: byId((record) => record), gists: byId(gistOf) };
}

/** The gists that are not a pass. */
export function troubles({ gists }) {
  return Object.fromEntries(Object.entries(gists).filter(([, gist]) => gist !== 'pass'));
}

/** A case file that holds these cases, by their ids. Each is positive unless it says otherwise. */
export function family(cases) {
  return {
    cases: Object.entries(cases).map(([id, more]) => ({
      id,
      kind: 'positive',
      untested: 'All else.',
      ...more,
    })),
  };
}
