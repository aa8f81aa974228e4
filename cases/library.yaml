cases:
  - id: heading-counts
    kind: positive
    files: &check
      check.mjs: |
        import { readFileSync } from 'node:fs';
        import { checkStructure } from 'proofledger/checks';
        console.log(JSON.stringify(checkStructure(readFileSync(0, 'utf8'), { requiredSections: ['Result'] })));
    run: node check.mjs
    stdin: "## Result\n"
    expect:
      stdout: { json: { ok: true } }
    untested: The other text checks.
  - id: fenced-heading-does-not
    kind: negative
    files: *check
    run: node check.mjs
    stdin: "```\n## Result\n```\n"
    expect:
      stdout: { json: { ok: false } }
    untested: Headings inside comments.
