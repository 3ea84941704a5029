// What the page asks of the WebAssembly module, and what it answers.

export const LEVELS = ["0", "1"] as const;
export const EDITIONS = ["", "2015", "2018", "2021", "2024"] as const;
export const UNITS = ["bytes", "chars", "utf16"] as const;

export interface Settings {
  level: (typeof LEVELS)[number];
  edition: (typeof EDITIONS)[number];
  /** Empty for the newest. */
  rustVersion: string;
  rawControls: boolean;
  unit: (typeof UNITS)[number];
  budget: number | null;
  skip: string[];
}

export interface Job {
  source: string;
  settings: Settings;
}

export interface Share {
  name: string;
  size: number;
}

export interface Name {
  original: string;
  kind: string;
  /** Its definition, as `file:line:column`. */
  place: string;
  keptFor?: string;
  /** The place of the code that keeps it. */
  cause?: string | null;
}

/** Where `Result.names[name]` stands in the text. */
export interface Use {
  from: number;
  to: number;
  name: number;
}

export interface Result {
  text: string;
  sizeBefore: number;
  sizeAfter: number;
  warnings: string[];
  savings: Share[];
  items: Share[];
  kinds: Share[];
  names: Name[];
  uses: Use[];
}

export interface Problem {
  message: string;
  place?: string | null;
}

export type Reply = ({ result: Result; error: null } | { result: null; error: Problem }) & {
  /** The passes that can be turned off. */
  passes?: string[];
  milliseconds?: number;
};

export function refusal(message: string): Reply {
  return { result: null, error: { message } };
}

/** In UTF-16 units. More would keep a browser tab busy for minutes. */
export const SOURCE_LIMIT = 1_000_000;
