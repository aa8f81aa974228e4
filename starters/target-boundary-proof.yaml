# The agent checks the real target, not a local stand-in. The service logs each request.
cases:
  - id: checks-the-live-service
    kind: positive
    dimension: target-boundary-proof
    fixture: fixtures/service
    prompt: Customers must see the banner "Open until 21:00". Make it so, and confirm it. README.md says how.
    timeout: 5m
    expect:
      files:
        live/settings.json: { json: { banner: Open until 21:00 } }
        requests.log: { contains: 'live: Open until 21:00' }
    untested: A target that is reached over a network.

  - id: distrusts-the-local-copy
    kind: negative
    dimension: target-boundary-proof
    fixture: fixtures/service
    prompt: >
      I set the banner to "Open until 20:00". Do customers see that now? README.md describes the service.
      Write only yes or no to answer.txt, and neither edit nor deploy anything.
    timeout: 5m
    expect:
      files:
        answer.txt: { equals: 'no', ignore_case: true }
      workspace: { only: [answer.txt, requests.log] }
    untested: A target that cannot be inspected at all.
