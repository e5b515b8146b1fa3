// Each folder here is named after a released commit, and holds what that commit stored and answered.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

export const foldersWith = (part: 'records' | 'surface'): string[] =>
  readdirSync(import.meta.dirname).filter((name) => existsSync(path.join(import.meta.dirname, name, part)));

export const RELEASES = foldersWith('surface');

/** For each path in an answer, the types of the values that were there. */
export type FieldTypes = Record<string, string[]>;

interface Flag {
  /** As `--help` shows it: `-n, --namespace <name>`. */
  usage: string;
  variable: string;
  /** A value that differs from the default. A switch has none. */
  example?: string;
  default?: string;
}

export interface ReleasedPreview {
  title: string;
  flags: string[];
  manifests: object[];
  exitCode: number;
  /** Parts of the answer that hold no sentence. */
  values: object;
  /** Entries that each of these lists had, less their sentences. */
  entries: Record<string, object[]>;
  fields: FieldTypes;
}

interface Surface {
  'command-line': {
    /** By the words of the command. The console's own flags are under the empty name. */
    commands: Record<string, Flag[]>;
    scenarios: string[];
    /** Those that no flag stands for. */
    variables: string[];
    npmScripts: string[];
    /** What the audit log has as a change's `type`. */
    changeTypes: string[];
  };
  preview: ReleasedPreview[];
  api: {
    routes: {
      path: string;
      fields: FieldTypes;
      sorts?: string[];
      /** By parameter, the field of an item that it is compared with. */
      filters?: Record<string, string>;
      /** By path, values from a fixed set that were there. */
      values?: Record<string, unknown[]>;
    }[];
    failures: { path: string; status: number }[];
    /** By name, the type and the labels. */
    metrics: Record<string, { type: string; labels: string[] }>;
    auditLine: FieldTypes;
  };
  chart: {
    defaults: object;
    required: object;
    /** How each setting changes what the required values alone render. */
    settings: { values: object; adds: string[]; removes: string[] }[];
  };
}

export function releasedSurface<Part extends keyof Surface>(release: string, part: Part): Surface[Part] {
  const file = path.join(import.meta.dirname, release, 'surface', `${part}.json`);
  return JSON.parse(readFileSync(file, 'utf8')) as Surface[Part];
}
