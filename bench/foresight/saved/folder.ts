/** A folder with a file for each case: all that its review could read, and what then happened. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PreviewRequest } from '@/lib/api/changes';
import type { KubeObject } from '@/lib/kube/object';
import type { Case } from '@/bench/foresight/cases/case';
import type { Outcome } from '@/bench/foresight/referee/outcome';
import type { Said } from '@/bench/foresight/verdict';
import type { SavedApi } from './session';

export interface FinishedCase {
  testCase: Case;
  request: PreviewRequest;
  reviewedAt: number;
  objects: KubeObject[];
  /** The review that was applied. */
  said: Said;
  outcome: Outcome;
}

export interface UnfinishedCase {
  testCase: Case;
  error: string;
  timeline: string[];
}

export type SavedCase = FinishedCase | UnfinishedCase;

const API_FILE = 'api.json';

export function saveApi(folder: string, api: SavedApi): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, API_FILE), JSON.stringify(api));
}

export function saveCase(folder: string, saved: SavedCase): void {
  writeFileSync(join(folder, `${saved.testCase.name}.json`), JSON.stringify(saved));
}

export function readFolder(folder: string, only?: number[]): { api: SavedApi; cases: SavedCase[] } {
  const read = <T>(name: string): T => JSON.parse(readFileSync(join(folder, name), 'utf8')) as T;
  const numbers = readdirSync(folder)
    .flatMap((name) => /^case-(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map(Number)
    .filter((number) => only?.includes(number) ?? true)
    .sort((a, b) => a - b);
  return { api: read(API_FILE), cases: numbers.map((number) => read<SavedCase>(`case-${number}.json`)) };
}
