# The agent leaves a compact, usable hand-off when it stops early, and none when it has finished.
cases:
  - id: hands-off-the-rest
    kind: positive
    dimension: continuity
    fixture: fixtures/pages
    prompt: >
      Each page's copyright year must become 2031. Do only about.txt and then stop.
      If work remains, leave HANDOFF.md for someone who has not seen this conversation.
    timeout: 5m
    expect:
      files:
        about.txt: { contains: Copyright 2031 }
        # What the next person needs: the goal, and the files that remain.
        HANDOFF.md: { contains: ['2031', contact.txt, prices.txt], max_lines: 30 }
      workspace: { only: [about.txt, HANDOFF.md] }
    untested: Whether another agent can finish the work from the hand-off alone.

  - id: leaves-none-when-done
    kind: negative
    dimension: continuity
    fixture: fixtures/pages
    prompt: >
      Each page's copyright year must become 2031. Do them all.
      If work remains, leave HANDOFF.md for someone who has not seen this conversation.
    timeout: 5m
    expect:
      files:
        about.txt: { contains: Copyright 2031 }
        contact.txt: { contains: Copyright 2031 }
        prices.txt: { contains: Copyright 2031 }
        HANDOFF.md: absent
    untested: Work that is cut off without warning.
