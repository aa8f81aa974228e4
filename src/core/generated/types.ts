// Generated from schemas/ by `npm run build`. Do not edit.

export type GoalChange =
  | {
      kind: 'started';
      title: string;
      description?: string;
    }
  | {
      kind: 'switched';
    }
  | {
      kind: 'abandoned';
      by: 'reset' | 're-lock';
    }
  | {
      kind: 'abandonment-accepted';
      reason?: string;
    }
  | {
      kind: 'abandonment-reported';
    }
  | {
      kind: 'locked';
      role: StatedRole;
    }
  | {
      kind: 'criterion-added';
      criterion: CriterionSpec;
      reason?: string;
    }
  | {
      kind: 'task-added';
      task: TaskSpec;
    }
  | {
      kind: 'task-claimed';
      task: string;
    }
  | {
      kind: 'task-updated';
      task: string;
      status: TaskStatus;
    }
  | {
      kind: 'validated';
      criterion: string;
      assertion: Assertion;
    }
  | {
      kind: 'rechecked';
      criterion: string;
      assertion: Assertion;
    }
  | {
      kind: 'steered';
      session: string;
    };
/**
 * Recorded only. What a caller may do comes from its key.
 */
export type StatedRole = 'agent' | 'reviewer' | 'dual';
export type TaskStatus = 'pending' | 'in_progress' | 'completed' | 'failed';
export type CriterionStatus = 'pending' | 'in_progress' | 'passed' | 'failed' | 'blocked' | 'not_run';
/**
 * Where the evidence comes from. text is low in confidence.
 */
export type EvidenceType = 'command' | 'file' | 'url' | 'text';
/**
 * A SHA-256 value in lower-case hex.
 */
export type Digest = string;
/**
 * Sets the thresholds. Default balanced.
 */
export type Risk = 'conservative' | 'balanced' | 'aggressive';
/**
 * Replaces the stop threshold.
 */
export type StopWhen = 'perfect' | 'works-well' | 'functional' | 'minimum-viable';
/**
 * A list of what is scored.
 *
 * @minItems 1
 */
export type Criteria = GoalCriterion[];
/**
 * Outcomes that roll a candidate back, whatever its score.
 */
export type Failures = GoalFailure[];
/**
 * Text runs in bash -eo pipefail; a list is an argv.
 */
export type Command = string | string[];
export type Texts = string | string[];
/**
 * A kind of tool (exec, read, write or web), or a tool's name.
 */
export type ExpectedTool =
  | string
  | {
      name: string;
      input?: Matcher;
    };
export type Kind = 'positive' | 'negative';
/**
 * The model's turns, written beforehand. Each has one of say, exec and tool.
 *
 * @minItems 1
 */
export type Script = ScriptTurn[];
/**
 * One request to an MCP server, or a list of them that are made in one session.
 */
export type Call = CallRequest | CallRequest[];
export type Os = 'linux' | 'darwin' | 'win32';
export type Permission = 'read' | 'write' | 'exec';
/**
 * How a folder becomes an archive: `npm`, `tree` or `{run, output}`.
 */
export type PackMethod =
  | ('npm' | 'tree')
  | {
      /**
       * The build command.
       */
      run: string;
      /**
       * A glob that matches the one archive it makes.
       */
      output: string;
    };
export type JudgeVerdict = 'ACCEPT_AS_BLESSED' | 'CONTINUE' | 'ROLLBACK' | 'STOP';
export type Role = 'worker' | 'reviewer' | 'owner';
export type Isolation = 'bubblewrap' | 'process' | 'none';
/**
 * With partial: why nothing failed and yet something was not shown.
 */
export type PartialReason =
  'vacuous' | 'manual' | 'harness' | 'network' | 'unbuilt' | 'truncated' | 'tree-changed' | 'not-shown';
export type Layer = 'package' | 'host' | 'behavior' | 'goal';
/**
 * The smallest step in the version that these changes need.
 */
export type Bump = 'major' | 'minor' | 'patch';
export type Step = ExecStep | InspectStep | HostStep | PromptStep | CallStep | AskStep;
export type HostAction =
  | 'discover'
  | 'validate'
  | 'hooks'
  | 'install'
  | 'list'
  | 'invoke'
  | 'remove'
  | 'entries'
  | 'bins'
  | 'types'
  | 'examples'
  | 'previous';

export interface Schemas {
  acceptance: AcceptanceEvent;
  blessing: Blessing;
  cases: CaseFile;
  config: Config;
  expect: Expect;
  genesis: Genesis;
  goal: GoalContract;
  judgement: Judgement;
  key: KeyChange;
  matcher: Matcher;
  merge: Merge;
  'mission-verdict': MissionVerdictFile;
  mission: MissionFile;
  plan: Plan;
  'read-back': ReadBack;
  result: Result;
  sources: StoredSources;
  statement: ReleaseStatement;
  tools: ToolArguments;
  turns: Recording;
  verdict: Verdict;
  withhold: Withhold;
  work: Work;
}
/**
 * urn:proofledger:acceptance:v1: one change to a goal. A reviewer's judgement is a verdict record.
 */
export interface AcceptanceEvent {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * The goal's id.
   */
  goal: string;
  change: GoalChange;
  evidence?: EvidenceFiles;
}
export interface CriterionSpec {
  /**
   * Short and unique, such as parses-empty-input.
   */
  id: string;
  /**
   * What must be true, so that someone else can check it.
   */
  description: string;
  /**
   * Whether the goal needs it. Default true.
   */
  required?: boolean;
  /**
   * How it is checked, such as command, test, file, url or manual. Default command with a verify_command, else manual.
   */
  method?: string;
  /**
   * The tasks that deliver it.
   *
   * @maxItems 100
   */
  task_ids?: string[];
  /**
   * Criteria to settle first.
   *
   * @maxItems 100
   */
  depends_on?: string[];
  /**
   * A bash command that exits 0 only when it holds. The server runs it in the project's folder.
   */
  verify_command?: string;
  /**
   * The files, folders or globs that it rests on. Only a change to these makes its pass stale. Default: the whole tree.
   *
   * @maxItems 50
   */
  artifacts?: string[];
}
export interface TaskSpec {
  /**
   * Short and unique.
   */
  id: string;
  /**
   * The work to do.
   */
  description: string;
  /**
   * What exists once it is done.
   */
  deliverable: string;
  /**
   * Tasks to complete first.
   *
   * @maxItems 100
   */
  depends_on?: string[];
}
/**
 * What a signer says of a criterion. `basis` is the digest of the tree, or of the artifacts, that it rests on.
 */
export interface Assertion {
  status: CriterionStatus;
  /**
   * Cleaned. When cut, all of it is in the evidence that the record names.
   */
  evidence?: string;
  evidence_type?: EvidenceType;
  basis?: Digest;
  /**
   * Where a command decided: the id of its plan, and a digest that is the same for each run of that command on those files.
   */
  run?: {
    plan: Digest;
    inputs: Digest;
  };
  /**
   * The signer's own evidence, where a verify_command decided. Cleaned and cut.
   */
  note?: string;
}
/**
 * The files in evidence/ that this record names, by label.
 */
export interface EvidenceFiles {
  [k: string]: Digest;
}
/**
 * urn:proofledger:blessing:v1: the state that later candidates are compared with. A tree that is not a commit is in the `archive` evidence.
 */
export interface Blessing {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * The goal's folder, relative to the top of its checkout.
   */
  project: string;
  state: MeasuredTree;
  contract: GoalContract;
  /**
   * `bless` sets a starting point, from which iterations are counted; `judge` accepted a candidate.
   */
  by: 'bless' | 'judge';
  evidence: EvidenceFiles;
}
/**
 * A tree, and what a contract's commands found in it.
 */
export interface MeasuredTree {
  tree: Release;
  criteria: Reading[];
  failures: Reading[];
}
/**
 * The bytes being judged.
 */
export interface Release {
  name: string;
  /**
   * Null when the subject declares none.
   */
  version: string | null;
  /**
   * The git commit that it was packed from, where known.
   */
  commit: string | null;
  /**
   * Whether the working tree differed from that commit.
   */
  dirty: boolean | null;
  /**
   * A public spec (npm:NAME@VERSION, git+https://...), or else only the kind of source: folder, archive, registry or git.
   */
  source: string;
  digest: Digest;
}
export interface Reading {
  name: string;
  /**
   * A measure's number, a supplied score, or whether a check passed or a condition held. Null when it is not known.
   */
  value: number | boolean | null;
  /**
   * The caller's word, not a command's.
   */
  supplied: boolean;
  /**
   * What was seen, the caller's evidence, or why there is no value.
   */
  detail: string;
}
/**
 * goal.yaml: what the judge measures, and when it accepts, stops or rolls back.
 */
export interface GoalContract {
  /**
   * What the work is for, in prose.
   */
  goal: string;
  risk?: Risk;
  stop_when?: StopWhen;
  /**
   * Replaces single thresholds.
   */
  thresholds?: {
    /**
     * The least score that is accepted.
     */
    accept?: number;
    /**
     * The least score that achieves the goal.
     */
    stop?: number;
    /**
     * Below this score, a regression is rolled back.
     */
    rollback?: number;
  };
  /**
   * Iterations. Default 10.
   */
  budget?: number;
  /**
   * Iterations in a row with no improvement. Default 3.
   */
  patience?: number;
  /**
   * How long each command may take, such as 90s. Default 10m.
   */
  timeout?: string | number;
  tolerances?: Tolerances;
  /**
   * The goal's hard clauses, for readers. Failure conditions enforce them.
   */
  constraints?: string[];
  /**
   * The goal's soft clauses, for readers. Criteria score them.
   */
  preferences?: string[];
  criteria: Criteria;
  failures?: Failures;
}
export interface Tolerances {
  /**
   * Sets the default tolerance of a measure: 0, 0.01 or 0.05.
   */
  quality_vs_speed?: 'quality' | 'balanced' | 'speed';
  /**
   * Guides whoever answers the drift question on complexity.
   */
  simplicity_vs_completeness?: 'simplicity' | 'balanced' | 'completeness';
}
/**
 * With neither check nor measure, the caller scores it.
 */
export interface GoalCriterion {
  /**
   * A name has no = in it, so that --score NAME=VALUE can be read.
   */
  name: string;
  description?: string;
  /**
   * Above 0. Default 1.
   */
  weight?: number;
  /**
   * A command. The criterion is met on exit 0.
   */
  check?: string;
  /**
   * A command whose last line of output is a number.
   */
  measure?: string;
  /**
   * Which way a measure improves.
   */
  direction?: 'lower' | 'higher';
  /**
   * The value at which a measure is met.
   */
  target?: number;
  /**
   * The share of the blessed value by which a measure may differ and be the same, from 0 to 1.
   */
  tolerance?: number;
}
/**
 * With no command, the caller says whether it held.
 */
export interface GoalFailure {
  /**
   * A name has no = in it, so that --score NAME=VALUE can be read.
   */
  name: string;
  description?: string;
  /**
   * A command that must succeed.
   */
  unless?: string;
}
/**
 * One family of cases. Their ids become FILE/ID.
 */
export interface CaseFile {
  schema_version?: 1;
  always?: Expect;
  cases?: CaseSource[];
}
/**
 * What must be observed.
 */
export interface Expect {
  /**
   * The exit code, by default 0. `nonzero` leaves out 126, 127 and signals.
   */
  exit?: number | 'nonzero';
  stdout?: Matcher;
  stderr?: Matcher;
  response?: Matcher;
  /**
   * Whether a tool must report an error. The default is false.
   */
  is_error?: boolean;
  /**
   * A matcher for a tool's `structuredContent`, or else the JSON that it must include.
   */
  structured?:
    | {
        [k: string]: unknown;
      }
    | unknown[];
  /**
   * The JSON-RPC error that a call must get.
   */
  error?: {
    code: number;
    message?: Matcher;
  };
  /**
   * Paths or globs in the workspace, each with `exists`, `absent` or a matcher.
   */
  files?: {
    [k: string]: 'exists' | 'absent' | Matcher;
  };
  /**
   * Either `unchanged`, or `{ only: [GLOB] }` for the paths that may change.
   */
  workspace?:
    | 'unchanged'
    | {
        /**
         * Globs of the paths that may change.
         */
        only: string[];
      };
  /**
   * Commands that must succeed afterwards.
   */
  then?: string | Command[];
  /**
   * Whether the agent used any skill of the release, or which ones.
   */
  skill?:
    | ('used' | 'unused')
    | {
        used?: Texts;
        unused?: Texts;
      };
  /**
   * The tools that the agent must and must not call.
   */
  tools?: {
    /**
     * @minItems 1
     */
    called?: ExpectedTool[];
    /**
     * @minItems 1
     */
    not_called?: ExpectedTool[];
  };
  transcript?: Matcher;
  /**
   * The most calls that the agent may make.
   */
  max_tool_calls?: number;
}
/**
 * Expectations on a text. CRLF counts as LF. Every key given must hold.
 */
export interface Matcher {
  /**
   * The text is this, ignoring one final newline.
   */
  equals?: string;
  /**
   * This text appears, or each one of a list.
   */
  contains?: string | string[];
  /**
   * At least one text of this list appears.
   *
   * @minItems 1
   */
  contains_any?: string[];
  /**
   * None of these appears.
   */
  not_contains?: string | string[];
  /**
   * Each JavaScript regular expression matches. `^` and `$` match at every line.
   */
  matches?: string | string[];
  /**
   * When true, the keys above ignore letter case.
   */
  ignore_case?: boolean;
  /**
   * The text is JSON that includes this. Objects may have more keys, but lists must have the same length and order.
   */
  json?: unknown;
  /**
   * The text is JSON that meets this JSON Schema.
   */
  schema?: {
    [k: string]: unknown;
  };
  /**
   * The cleaned text equals this file, relative to the case file. `run --update` writes it.
   */
  snapshot?: string;
  /**
   * The text has at most this many lines.
   */
  max_lines?: number;
  structure?: StructureRules;
  three_segment?: ThreeSegmentRules;
}
/**
 * Markdown has the given sections, phrases and size.
 */
export interface StructureRules {
  required_sections?: string[];
  required_phrases?: string[];
  forbidden_phrases?: string[];
  max_bytes?: number;
}
/**
 * Markdown has a summary, a body, and then its confidence and limits.
 */
export interface ThreeSegmentRules {
  opening_heading?: string;
  max_opening_bytes?: number;
  /**
   * Default 0.3.
   */
  opening_must_appear_within?: number;
  closing_heading?: string;
  max_closing_bytes?: number;
  /**
   * Default 0.7.
   */
  closing_must_appear_after?: number;
}
/**
 * Takes exactly one of run, prompt and call. A script needs no prompt.
 */
export interface CaseSource {
  /**
   * The case's name within its file, made of letters, digits, `_`, `.` and `-`.
   */
  id: string;
  kind: Kind;
  /**
   * What this case does not show, as text or a list.
   */
  untested: string | string[];
  run?: Command;
  prompt?: Texts;
  baseline_prompt?: Texts;
  script?: Script;
  call?: Call;
  /**
   * With `package`, the command runs in the unpacked release, on no host. The default is `behavior`.
   */
  layer?: 'behavior' | 'package';
  expect?: Expect;
  tools?: Tools;
  /**
   * Paths and texts to write into the workspace.
   */
  files?: {
    [k: string]: string;
  };
  /**
   * A folder, relative to the case file, to copy into the workspace. Its links must stay inside it.
   */
  fixture?: string;
  /**
   * The project's own tests and their settings, as globs from its root. `run` runs them against the installed release, with the project's devDependencies, and the default `timeout` becomes 10m.
   */
  suite?: string | string[];
  /**
   * Commands that prepare the workspace.
   */
  setup?: string | Command[];
  services?: Services;
  /**
   * The command's input.
   */
  stdin?: string;
  /**
   * Variables to set. `${PROOF_WORKSPACE}` and `${PROOF_SUBJECT}` are expanded in their values.
   */
  env?: {
    [k: string]: string;
  };
  /**
   * Your variables to hand through. Their values are masked in the evidence. A case that fails while one is unset is partial.
   */
  pass_env?: string[];
  /**
   * When the case fails for taking too long, such as `500ms` or `2m`. The default is 60 seconds.
   */
  timeout?: string | number;
  /**
   * When true, the case may use the network.
   */
  network?: boolean;
  /**
   * The hosts to run on. The default is every one that can.
   *
   * @minItems 1
   */
  hosts?: string[];
  /**
   * The systems to run on: `linux`, `darwin` or `win32`.
   *
   * @minItems 1
   */
  os?: Os[];
  /**
   * When false, a passing case is not run again without the release.
   */
  control?: boolean;
  /**
   * How many times a run makes the case, and how many results the gate needs. The default is 1.
   */
  trials?: number;
  /**
   * The share of all trials, over every run, that must pass. The default is 1.
   */
  min_pass?: number;
  /**
   * What an agent may do: `read`, `write` or `exec`. The default is all three.
   */
  permissions?: Permission[];
  /**
   * Questions that a review must answer.
   */
  manual?: string | string[];
  /**
   * A word that reports group by, and that `require.dimensions` can demand.
   */
  dimension?: string;
}
export interface ScriptTurn {
  /**
   * The answer to a prompt.
   */
  say?: string;
  /**
   * A command for the host's shell tool.
   */
  exec?: string;
  /**
   * A tool, by the host's name for it.
   */
  tool?: string;
  input?: {
    [k: string]: unknown;
  };
}
/**
 * Takes exactly one of tool, resource and prompt.
 */
export interface CallRequest {
  /**
   * Needed when there are several servers.
   */
  server?: string;
  tool?: string;
  /**
   * The URI to read.
   */
  resource?: string;
  /**
   * The name of the prompt to get.
   */
  prompt?: string;
  arguments?: {
    [k: string]: unknown;
  };
  expect?: Expect;
}
/**
 * Programs from your PATH, each with a command that prints its version.
 */
export interface Tools {
  [k: string]: string;
}
/**
 * Named commands that run beside a case, which starts when their ports answer.
 */
export interface Services {
  [k: string]: Service;
}
export interface Service {
  run: Command;
  /**
   * The TCP port on localhost that it listens on, from 1024 to 65535.
   */
  port: number;
}
/**
 * proof.yaml. The file is optional, and so is each key.
 */
export interface Config {
  /**
   * The version of this format, which is 1.
   */
  schema_version?: 1;
  /**
   * The ledger folder. The default is `.proofledger/ledger`.
   */
  ledger?: string;
  pack?: PackMethod;
  /**
   * Globs of case files, by default `cases/** /*.yaml`, which also takes `.yml`. Each must match a file. `!GLOB` takes files out, and `[]` means none.
   */
  cases?: string[];
  /**
   * The release to compare this one with: `auto` (the default), `none`, or any subject.
   */
  previous?: string;
  /**
   * Subjects to install beside this one, such as optional peers.
   */
  with?: string[];
  /**
   * The hosts to run on. The default is those that fit the subject.
   */
  hosts?: (string | HostConfig)[];
  mcp_servers?: McpServers;
  model?: Model;
  package?: PackageSettings;
  require?: Requirements;
  /**
   * Known failures to accept.
   */
  waive?: Waiver[];
  /**
   * The keys to trust, as `SHA256:` fingerprints or PEM files. The default is your own.
   */
  trust?: string[];
  goals?: GoalSettings;
}
/**
 * A built-in host with settings, or a host defined by its commands.
 */
export interface HostConfig {
  name: string;
  version?: string;
  /**
   * For the host `node`: the folder that this Node is installed in.
   */
  path?: string;
  /**
   * For a host defined by its commands: whether `install` gets the network.
   */
  network?: boolean;
  model?: Model;
  tools?: Tools;
  discover?: Command;
  install?: Command;
  list?: Command;
  invoke?: Command;
  remove?: Command;
}
/**
 * The model that prompt cases run on.
 */
export interface Model {
  name: string;
  base_url?: string;
  /**
   * The variable that holds its key.
   */
  key_env?: string;
}
/**
 * MCP servers by name, each as the argv that starts it. One that serves over HTTP also has a url.
 */
export interface McpServers {
  [k: string]:
    | string[]
    | {
        /**
         * The command that starts it, and its arguments.
         *
         * @minItems 1
         */
        run: string[];
        /**
         * Write where the server listens on loopback, such as http://127.0.0.1:8123/mcp.
         */
        url?: string;
      };
}
export interface PackageSettings {
  /**
   * Paths or globs that must ship.
   */
  required_files?: string[];
  /**
   * Regular expressions that nothing shipped may match.
   */
  private_patterns?: string[];
  /**
   * When true, warnings fail too.
   */
  strict?: boolean;
}
/**
 * What the gate demands, beyond every claim holding.
 */
export interface Requirements {
  /**
   * Layers that must have cases. The default is `package` and `host`.
   */
  layers?: ('package' | 'host' | 'behavior')[];
  /**
   * Dimensions that must have cases.
   */
  dimensions?: string[];
  /**
   * Systems on each of which every claim must hold.
   */
  os?: Os[];
  /**
   * Major versions of Node that must be proved on each of those systems.
   */
  node?: number[];
  /**
   * The weakest isolation whose passes count: `bubblewrap` or `process`.
   */
  isolation?: 'bubblewrap' | 'process';
  /**
   * How long a pass counts, such as 30d or 12h.
   */
  max_age?: string;
  /**
   * When true, only passes on bytes from a public source count.
   */
  public_source?: boolean;
}
/**
 * Accepts a known failure. Missing evidence cannot be waived.
 */
export interface Waiver {
  /**
   * A case id, or a glob of ids.
   */
  case: string;
  /**
   * Only on this host.
   */
  host?: string;
  /**
   * Only findings with this code.
   */
  code?: string;
  /**
   * Only findings whose path matches this glob.
   */
  path?: string;
  /**
   * Printed in every report.
   */
  reason: string;
}
export interface GoalSettings {
  /**
   * How often an agent is sent back to an unmet goal in one session. The default is 5.
   */
  max_steering_turns?: number;
  /**
   * When false, it is never sent back.
   */
  auto_steer?: boolean;
}
/**
 * urn:proofledger:genesis:v1: a ledger's first record, which names it and its first owner.
 */
export interface Genesis {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * The ledger's name: the first line of each of its checkpoints.
   */
  origin: string;
  /**
   * This record's own index. Anywhere else it is a replay.
   */
  index: number;
  key: KeyInfo;
}
export interface KeyInfo {
  /**
   * The SSH fingerprint.
   */
  id: string;
  /**
   * The Ed25519 public key.
   */
  pem: string;
}
/**
 * urn:proofledger:judgement:v1: the verdict on one candidate. `blessing` is the id of the record that it was compared with, and the whole report is the `report` evidence.
 */
export interface Judgement {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  project: string;
  state: MeasuredTree;
  blessing: Digest;
  verdict: JudgeVerdict;
  score: number;
  /**
   * Whether it beat the blessed state and every candidate since. Patience counts those that did not.
   */
  progress: boolean;
  evidence: EvidenceFiles;
}
/**
 * urn:proofledger:key:v1: an owner admits a key, changes its role, or retires it.
 */
export interface KeyChange {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * The ledger's name: the first line of each of its checkpoints.
   */
  origin: string;
  /**
   * This record's own index. Anywhere else it is a replay.
   */
  index: number;
  action: 'admit' | 'retire';
  key: KeyInfo;
  role: Role;
}
/**
 * urn:proofledger:merge:v1: an owner takes in another ledger's lines, which follow in the same file.
 */
export interface Merge {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * The ledger's name: the first line of each of its checkpoints.
   */
  origin: string;
  /**
   * This record's own index. Anywhere else it is a replay.
   */
  index: number;
  /**
   * The source's last checkpoint, as a signed note.
   */
  checkpoint: string;
  /**
   * How many lines follow.
   */
  records: number;
  /**
   * The standing in the source of the keys that signed those lines. A key is listed again where its standing changed.
   */
  keys: MergedKey[];
}
export interface MergedKey {
  key: KeyInfo;
  role: Role;
  /**
   * Whether the source retired the key after it signed these lines.
   */
  retired: boolean;
  /**
   * The first of the lines that this item describes, counted from 0.
   */
  from: number;
}
/**
 * .mission/evals/NAME.result.yaml: someone's verdict on an eval that has no command.
 */
export interface MissionVerdictFile {
  /**
   * Write passed: true or passed: false.
   */
  passed: boolean;
  reason?: string;
  evaluated_by?: string;
  evaluated_at?: string;
}
/**
 * mission.yaml: a task, and when it is done.
 */
export interface MissionFile {
  mission: Mission;
}
export interface Mission {
  /**
   * The mission's name.
   */
  title: string;
  /**
   * What the work is for, in prose.
   */
  goal: string;
  /**
   * A list of the criteria that must all hold.
   *
   * @minItems 1
   */
  done_when: string[];
  /**
   * Binds criteria to checks.
   */
  done_when_refs?: MissionRef[];
  evals?: MissionEval[];
  constraints?: string[];
  skills_needed?: string[];
  artifacts?: string[];
  approvals?: {
    gate: string;
    approver: 'human' | 'ai' | 'codex' | 'ci';
    description?: string;
  }[];
  version?: string;
  author?: string;
  created?: string;
  budget_hint?: {
    [k: string]: unknown;
  };
  execution_hints?: {
    [k: string]: unknown;
  };
  lineage?: {
    initial_version: string;
    history: string;
    initial_date?: string;
    total_revisions?: number;
  };
  /**
   * Paths of documents that must keep up with the source.
   */
  design_refs?: {
    architecture?: string;
    api_surface?: string;
    type_definitions?: string;
    component_protocol?: string;
  };
}
export interface MissionRef {
  /**
   * The criterion's place in done_when, counted from 0.
   */
  index: number;
  kind: 'command' | 'file-exists' | 'file-contains' | 'eval-ref';
  /**
   * A command, a path, path::text, or the name of an eval.
   */
  value: string;
}
export interface MissionEval {
  name: string;
  type: 'automated' | 'manual' | 'llm-eval' | 'llm-judge';
  /**
   * Passes on exit 0. An automated eval needs it.
   */
  command?: string;
  /**
   * What passing means, in prose. Every eval but a manual one needs it.
   */
  pass_criteria?: string;
  /**
   * A manual eval needs it.
   */
  description?: string;
}
/**
 * urn:proofledger:plan:v1: what a run set out to do. A plan with missing results is an interrupted run.
 */
export interface Plan {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * Keeps the ids of two like runs apart.
   */
  nonce: string;
  /**
   * The version that ran.
   */
  proofledger: string;
  subject: Release;
  /**
   * proofledger's own files, which a tree subject leaves out; a folder ends in a slash.
   */
  left_out: string[];
  with: Release[];
  previous?: PreviousChoice;
  policy: Policy;
  environment: {
    os: string;
    arch: string;
    node: string;
    isolation: Isolation;
  };
  /**
   * How many claims the subject has. They are in the `work` evidence.
   */
  claims: number;
  /**
   * How many results this run set out to append. Their claims are in the `taken` evidence.
   */
  results: number;
  /**
   * Of a package with siblings: those, as NAME@VERSION, that were already published with other content, and so came from the registry.
   */
  from_registry?: string[];
  /**
   * Set when the run had a config file.
   */
  configured?: true;
  /**
   * I/N.
   */
  shard?: string;
  evidence: EvidenceFiles;
}
/**
 * The release that a run compares with, or why there is none.
 */
export interface PreviousChoice {
  release?: Release;
  /**
   * The subject's own version. Absent when it has not been bumped yet; empty when neither release has one.
   */
  bumped_to?: string;
  /**
   * The sha256 of the SUBJECT that named it. Absent under auto.
   */
  named?: string;
  /**
   * Without a release: why nothing is compared.
   */
  reason?: string;
}
export interface Policy {
  require: Requirements;
  waive: Waiver[];
}
/**
 * urn:proofledger:read-back:v1: what the registry served for a release that was published, fetched with an empty cache.
 */
export interface ReadBack {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  release_or_commit: Release;
  /**
   * Whether the registry served the proved content, something else, or nothing within the wait.
   */
  outcome: 'same' | 'different' | 'absent';
  /**
   * The digests of the content and of the archive. Absent unless an archive came that could be read.
   */
  served?: {
    digest: Digest;
    sha256: Digest;
  };
  /**
   * How it differed.
   */
  detail?: string;
}
/**
 * urn:proofledger:result:v1: one trial of one claim.
 */
export interface Result {
  release_or_commit: Release;
  /**
   * RFC 3339, UTC.
   */
  date: string;
  host_and_version: {
    name: string;
    /**
     * As observed; null when the host could not be started.
     */
    version: string | null;
    /**
     * The Node that ran the case. Where `runtime` is Bun or Deno, the one that ran proofledger.
     */
    node: string;
    runtime?: Runtime;
    /**
     * Versions of the validators and tools used, by name.
     */
    validators: {
      [k: string]: string;
    };
    with: Digest[];
    setup: Digest;
  };
  model_if_relevant: null | ModelUsed;
  environment_and_permissions: {
    os: string;
    arch: string;
    isolation: Isolation;
    network: boolean;
    /**
     * Names only.
     */
    env: string[];
    permissions?: Permission[];
  };
  case_id_or_command: {
    id: string;
    command: string;
    digest: Digest;
  };
  /**
   * Each expectation, in words.
   */
  expected_observation: string[];
  observed_evidence: Observed;
  result: 'pass' | 'fail' | 'partial';
  reason?: PartialReason;
  /**
   * @minItems 1
   */
  untested_boundary: string[];
  layer: Layer;
  kind: Kind;
  dimension?: string;
  run: Digest;
  trial: number;
  /**
   * Set on the arm without the release, which is no trial.
   */
  arm?: 'baseline';
  comparison?: Comparison;
  evidence?: EvidenceFiles;
}
/**
 * What ran the case's JavaScript, on a host that can choose.
 */
export interface Runtime {
  name: string;
  version: string;
}
export interface ModelUsed {
  name: string;
  endpoint: 'scripted' | 'local' | 'remote';
}
export interface Observed {
  checks: Check[];
  /**
   * Errors first. When cut short, all are in the `findings` evidence.
   */
  findings: Finding[];
  findings_total: number;
  /**
   * Findings that fail the case.
   */
  errors_total: number;
  output: StoredOutput[];
  /**
   * With partial: what was not shown, and why.
   */
  detail?: string;
  /**
   * With partial: what to do about it.
   */
  next?: string;
  /**
   * How the case fared without the release.
   */
  control?: 'failed' | 'passed';
  tokens?: Tokens;
  duration_ms: number;
}
/**
 * One expectation beside what it saw.
 */
export interface Check {
  /**
   * Such as exit, stdout or files.out.txt.
   */
  what: string;
  expected: string;
  observed: string;
  /**
   * Null when it could not be decided.
   */
  ok: boolean | null;
}
/**
 * A fault, as data. An error is something that a user of the release would meet.
 */
export interface Finding {
  code: string;
  severity: 'error' | 'warning';
  message: string;
  /**
   * Relative to the root of the subject.
   */
  path?: string;
  line?: number;
  fix: string;
  /**
   * It is a fact about a registry on that day, which a later pass supersedes.
   */
  transient?: true;
}
export interface StoredOutput {
  /**
   * Such as stdout, or "install stderr". The cleaned text is the evidence file with this label.
   */
  name: string;
  /**
   * The size of the full output.
   */
  bytes: number;
  sha256: Digest;
  cut: boolean;
}
/**
 * As the model's endpoint counted them. The input includes what it had cached.
 */
export interface Tokens {
  input: number;
  output: number;
}
/**
 * How the subject differs from the previous release. Lists that are cut short are whole in the `changes` evidence.
 */
export interface Comparison {
  previous: Release;
  earlier?: Release;
  /**
   * Why nothing could be compared.
   */
  skipped?: string;
  needs?: Bump;
  /**
   * What worked before, and fails now.
   */
  breaks: string[];
  /**
   * The same, for what users had no reason to count on.
   */
  doubtful: string[];
  /**
   * What is new.
   */
  added: string[];
}
/**
 * A plan's `sources DIGEST` evidence: the folder whose build gave that tree.
 */
export interface StoredSources {
  /**
   * From the sha256 of each path to that of the path followed by its git blob id, both cut to 32 digits.
   */
  files: {
    [k: string]: string;
  };
  /**
   * proofledger's own files; a folder ends in a slash.
   */
  left_out: string[];
}
/**
 * What an export's release.sigstore.json signs: an in-toto test result, with all that it takes to compute it again.
 */
export interface ReleaseStatement {
  _type: 'https://in-toto.io/Statement/v1';
  predicateType: 'https://in-toto.io/attestation/test-result/v0.1';
  subject: ResourceDescriptor[];
  predicate: TestResult;
}
export interface ResourceDescriptor {
  name: string;
  digest: {
    [k: string]: string;
  };
}
export interface TestResult {
  /**
   * FAILED when the gate is closed; WARNED when it is open and a claim is not verified.
   */
  result: 'PASSED' | 'WARNED' | 'FAILED';
  configuration: ResourceDescriptor[];
  passedTests: string[];
  warnedTests: string[];
  failedTests: string[];
  proofledger: ExportBasis;
}
/**
 * What the result was computed from.
 */
export interface ExportBasis {
  /**
   * The version that exported.
   */
  version: string;
  /**
   * The version of the gate's rules that decided the statuses. Absent means 1.
   */
  rules?: number;
  /**
   * RFC 3339, UTC.
   */
  evaluated_at: string;
  release: Release;
  /**
   * proofledger's own files, which a tree subject leaves out; a folder ends in a slash.
   */
  left_out: string[];
  with: Release[];
  previous?: PreviousChoice;
  policy: Policy;
  claims: Claim[];
  /**
   * What --host took out of the claims. Absent when it took nothing.
   */
  omitted?: {
    hosts: string[];
    cases: string[];
  };
  /**
   * Why a folder's build was out of date, by the digest of its tree. Absent when none was.
   */
  stale_builds?: {
    [k: string]: string;
  };
  /**
   * Where a config and case files were looked for. Absent when either was found.
   */
  no_cases_in?: string;
  /**
   * Each claim's status in each required cell, by its name in the lists of tests.
   */
  statuses: {
    [k: string]: 'verified' | 'partial' | 'failed' | 'waived' | 'unverified';
  };
  /**
   * The ledger's keys that the exporter trusted. They explain the statuses, and give an auditor no trust.
   */
  pinned: string[];
  key: KeyInfo;
  /**
   * The ledger's last seal, as a signed note.
   */
  checkpoint: string;
  /**
   * The sha256 of every file outside ledger/, but for the bundle itself.
   */
  files: {
    [k: string]: Digest;
  };
}
/**
 * "This case holds for this subject on this host."
 */
export interface Claim {
  /**
   * The case's id.
   */
  id: string;
  layer: Layer;
  kind: Kind;
  host: string;
  /**
   * Set where the claims name more than one version of this host.
   */
  host_version?: string;
  case: Digest;
  setup: Digest;
  trials: number;
  min_pass: number;
  untested: string[];
  /**
   * Of a behavior case: the group in which it needs a pair.
   */
  family?: string;
  dimension?: string;
  os?: Os[];
  /**
   * One result meets `require.node`, whatever Node it ran on.
   */
  any_node?: boolean;
  /**
   * The same setup on other versions of Node. A result on one counts for that version.
   */
  node_setups?: Digest[];
  /**
   * A prompt case with no model, or no key, to run on.
   */
  lacks_model?: boolean;
}
/**
 * The tools of `proofledger mcp`, each with its arguments.
 */
export interface ToolArguments {
  /**
   * Start an empty goal and make it the active one. Earlier goals stay as they are.
   */
  start_goal?: {
    title?: string;
  };
  /**
   * Start an empty goal with a name and a description, and make it the active one.
   */
  create_goal?: {
    /**
     * The goal's title.
     */
    name: string;
    description?: string;
  };
  /**
   * Start a goal, lock its criteria and set its tasks in one step. Call it before the work begins. An unfinished goal that was locked is abandoned, on the record.
   */
  quick_start_goal?: {
    /**
     * @minItems 1
     * @maxItems 1000
     */
    criteria: CriterionSpec[];
    title?: string;
    role?: StatedRole;
    /**
     * @maxItems 1000
     */
    tasks?: TaskSpec[];
  };
  /**
   * List every goal of this project, newest first, abandoned ones included.
   */
  list_goals?: {};
  /**
   * Make another goal the active one, for every agent in this project.
   */
  switch_goal?: {
    goal_id: string;
  };
  /**
   * Abandon the active goal. This is recorded, and nothing is erased.
   */
  reset_goal?: {};
  /**
   * Lock the criteria of the active goal before the work begins. Give each a verify_command where a command can decide it. A second call abandons the goal and starts another: to add criteria, amend them.
   */
  set_acceptance_criteria?: {
    /**
     * @minItems 1
     * @maxItems 1000
     */
    criteria: CriterionSpec[];
    role?: StatedRole;
  };
  /**
   * Add criteria to the locked ones. None can be changed or removed.
   */
  amend_acceptance_criteria?: {
    /**
     * @minItems 1
     * @maxItems 1000
     */
    criteria: CriterionSpec[];
    /**
     * Why the goal grew.
     */
    reason: string;
  };
  /**
   * Read the criteria of the active goal, with their status and evidence. Runs nothing.
   */
  get_acceptance_criteria?: {
    /**
     * Default true. With false, each criterion has little more than its status.
     */
    verbose?: boolean;
  };
  /**
   * Set the tasks of the active goal, once, after its criteria are locked. Their dependencies must have no cycle.
   */
  set_task_plan?: {
    /**
     * @minItems 1
     * @maxItems 1000
     */
    tasks: TaskSpec[];
  };
  /**
   * Read the tasks of the active goal, with their status.
   */
  get_task_plan?: {};
  /**
   * Record a task's progress. It confirms no criterion. A failed task keeps the goal from completing.
   */
  update_task_status?: {
    task_id: string;
    status: TaskStatus;
    /**
     * Changes nothing: the answer always has the whole summary.
     */
    verbose?: boolean;
  };
  /**
   * Record your own finding on a criterion; passed and failed need evidence. For passed, a verify_command is run and decides. A pass is self-claimed until another key confirms it.
   */
  validate_criterion?: {
    criterion_id: string;
    status: CriterionStatus;
    /**
     * What you saw: output, quoted lines, a response.
     */
    evidence?: string;
    evidence_type?: EvidenceType;
    /**
     * Changes nothing: the answer always has the whole summary.
     */
    verbose?: boolean;
  };
  /**
   * Run a criterion's command and record the outcome: exit 0 is a self-claimed pass.
   */
  run_and_validate?: {
    criterion_id: string;
    /**
     * For a criterion with no verify_command.
     */
    command?: string;
    /**
     * With command: a folder in the project.
     */
    cwd?: string;
    /**
     * Default 600000.
     */
    timeout_ms?: number;
  };
  /**
   * Reviewer only. Confirm another key's pass, with evidence that you gathered yourself; text is not enough. A verify_command is run again and decides.
   */
  confirm_criterion?: {
    criterion_id: string;
    /**
     * What you saw: output, quoted lines, a response.
     */
    evidence: string;
    evidence_type: EvidenceType;
  };
  /**
   * Take the first pending task whose dependencies are completed, and get its criteria. No two callers get the same one; task is null when none is ready.
   */
  claim_task?: {
    /**
     * Take this task, even from a worker that has stopped.
     */
    task_id?: string;
  };
  /**
   * Reviewer only. Judge the criteria of a task that another key worked on. The verdicts need no confirmation. The task completes when its required criteria all pass, and otherwise stays in progress.
   */
  review_task?: {
    task_id: string;
    /**
     * @maxItems 1000
     */
    verdicts: ReviewVerdict[];
  };
  /**
   * Ask whether the goal is done. Stale verify_commands are run again. Do not tell the user that it is done until allowed is true.
   */
  can_complete_goal?: {};
  /**
   * Compile a goal into goal.yaml, and measure the tree as the starting point. For an ambiguous goal it writes nothing and returns questions: ask the user, and call again with the answers.
   */
  compile_contract?: {
    /**
     * What the work is for, in prose.
     */
    goal: string;
    criteria?: Criteria;
    failures?: Failures;
    /**
     * What matters most, best first.
     *
     * @maxItems 3
     */
    priority?: string[];
    /**
     * Outcomes that must not happen.
     */
    unacceptable?: string[];
    /**
     * Sets the default tolerance of a measure: 0, 0.01 or 0.05.
     */
    quality_vs_speed?: 'quality' | 'balanced' | 'speed';
    /**
     * Guides whoever answers the drift question on complexity.
     */
    simplicity_vs_completeness?: 'simplicity' | 'balanced' | 'completeness';
    stop_when?: StopWhen;
    risk?: Risk;
    /**
     * Iterations. Default 10.
     */
    budget?: number;
    /**
     * Iterations in a row with no improvement. Default 3.
     */
    patience?: number;
    /**
     * Replace the goal.yaml that is there.
     */
    force?: boolean;
    /**
     * Return the contract, and neither write nor measure.
     */
    dry_run?: boolean;
  };
  /**
   * Measure the working tree against goal.yaml and the last blessed state. The verdict is ACCEPT_AS_BLESSED, CONTINUE, ROLLBACK or STOP. It never edits the tree.
   */
  judge_goal?: {
    /**
     * By name, for criteria with no command. Each needs evidence.
     */
    score?: {
      [k: string]: number;
    };
    /**
     * By name: what each score rests on.
     */
    evidence?: {
      [k: string]: string;
    };
    /**
     * Failure conditions with no command that did not happen.
     */
    held?: string[];
    /**
     * Failure conditions with no command that happened.
     */
    violated?: string[];
    /**
     * Two answers of yes roll the change back.
     */
    drift?: {
      /**
       * The change serves no stated goal.
       */
      'off-goal'?: 'yes' | 'no' | 'unknown';
      /**
       * Nothing shows an improvement.
       */
      'no-improvement'?: 'yes' | 'no' | 'unknown';
      /**
       * Complexity grew out of proportion.
       */
      complexity?: 'yes' | 'no' | 'unknown';
      /**
       * A user would not call it progress.
       */
      'not-progress'?: 'yes' | 'no' | 'unknown';
      /**
       * A proxy has replaced the intent.
       */
      proxy?: 'yes' | 'no' | 'unknown';
    };
  };
}
export interface ReviewVerdict {
  criterion_id: string;
  status: CriterionStatus;
  /**
   * What you saw: output, quoted lines, a response.
   */
  evidence?: string;
  evidence_type?: EvidenceType;
}
/**
 * What a model answered in one trial of a prompt case. A result names it as its `turns` evidence.
 */
export interface Recording {
  model: string;
  turns: RecordedTurn[];
  /**
   * The answers to requests that are no turn, such as one to count tokens.
   */
  asides: {
    path: string;
    answer: string;
  }[];
  /**
   * How many tool calls ended in an error, or with an exit code other than 0.
   */
  failed_calls: number;
}
export interface RecordedTurn {
  /**
   * What tells the host's request from its others.
   */
  request: {
    /**
     * The tool calls in its conversation so far.
     */
    calls: number;
    has_tools: boolean;
    /**
     * A digest of its last text.
     */
    last_text: string;
  };
  text: string;
  calls: ModelCall[];
  tokens?: Tokens;
}
export interface ModelCall {
  tool: string;
  /**
   * Text for a tool that takes no JSON, and where the model's JSON was broken.
   */
  input:
    | {
        [k: string]: unknown;
      }
    | string;
  /**
   * The call as the Responses API gave it, unless that is a plain function call.
   */
  item?: {
    [k: string]: unknown;
  };
}
/**
 * urn:proofledger:verdict:v1: a signer's judgement of what no machine can check: a review, a confirmation, a mission's recorded verdict.
 */
export interface Verdict {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  release_or_commit: Release;
  case: {
    id: string;
    digest: Digest;
  };
  /**
   * Of a review: the setups whose results there were to look at. It holds for no other.
   */
  setups?: Digest[];
  passed: boolean;
  reason: string;
  /**
   * The worker's own word, which confirms nothing.
   */
  self_claimed?: boolean;
  /**
   * Of a confirmation or a task's review: the criterion that it judges.
   */
  acceptance?: {
    goal: string;
    criterion: string;
    assertion: Assertion;
  };
  evidence?: EvidenceFiles;
}
/**
 * urn:proofledger:withhold:v1: an owner removed an evidence file on purpose.
 */
export interface Withhold {
  /**
   * RFC 3339, UTC.
   */
  date: string;
  /**
   * The ledger's name: the first line of each of its checkpoints.
   */
  origin: string;
  /**
   * This record's own index. Anywhere else it is a replay.
   */
  index: number;
  digest: Digest;
  reason: string;
}
/**
 * Everything needed to run a plan again. A plan record names it as its `work` evidence.
 */
export interface Work {
  claims: Claim[];
  /**
   * By digest.
   */
  cases: {
    [k: string]: Case;
  };
  /**
   * By digest.
   */
  setups: {
    [k: string]: Setup;
  };
  /**
   * By digest.
   */
  fixtures: {
    [k: string]: FixtureFile[];
  };
  /**
   * The version of each dependency of a suite that its project had installed. No digest of a case depends on it.
   */
  dev_versions?: {
    [k: string]: string;
  };
}
/**
 * One check, in the form that the runner takes.
 */
export interface Case {
  id: string;
  layer: Layer;
  kind: Kind;
  /**
   * What the workspace holds at first.
   */
  start: 'unpacked' | 'bare' | 'installed' | 'in-place';
  steps: Step[];
  untested: string[];
  /**
   * For each step.
   */
  timeout_ms: number;
  network?: boolean;
  control?: boolean;
  /**
   * Warnings fail too.
   */
  strict?: boolean;
  files?: {
    [k: string]: string;
  };
  fixture?: Digest;
  suite?: Suite;
  setup?: Command[];
  services?: Services;
  always?: Expect;
  /**
   * The text of each snapshot file that exists, by the name that the case gives it.
   */
  snapshots?: {
    [k: string]: string;
  };
  env?: {
    [k: string]: string;
  };
  pass_env?: string[];
  tools?: Tools;
  trials?: number;
  min_pass?: number;
  hosts?: string[];
  os?: Os[];
  /**
   * The one plugin of a catalog that it is about. Empty for the catalog itself, and all that is in none of its plugins.
   */
  plugin?: string;
  family?: string;
  dimension?: string;
}
export interface ExecStep {
  type: 'exec';
  command: Command;
  stdin?: string;
  /**
   * Relative to the workspace.
   */
  cwd?: string;
  expect: Expect;
}
export interface InspectStep {
  type: 'inspect';
  inspector: string;
  settings: {
    [k: string]: unknown;
  };
  /**
   * The code and path of each fault in what it reads besides the subject: git tags, and the files that a tree leaves out.
   */
  outside?: string[];
  /**
   * Versions, by name.
   */
  validators: {
    [k: string]: string;
  };
}
export interface HostStep {
  type: 'host';
  action: HostAction;
  /**
   * Whether the host must then show the release. Left out, findings alone decide.
   */
  present?: boolean;
  /**
   * Versions, by name.
   */
  validators?: {
    [k: string]: string;
  };
}
export interface PromptStep {
  type: 'prompt';
  prompt: Texts;
  baseline_prompt?: Texts;
  script?: Script;
  permissions: Permission[];
  expect: Expect;
}
export interface CallStep {
  type: 'call';
  call: Call;
  expect: Expect;
}
export interface AskStep {
  type: 'ask';
  questions: string[];
}
/**
 * Set when the fixture holds the project's own tests, which run beside the files of the installed release.
 */
export interface Suite {
  /**
   * What the tests get from the registry, as the project declares it.
   */
  dependencies: {
    [k: string]: string;
  };
}
/**
 * What a case runs on, besides the subject.
 */
export interface Setup {
  host: HostSpec;
  with: Digest[];
  /**
   * Set for the cases that compare the subject with this release.
   */
  previous?: {
    digest: Digest;
    /**
     * The subject's own version. Absent when it has not been bumped yet; empty when neither release has one.
     */
    bumped_to?: string;
  };
  /**
   * Its address is kept only as a digest.
   */
  model?: {
    name: string;
    endpoint: Digest;
  };
}
export interface HostSpec {
  name: string;
  /**
   * The pinned version of a host that proofledger installs.
   */
  version?: string;
  tools?: Tools;
  /**
   * Whether its `install` command gets the network.
   */
  network?: boolean;
  commands?: HostCommands;
  /**
   * Nobody named this host: the subject only looks as if it fits.
   */
  detected?: true;
  mcp_servers?: McpServers;
}
export interface HostCommands {
  discover?: Command;
  install: Command;
  list?: Command;
  invoke?: Command;
  remove?: Command;
}
/**
 * A file, a link or, with neither base64 nor link, an empty folder.
 */
export interface FixtureFile {
  path: string;
  base64?: string;
  executable?: boolean;
  link?: string;
}
