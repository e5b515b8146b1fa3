import { expect, test, vi } from 'vitest';
import { runSteps, summarize } from './steps.js';

vi.spyOn(console, 'log').mockReturnValue();
vi.spyOn(console, 'error').mockReturnValue();

const succeed = async () => undefined;
const fail = () => Promise.reject(new Error('exit code 1'));
const counting = (passed: number, failed: number, skipped: number) => () => ({ passed, failed, skipped });
const lastLine = (results: unknown) => summarize(results).split('\n').at(-1);

test('goes on after a failed step, but for the steps that need it', async () => {
  const results = await runSteps([
    { name: 'build', run: fail },
    { name: 'unit', run: fail, count: counting(5, 2, 1) },
    { name: 'browser', needs: ['build'], run: succeed, count: counting(100, 0, 0) },
    { name: 'other', run: succeed, count: counting(3, 0, 0) },
  ]);
  expect(results).toMatchObject(['FAILED', 'FAILED', 'NOT RUN', 'ok'].map((outcome) => ({ outcome })));
  expect(lastLine(results)).toBe('8 passed, 3 failed, 1 skipped');
});

test('a runner that crashes or leaves no report is a failure', async () => {
  const noReport = () => JSON.parse('');
  const results = await runSteps([
    { name: 'crashed', run: fail, count: counting(4, 0, 0) },
    { name: 'silent', run: succeed, count: noReport },
  ]);
  expect(lastLine(results)).toBe('4 passed, 2 failed');
});
