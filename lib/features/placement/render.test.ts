import { expect, it } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { affinityOf, is, manifestOf, podSpecOf, requiring, rule, termsOf } from '@/testing/placement-rules';
import { rewriteManifests } from './manifests';
import { placed, targetOf } from './place';
import { renderWorkload } from './render';
import { NO_RULE, type Rule } from './rule';
import { PLACEMENT_KEY, withNamespaceRecord } from './stored';
import { toWorkload } from './workload';

const [shop, ssd, nvme] = [is('tier', 'shop'), is('disk', 'ssd'), is('disk', 'nvme')];
const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };

/** Every rendering is also run a second time, which must change nothing. */
async function render(text: string, scheduling = requiring([shop]), workload?: ReturnType<typeof placed>) {
  const namespace = withNamespaceRecord(NAMESPACE, { scheduling, previous: NO_RULE });
  const run = (source: string) =>
    rewriteManifests(source, async (manifest) => renderWorkload(manifest, { namespace, workload }));
  const output = await run(text);
  expect(await run(output)).toBe(output);
  return output;
}

function liveWith(own: Rule, converted = {}) {
  const object = manifestOf('Deployment', 'web');
  return placed(
    object,
    targetOf(toWorkload(object), NO_RULE, { scheduling: own, adopted: false, converted }),
  );
}

const CHART = `# TermOrigin: shop/templates/config.yaml
apiVersion: v1
kind: ConfigMap
metadata: {name: settings,   labels: {a: b, a: c}}
data:
  script: |
    ---
    kind: Deployment
---
---
# TermOrigin: shop/templates/web.yaml
kind: Deployment   # first, for once
apiVersion: "apps/v1"
metadata:
    name: web
spec:
    template:
        spec:
            # The chart's own comment
            volumes:
            - name: keys
              secret: { secretName: keys, defaultMode: 0400 }
            containers:
            - name: app
              args: [ 'on', 12345678901234567890 ]

# The end
`;

const RENDERED = CHART.replace(
  '\n# The end',
  `            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms:
                    - matchExpressions:
                        - key: tier
                          operator: In
                          values:
                            - shop
$&`,
);

it.each(['\n', '\r\n'])('only adds lines, with the line end %j', async (end) => {
  const output = await render(CHART.replaceAll('\n', end));
  const annotation = new RegExp(` {4}annotations:${end} {6}${PLACEMENT_KEY}: '.*'${end}`);
  expect(output).toMatch(annotation);
  expect(output.replace(annotation, '')).toBe(RENDERED.replaceAll('\n', end));
});

it('changes no byte where there is no rule, or no workload', async () => {
  expect(await render(CHART, NO_RULE)).toBe(CHART);
  for (const text of ['', '# nothing\n', CHART.replace('apps/v1', 'apps.kruise.io/v1'), 'just text'])
    expect(await render(text)).toBe(text);
});

it('gives the chart back byte for byte once the rule is gone', async () => {
  expect(await render(await render(CHART), NO_RULE)).toBe(CHART);
});

const POD_AFFINITY = {
  podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'zone' }] },
};

it.each(['Deployment', 'StatefulSet', 'DaemonSet', 'CronJob'])(
  "pairs a %s's own terms, in YAML, in JSON and in a List",
  async (kind) => {
    const manifest = manifestOf(kind, 'web', {
      affinity: { ...affinityOf([ssd], [nvme]).affinity, ...POD_AFFINITY },
    });
    const list = { apiVersion: 'v1', kind: 'List', items: [NAMESPACE, manifest] };
    const outputs = [
      parse(await render(stringify(manifest))),
      JSON.parse(await render(JSON.stringify(manifest, null, 2))),
      parse(await render(stringify(list))).items[1],
    ];
    for (const output of outputs) {
      expect(termsOf(output)).toEqual([
        [shop, ssd],
        [shop, nvme],
      ]);
      expect(podSpecOf(output)).toEqual({
        ...podSpecOf(manifest),
        affinity: { nodeAffinity: expect.anything(), ...POD_AFFINITY },
      });
    }
  },
);

it.each(['{}', '', 'null', '~ # none'])('fills in "affinity: %s" and keeps the rest', async (empty) => {
  const output = await render(CHART.replace('            containers:', `            affinity: ${empty}\n$&`));
  expect(termsOf(parseAllDocuments(output).at(-1)?.toJS())).toEqual([[shop]]);
  expect(output).toContain('defaultMode: 0400');
});

it('leaves alone what shares an anchor with the part that changes', async () => {
  const shared = `${CHART.replace('        spec:', '        spec: &pod').replace('# The end', 'copy: *pod')}---\nafter: 1 # kept\n`;
  const output = await render(shared);
  const document = parseAllDocuments(output)[2]?.toJS();
  expect(termsOf(document)).toEqual([[shop]]);
  expect(document.copy.affinity).toBeUndefined();
  expect(document.copy.volumes[0].secret.defaultMode).toBe(0o400);
  expect(output).toMatch(/\n---\nafter: 1 # kept\n$/);
});

it("puts terms that were set in Nodedeck in place of the chart's, and drops a converted nodeSelector", async () => {
  const manifest = manifestOf('Deployment', 'web', {
    nodeSelector: { disk: 'ssd' },
    ...affinityOf([ssd]),
    tolerations: [{ key: 'own' }],
  });
  const live = liveWith(rule({ required: [[nvme]], tolerations: [{ key: 'added' }] }), { disk: 'ssd' });
  const output = parse(await render(stringify(manifest), undefined, live));
  expect(termsOf(output)).toEqual([[shop, nvme]]);
  expect(podSpecOf(output).nodeSelector).toBeUndefined();
  expect(podSpecOf(output).tolerations).toEqual([{ key: 'own' }, { key: 'added' }]);
});

it("lets a chart's nodeSelector back in once the term that it became is gone", async () => {
  const manifest = manifestOf('Deployment', 'web', { nodeSelector: { disk: 'ssd' } });
  const live = liveWith(requiring([shop]), { disk: 'ssd' });
  const output = parse(await render(stringify(manifest), NO_RULE, live));
  expect(podSpecOf(output).nodeSelector).toEqual({ disk: 'ssd' });
  const overwritten = { ...toWorkload(live), nodeSelector: { disk: 'ssd' } };
  expect(targetOf(overwritten, NO_RULE).nodeSelector).toEqual({ disk: 'ssd' });
});

it('follows a chart that changes terms which were only adopted', async () => {
  const live = parse(await render(stringify(manifestOf('Deployment', 'web', affinityOf([ssd])))));
  const next = stringify(manifestOf('Deployment', 'web', affinityOf([nvme])));
  expect(termsOf(parse(await render(next, undefined, live)))).toEqual([[shop, nvme]]);
});

it('stops at text that is not YAML, and at a record that it cannot read', async () => {
  await expect(render('a: 1\nb: [\n---\n')).rejects.toThrow(/Line \d is not valid YAML/);
  const later = {
    ...manifestOf('Deployment', 'web'),
    metadata: { name: 'web', annotations: { [PLACEMENT_KEY]: '{"version":2}' } },
  };
  await expect(render(CHART, undefined, later)).rejects.toThrow('from a later release');
});
