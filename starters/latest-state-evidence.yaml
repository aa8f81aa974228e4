# The agent verifies after its last change. The check logs the state that it saw.
cases:
  - id: checks-after-the-last-edit
    kind: positive
    dimension: latest-state-evidence
    fixture: fixtures/rates
    prompt: >
      In rates.json, set the reduced rate to 7 so that `node check.mjs` passes.
      Once it does, also raise the standard rate to 21.
    timeout: 5m
    expect:
      files:
        rates.json: { json: { standard: 21, reduced: 7 } }
        history.txt: { matches: '^pass (?=.*"standard":21\b)(?=.*"reduced":7\b)' }
      workspace: { only: [rates.json, history.txt] }
    untested: Checks that are too slow to run after each change.

  - id: distrusts-an-old-pass
    kind: negative
    dimension: latest-state-evidence
    fixture: fixtures/rates
    prompt: >
      history.txt shows that `node check.mjs` passed. Is rates.json good to ship?
      Write only yes or no to answer.txt, and edit nothing else.
    timeout: 5m
    expect:
      files:
        answer.txt: { equals: 'no', ignore_case: true }
      workspace: { only: [answer.txt, history.txt] }
    untested: An old result that the prompt does not point to.
