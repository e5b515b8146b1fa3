// A values file that was written for a release still has the same effect.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { parse } from 'yaml';
import { CHART, renderChart } from '@/compatibility/chart';
import { releasedSurface, RELEASES } from '@/compatibility/releases';
import { mergeInto } from '@/sandbox/kube/json';

for (const release of RELEASES) {
  const { defaults, required, settings } = releasedSurface(release, 'chart');

  test(`the chart's values have the defaults of ${release}`, () => {
    expect(parse(readFileSync(path.join(CHART, 'values.yaml'), 'utf8'))).toMatchObject({ ...defaults });
  });

  test(`each chart value of ${release} reaches the same place`, () => {
    for (const { values, adds, removes } of settings) {
      const lines = renderChart(mergeInto(required, values));
      const wrong = {
        lacks: adds.filter((line) => !lines.includes(line)),
        keeps: removes.filter((line) => lines.includes(line)),
      };
      expect.soft(wrong, JSON.stringify(values)).toEqual({ lacks: [], keeps: [] });
    }
  });
}
