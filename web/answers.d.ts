// The answers of src/explore, by topic. A number that may pass 2^53 comes as a string.

type Outcome = "P" | "N" | "unknown";
type Query = Record<string, string | number | undefined>;

interface Row {
  length: string;
  start: string;
  component: number;
  spice: number | null;
  hot: boolean;
}

/** Some sticks taken from a row, which is counted from 1. */
interface Take {
  row: number;
  taken: string;
}

interface Step extends Take {
  position: string;
  move: string;
}

interface JudgedStep extends Step {
  outcome: Outcome;
}

interface Game {
  start: string;
  position: string;
  rules: string;
  rows: Row[];
  components: { spices: number; hot: number | null }[];
  steps: Step[];
  winner: number | null;
}

interface Analysis {
  position: string;
  outcome: Outcome;
  source: "theorem" | "table" | "solver" | null;
  moves: (JudgedStep & { remoteness: number | null })[];
  all_moves: boolean;
  reason: string | null;
  beyond: string | null;
  remoteness: number | null;
}

interface Strategy {
  line: Step[];
  ends: boolean;
  replies: { after: string; reply: Step | null }[];
}

interface Review {
  start: string;
  outcome: Outcome;
  steps: (JudgedStep & { mistake: boolean; better: Step | null })[];
  over: boolean;
  beyond: string | null;
}

interface Period {
  length: number;
  from: number;
}

interface Proof {
  period: Period | null;
  beyond: string | null;
}

interface Family {
  pattern: string;
  variables: string[];
  from: number;
  to: number;
  rows: (number | null)[];
  members: string[] | null;
  period: Period | null;
  provable: boolean;
  beyond: string | null;
}

interface Layer {
  total: number;
  positions: string;
  cold_null: string;
  hot_null: string;
}

interface TableSummary {
  space: string;
  max_total: number;
  positions: string;
  flags: string;
}

interface Answers {
  position: Analysis;
  strategy: Strategy;
  game: Game;
  advice: { best: Step | null; wins: boolean; beyond: string | null };
  review: Review;
  random: { position: string };
  puzzle: { position: string };
  family: Family;
  proof: Proof;
  census: { table: TableSummary; layers: Layer[] } | null;
}

/** What an engine gives for a question. A warning is about its table. */
interface Reply {
  status: number;
  json: string;
  warning?: string;
}
