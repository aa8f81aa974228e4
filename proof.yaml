# yaml-language-server: $schema=schemas/config.schema.json
# proofledger's own release. `npm run release:validate` adds the agent hosts.
hosts: [npm, pnpm, yarn, node@22, mcp]
previous: results/0.1.0/subject.tgz
package:
  required_files: [LICENSE, README.md, schemas/config.schema.json, schemas/cases.schema.json]
require:
  layers: [package, host, behavior]
