#!/usr/bin/env node
import { VERSION } from '../core/product.js';

const args = process.argv.slice(2);

// Scripts ask for the version often, so it loads nothing else.
if (args.length === 1 && args[0] === '--version') {
  console.log(VERSION);
} else {
  const { main } = await import('./program.js');
  await main(args);
}
