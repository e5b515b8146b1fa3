import { attempt } from 'es-toolkit';
import { expect, test } from 'vitest';
import { repositoryKey } from './repository';
import { argoSource, fluxSource, reversalBy } from './source';

const object = (kind, spec, status) => ({
  apiVersion: 'a/v1',
  kind,
  metadata: { name: 'a', namespace: 'b' },
  spec,
  status,
});
const outcome = (read) => {
  const [error, source] = attempt(read);
  return error ? error.finding.kind : `${source.branch} ${source.folder}`;
};

test.each([
  [{ branch: 'main' }, './clusters/prod/', 'main clusters/prod'],
  [undefined, undefined, 'master .'],
  [{ name: 'refs/heads/live', tag: 'v1' }, '/../x', 'live x'],
  [{ branch: 'main', tag: 'v1' }, '.', 'git/pinned'],
  [{ branch: 'main', commit: 'abc' }, '.', 'git/pinned'],
  [{ semver: '>=1' }, '.', 'git/pinned'],
])('Flux at %j and %j: %s', (ref, path, expected) => {
  expect(
    outcome(() =>
      fluxSource(object('Kustomization', { path }), object('GitRepository', { ref }), object('X')),
    ),
  ).toBe(expected);
});

test.each([
  [{ source: { targetRevision: 'HEAD', path: 'prod' } }, 'undefined prod'],
  [{ sources: [{ ref: 'values' }, { targetRevision: 'main', path: '.' }] }, 'main .'],
  [{ source: { chart: 'cluster' } }, 'git/source-kind'],
  [{ source: { repoURL: 'oci://registry.example/a' } }, 'git/source-kind'],
  [{ sources: [{ path: 'a' }, { path: 'b' }] }, 'git/source-kind'],
  [{ source: { directory: { exclude: '*' } } }, 'git/transformed'],
])('Argo CD with %j: %s', (spec, expected) =>
  expect(outcome(() => argoSource(object('Application', spec), object('X')))).toBe(expected),
);

test.each([
  ['Kustomization', { interval: '10m0s' }, { when: 'interval', interval: '10 min' }],
  ['Kustomization', { interval: '10m', suspend: true }, { when: 'resumed' }],
  ['Application', { syncPolicy: { automated: { selfHeal: true } } }, { when: 'at-once' }],
  ['Application', { syncPolicy: { automated: { selfHeal: true, enabled: false } } }, { when: 'next-sync' }],
])('a %s with %j undoes a change: %j', (kind, spec, expected) =>
  expect(reversalBy(object(kind, spec))).toEqual(expected),
);

test.each([
  'https://user:secret@GitHub.com/Team/clusters.git/',
  'git@github.com:team/clusters.git',
  'ssh://git@github.com:22/team/clusters',
  ' https://github.com/team/clusters ',
])('%j is one repository', (address) => {
  expect(repositoryKey(address)).toBe('github.com/team/clusters');
});
