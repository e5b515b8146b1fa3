import { describe, expect, test } from 'vitest';
import { filesAt, forgeOf } from '@/server/readers/git/files';
import { startForge, TOKEN } from '@/testing/forges';
import { openPullRequest } from './pull-request';

const FILES = { 'a.yaml': '\uFEFFa: é\r\n'.repeat(20), 'b.yaml': 'b: 1\n', 'c.yaml': 'c: 1\n' };
const EDITS = [
  { path: 'a.yaml', after: 'a: ü\r\n' },
  { path: 'b.yaml' },
  { path: 'new/d.yaml', after: 'd: 1\n' },
];
const RESULT = { 'a.yaml': 'a: ü\r\n', 'c.yaml': 'c: 1\n', 'new/d.yaml': 'd: 1\n' };

describe.each(['github', 'gitlab'])('on a local stand-in for %s', (kind) => {
  async function setUp() {
    const forge = await startForge(kind, FILES);
    const { repository } = forge;
    const branch = await forgeOf(repository).defaultBranch();
    const head = await forgeOf(repository).headOf(branch);
    const files = await filesAt(repository, head);
    const propose = (more = {}) =>
      openPullRequest(
        { repository, branch, head, files, edits: EDITS, ...more },
        { branchStem: 'nodedeck/x', title: 'Title', body: 'Body' },
      );
    return { ...forge, files, propose };
  }

  test('a change gets one commit and one request, and a new one only after that has ended', async () => {
    const { files, propose, requests, filesOf, repository } = await setUp();
    expect([await files.list('.'), await files.read('a.yaml')]).toEqual([
      Object.keys(FILES),
      FILES['a.yaml'],
    ]);
    expect([await propose(), await propose()]).toEqual([
      { number: 1, isNew: true },
      { number: 1, isNew: false },
    ]);
    expect([filesOf('nodedeck/x'), filesOf('main'), requests[0].body]).toEqual([RESULT, FILES, 'Body']);
    requests[0].state = 'merged';
    expect(await forgeOf(repository).getRequest(1)).toEqual({ number: 1, state: 'merged' });
    expect(await propose()).toEqual({ number: 2, isNew: true });
  });

  test.each([/POST.*(refs|repository\/commits)/, /POST.*(pulls|merge_requests)/])(
    'a lost reply to %s loses nothing',
    async (on) => {
      const { propose, faults, requests, branches } = await setUp();
      faults.push({ on, times: 1 });
      expect(await propose()).toMatchObject({ number: 1 });
      expect([faults[0].times, requests.length, [...branches.keys()]]).toEqual([
        0,
        1,
        ['main', 'nodedeck/x'],
      ]);
    },
  );

  test("somebody else's branch of the same name is left alone", async () => {
    const { propose, branches, requests, filesOf } = await setUp();
    branches.set('nodedeck/x', branches.get('main'));
    await propose();
    expect([requests[0].branch, filesOf('nodedeck/x')]).toEqual(['nodedeck/x-2', FILES]);
  });

  test.each([
    [401, {}, "has refused Nodedeck's token"],
    [403, {}, 'may not do this'],
    [403, { 'retry-after': '300' }, 'Try again in 5 minutes'],
    [429, {}, 'limits how often'],
    [500, {}, 'It is safe to try again'],
  ])(
    '%i %j has a clear message without the token, and the next try finishes',
    async (status, headers, words) => {
      const { propose, faults, requests, branches } = await setUp();
      faults.push({ on: /POST.*(pulls|merge_requests)/, times: Infinity, status, headers });
      const error = await propose().catch((each) => each);
      expect([error.message, JSON.stringify(error)]).toEqual([
        expect.stringContaining(words),
        expect.not.stringContaining(TOKEN),
      ]);
      faults.pop();
      await propose();
      expect([requests.length, branches.size]).toEqual([1, 2]);
    },
  );
});
