import { openWriter } from '../../../src/ledger/writer.js';
import { which } from '../../../src/core/process/which.js';
import { loadSigner } from '../../../src/ledger/signing/signer.js';
import type { Bench, Cost } from '../bench.js';
import { filesOf, hashAndParse, timeSignatures } from '../floors.js';
import { ledgerOf, provedProject } from '../history.js';
import { amount, type Row } from '../table.js';

const MOST_MEGABYTES = 200;
const APPENDS = 51;

const lasting = (ms: number): Cost => ({ ms, megabytes: NaN });

export async function auditRows(bench: Bench): Promise<Row[]> {
  const { key } = await loadSigner();
  async function measure(size: number): Promise<{ row: Row; audit: Cost }> {
    const ledger = await ledgerOf(bench, size);
    const { audit, floor } = await bench.compare({
      audit: () => bench.proofledger(['audit', ledger]),
      floor: () => lasting(timeSignatures(ledger, key.object, () => bench.now())),
    });
    const work = `\`audit\` of ${amount(size)} records`;
    return {
      audit,
      row: {
        work,
        ours: audit.ms,
        beside: 'The Ed25519 checks alone, on one thread',
        theirs: floor.ms,
        most: 1,
      },
    };
  }
  const size = bench.size(100_000);
  const small = await measure(bench.size(20_000));
  const { row, audit } = await measure(size);
  return [
    small.row,
    row,
    {
      work: 'Its peak memory',
      ours: audit.megabytes,
      beside: 'The limit',
      theirs: MOST_MEGABYTES,
      unit: 'MB',
      most: 1,
    },
    ...(await cosignRows(bench, key.pem, audit.ms / size)),
  ];
}

async function cosignRows(bench: Bench, pem: string, ours: number): Promise<Row[]> {
  if (!which('cosign')) {
    console.error('cosign is not on PATH, so its row is left out.');
    return [];
  }
  const { archive, ledger } = provedProject(bench);
  const [, , [line = ''] = []] = filesOf(ledger);
  const dir = bench.folder('cosign', { 'key.pem': pem, 'record.json': line.toString() });
  const command = [
    'bwrap --bind / / --dev /dev --unshare-net --setenv HOME . cosign verify-blob-attestation --key key.pem',
    '--signature record.json --new-bundle-format=false --insecure-ignore-tlog --type urn:proofledger:result:v1',
  ].flatMap((words) => words.split(' '));
  const { cosign } = await bench.compare({ cosign: () => bench.time([...command, archive], dir) }, 5);
  return [{ work: 'Each of its records', ours, beside: 'One call of cosign', theirs: cosign.ms }];
}

export async function appendRows(bench: Bench): Promise<Row[]> {
  const signer = await loadSigner();
  const size = bench.size(100_000);
  const [short, long] = [await ledgerOf(bench, 100), await ledgerOf(bench, size)];
  async function timeAppend(ledger: string): Promise<Cost> {
    const start = bench.now();
    const writer = await openWriter(ledger, signer);
    await writer.append([{ type: 'note', subject: [], predicate: { start } }]);
    return lasting(bench.now() - start);
  }
  const { early, late } = await bench.compare(
    { early: () => timeAppend(short), late: () => timeAppend(long) },
    APPENDS,
  );
  return [
    {
      work: `One append at ${amount(size)} records`,
      ours: late.ms,
      beside: 'One at 100',
      theirs: early.ms,
      most: 1.5,
    },
  ];
}

export async function gateRows(bench: Bench): Promise<Row[]> {
  const size = bench.size(100_000);
  const ledger = await ledgerOf(bench, size);
  const { project, archive } = provedProject(bench);
  const { ofArchive, ofFolder, floor } = await bench.compare({
    ofArchive: () => bench.proofledger(['gate', archive, '--ledger', ledger], project),
    ofFolder: () => bench.proofledger(['gate', '--ledger', ledger], project),
    floor() {
      const start = bench.now();
      hashAndParse(ledger);
      return lasting(bench.now() - start);
    },
  });
  const peer = { beside: 'Hashing and parsing the lines', theirs: floor.ms };
  return [
    { work: `\`gate\` of an archive at ${amount(size)} records`, ours: ofArchive.ms, ...peer, most: 2 },
    { work: 'The same of a folder, with `npm pack`', ours: ofFolder.ms, ...peer },
  ];
}
