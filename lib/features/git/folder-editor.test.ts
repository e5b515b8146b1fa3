import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { withValue } from '@/lib/base/path';
import { editorOn } from '@/testing/git-files';
import { diffOf } from './file-diff';

const HEAD = 'apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata:\n  name: web\n';
const GROUP = `${HEAD}spec:\n  replicas: 2 # by hand\n  template:\n    spec:\n      version: "v1.34.3"\n`;
const TEMPLATE =
  'apiVersion: infrastructure.cluster.x-k8s.io/v1beta2\nkind: VSphereMachineTemplate\nmetadata:\n  name: old\nspec:\n  template:\n    spec:\n      numCPUs: 2 # enough\n      server: ${VCENTER}\n';
const SECRET = 'apiVersion: v1\nkind: Secret\nmetadata: {name: key}\nstringData: {password: hunter2}\n';
const PATCH = `${HEAD}spec:\n  replicas: 2\n`;

const live = (text) =>
  withValue(parse(text.replace('${VCENTER}', 'vcenter')), ['metadata', 'namespace'], 'fleet');
const LIVE = withValue(live(GROUP), ['metadata', 'annotations'], { revision: '4' });
const [REPLICAS, VERSION] = [
  ['spec', 'replicas'],
  ['spec', 'template', 'spec', 'version'],
];
const indented = (text) => text.replace(/^(?=.)/gm, '      ');
const overlay = (more = '') => ({
  'base/kustomization.yaml': 'resources: [web.yaml]\n',
  'base/web.yaml': GROUP,
  'prod/kustomization.yaml': `resources:\n- ../base\n${more}`,
});
const PATCHED = { ...overlay('patches:\n- path: count.yaml\n'), 'prod/count.yaml': PATCH };
const STAGING = { 'staging/kustomization.yaml': 'resources: [../base/]\n' };
const INLINE = `patches:\n  - target: {kind: MachineDeployment, name: "w.*"}\n    patch: |-\n${indented('- op: replace\n  path: /spec/replicas\n  value: 2\n')}`;

test.each([
  {
    name: 'a document among others',
    files: { 'prod/a/all.yml': `${SECRET}---\n${GROUP}` },
    edits: { 'prod/a/all.yml': `${SECRET}---\n${GROUP.replace('2 #', '5 #')}` },
  },
  {
    name: 'the patch that sets the field',
    files: PATCHED,
    edits: { 'prod/count.yaml': PATCH.replace(': 2', ': 5') },
  },
  {
    name: 'a base that is its own',
    files: PATCHED,
    path: VERSION,
    to: 'v1.35.0',
    edits: { 'base/web.yaml': GROUP.replace('1.34.3', '1.35.0') },
  },
  {
    name: 'its patch in place of a shared base',
    files: { ...PATCHED, ...STAGING },
    path: VERSION,
    to: 'v1.35.0',
    edits: { 'prod/count.yaml': `${PATCH}  template:\n    spec:\n      version: v1.35.0\n` },
  },
  {
    name: 'a JSON patch inside the kustomization',
    files: { ...overlay(INLINE), ...STAGING },
    edits: {
      'prod/kustomization.yaml': overlay(INLINE.replace('value: 2', 'value: 5'))['prod/kustomization.yaml'],
    },
  },
  {
    name: 'a patch that has to hide its base',
    files: PATCHED,
    to: null,
    edits: { 'prod/count.yaml': PATCH.replace(': 2', ': null') },
  },
  {
    name: "only its own annotation, and not the controller's",
    files: { 'prod/web.yaml': GROUP },
    path: ['metadata', 'annotations', 'a'],
    to: '1',
    edits: { 'prod/web.yaml': GROUP.replace('web\n', 'web\n  annotations:\n    a: "1"\n') },
  },
  {
    name: 'an older API',
    files: { 'prod/web.yaml': GROUP.replace('v1beta2', 'v1beta1') },
    path: ['spec', 'template', 'spec', 'deletion', 'nodeDrainTimeoutSeconds'],
    to: 300,
    edits: { 'prod/web.yaml': `${GROUP.replace('v1beta2', 'v1beta1')}      nodeDrainTimeout: 5m\n` },
  },
  {
    name: 'text that Flux would take for a variable',
    files: { 'prod/web.yaml': GROUP },
    source: { substitutes: true },
    path: VERSION,
    to: '${HOME}',
    edits: { 'prod/web.yaml': GROUP.replace('v1.34.3', () => '$${HOME}') },
  },
])('it edits $name', async ({ files, source, path = REPLICAS, to = 5, edits }) => {
  const { editor, edited } = await editorOn(files, source);
  await editor.change(LIVE, withValue(LIVE, path, to ?? undefined));
  expect([edited(), editor.findings]).toEqual([edits, []]);
});

test.each([
  ['git/shared', { ...overlay(), ...STAGING }],
  ['git/shared', overlay(), {}, ['base']],
  ['git/shared', { 'prod/web.yaml': GROUP }, {}, ['prod']],
  ['git/shared', { ...overlay(INLINE), 'base/web.yaml': `${GROUP}---\n${GROUP.replace('web', 'work')}` }],
  ['git/variable', { 'prod/web.yaml': GROUP.replace('2 #', '${COUNT:=2} #') }, { substitutes: true }],
  ['git/variable', { 'prod/web.yaml': GROUP.replace('web', '${NAME}') }, { substitutes: true }],
  ['git/set-elsewhere', { 'prod/web.yaml': GROUP }, { overlay: parse(INLINE) }],
  ['git/transformed', { ...overlay('namePrefix: w\n'), 'base/web.yaml': GROUP.replace('web', 'eb') }],
  ['git/transformed', overlay('replacements:\n- path: r.yaml\n')],
  ['git/transformed', { 'prod/web.yaml': `${GROUP}sops: {version: 3}\n` }],
  ['git/uncertain', { 'prod/web.yaml': `${GROUP.replace('2 #', '&count 2 #')}  minReadySeconds: *count\n` }],
  ['git/ambiguous', { 'prod/a.yaml': GROUP, 'prod/b.yaml': GROUP }],
  ['git/not-found', { 'prod/deep/web.yaml': GROUP }, { recurses: false }],
  ['git/not-found', { 'prod/kustomization.yaml': 'resources: [https://example.com/base]\n' }],
  ['git/unreadable', { 'prod/web.yaml': `${GROUP}\t- {` }],
])('it never guesses: %s (%#)', async (kind, files, source = {}, others = []) => {
  const { editor } = await editorOn(files, source, others);
  await expect(editor.change(LIVE, withValue(LIVE, REPLICAS, 5))).rejects.toMatchObject({
    finding: { kind },
  });
});

test('where Git and the cluster differ, both values are named', async () => {
  const { editor } = await editorOn({ 'prod/web.yaml': GROUP });
  await editor.change(withValue(LIVE, REPLICAS, 3), withValue(LIVE, REPLICAS, 5));
  expect(editor.findings).toMatchObject([
    { kind: 'git/drift', params: { field: 'spec.replicas', inGit: '2', inCluster: '3' } },
  ]);
});

test.each([
  [{}, 'base', 'resources: ["old.yaml","vspheremachinetemplate-new.yaml"]\n'],
  [STAGING, 'prod', 'resources:\n- ../base\n- vspheremachinetemplate-new.yaml\n'],
])(
  'a new template keeps the comments and variables of the old, and stays out of a shared base (%#)',
  async (others, folder, listing) => {
    const files = {
      ...overlay(),
      'base/kustomization.yaml': 'resources: [old.yaml]\n',
      'base/old.yaml': `${SECRET}---\n${TEMPLATE}`,
      ...others,
    };
    const { editor, edited } = await editorOn(files, { substitutes: true });
    const renew = (text) => text.replace('old', 'new').replace('2 #', '8 #');
    await editor.create(live(renew(TEMPLATE)), live(TEMPLATE), true);
    expect(edited()).toEqual({
      [`${folder}/vspheremachinetemplate-new.yaml`]: renew(TEMPLATE),
      [`${folder}/kustomization.yaml`]: listing,
    });
  },
);

test('a deletion takes the document, or the file with its entry, and needs pruning', async () => {
  const files = {
    'prod/kustomization.yaml': 'resources:\n- a.yaml\n- b.yaml\n',
    'prod/a.yaml': GROUP,
    'prod/b.yaml': `${SECRET}---\n${TEMPLATE}`,
  };
  const { editor, edited } = await editorOn(files);
  for (const object of [LIVE, live(TEMPLATE)]) await editor.remove(object);
  expect(edited()).toEqual({
    'prod/kustomization.yaml': 'resources:\n- b.yaml\n',
    'prod/a.yaml': undefined,
    'prod/b.yaml': SECRET,
  });
  await expect((await editorOn(files, { prunes: false })).editor.remove(LIVE)).rejects.toMatchObject({
    finding: { kind: 'git/no-prune' },
  });
});

test.each([
  [
    'a.yaml',
    `${SECRET}---\n${PATCH}---\n${SECRET}`,
    `${SECRET}---\n${PATCH.replace(': 2', ': 5').replace('v1beta2', 'v1')}---\n${SECRET}`,
  ],
  ['a.yaml', `${SECRET}---\n${PATCH}---\n${SECRET}`, `${SECRET}---\n${SECRET}`],
  ['a.yaml', `${PATCH}---\n${SECRET}`, `---\n${SECRET}`],
  [
    'kustomization.yaml',
    'resources:\n- a\nsecretGenerator: [{literals: [password=hunter2]}]\n',
    'resources:\n- a\n- b\nsecretGenerator: [{literals: [password=hunter2]}]\n',
  ],
])('the diff of %s shows nothing of the other documents (%#)', (path, before, after) => {
  expect(diffOf({ path, before, after })).toMatch(/^[+-]/m);
  expect(diffOf({ path, before, after })).not.toMatch(/hunter2|Secret/);
});
