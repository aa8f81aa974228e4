// The entry `proofledger/checks`.
export { checkStructure, type StructureOptions } from './text/structure.js';
export { checkThreeSegmentContract, type ThreeSegmentOptions } from './text/three-segment.js';
export type { CheckResult, Violation } from './text/violation.js';
