// The menu of programs. `tools/build.ts` reads them from the repository.

import type { Job } from "./protocol";

export interface Example extends Job {
  name: string;
  /** The size in bytes of a game's committed result of -O2. */
  sizeAtO2: number | null;
}

declare const BUILT_IN_EXAMPLES: [Example, ...Example[]];

export const EXAMPLES = BUILT_IN_EXAMPLES;
