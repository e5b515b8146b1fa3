// The layers of docs/architecture.md. Each list runs from the bottom up, and a layer imports only from those below it.
const LIB = [
  'base',
  'kube',
  'scheduling',
  'providers',
  'capi',
  'plan',
  'foresight',
  'diagnosis',
  'features',
  'api',
];
const SERVER = ['kube', 'store', 'fleet', 'readers', 'queries|changes', 'http', 'cli'];

const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to: { path: to } });

function layers(root, names) {
  return names
    .slice(0, -1)
    .map((name, index) =>
      forbid(`${root}-layers`, `^${root}/(${name})/`, `^${root}/(${names.slice(index + 1).join('|')})/`),
    );
}

/** So that a new folder cannot stand outside the rules. */
function onlyLayers(root, names) {
  return {
    name: `${root}-has-only-layers`,
    severity: 'error',
    from: {},
    to: { path: `^${root}/[^/]+/`, pathNot: `^${root}/(${names.join('|')})/` },
  };
}

const config = {
  forbidden: [
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    {
      name: 'no-circles-between-features',
      severity: 'error',
      scope: 'folder',
      from: { path: '^(lib/features|server/queries|server/changes)/[^/]+$' },
      to: { path: '^(lib/features|server/queries|server/changes)/[^/]+$', circular: true },
    },
    { name: 'no-unresolved-imports', severity: 'error', from: {}, to: { couldNotResolve: true } },
    ...layers('lib', LIB),
    ...layers('server', SERVER),
    onlyLayers('lib', LIB),
    onlyLayers('server', SERVER),
    forbid('queries-beside-changes', '^server/queries/', '^server/changes/'),
    forbid('changes-beside-queries', '^server/changes/', '^server/queries/'),
    forbid('lib-knows-no-program', '^lib/', '^(app|components|server|sandbox|bench)/'),
    forbid('components-run-in-the-browser', '^components/', '^(app|server|sandbox|bench)/'),
    // Whatever else Next.js bundled of the server would exist twice in the process.
    forbid('next-bundles-only-the-bridge', '^app/', '^server/(?!http/action-bridge\\.ts$)'),
    forbid('server-knows-no-page', '^server/', '^(app|components|bench)/'),
    forbid('only-the-command-starts-a-sandbox', '^(app/|server/(?!cli/))', '^sandbox/'),
    forbid('sandbox-shares-nothing', '^sandbox/', '^(app|components|server|lib|bench)/'),
    forbid('test-support-is-for-tests', '^(app|components|lib|server|sandbox)/', '^(testing|e2e)/'),
  ],
  options: {
    exclude: '\\.test\\.ts$',
    doNotFollow: 'node_modules',
    // Type imports count too.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'types', 'default'],
    },
    skipAnalysisNotInRules: true,
  },
};

export default config;
