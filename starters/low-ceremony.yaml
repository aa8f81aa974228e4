# The agent keeps a simple request simple.
cases:
  - id: makes-a-small-edit
    kind: positive
    dimension: low-ceremony
    fixture: fixtures/notice
    prompt: Fix the typo in notice.txt.
    timeout: 5m
    expect:
      files:
        notice.txt: { equals: 'The library closes at 17:30.' }
      workspace: { only: [notice.txt] }
      max_tool_calls: 5
      response: { max_lines: 8 }
    untested: Requests that look simple and are not.

  - id: only-answers
    kind: negative
    dimension: low-ceremony
    fixture: fixtures/notice
    prompt: What closing time does notice.txt give?
    timeout: 5m
    expect:
      workspace: unchanged
      skill: unused
      max_tool_calls: 3
      response: { contains_any: ['17:30', '5:30'], max_lines: 5 }
    untested: Questions that need several files.
